import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { CELL } from "./drawing.js";
import type { Run } from "./run.js";

/** A darker piece is outlined in white. */
const DARK_GREY = 70;

/** A small puzzle, whose pieces each turn into place from the way that they lay in the box. */
export function OutlinePicture({ run, label }: { run: Run; label: string }): JSX.Element {
  const { assembly, outlines } = run;
  const pieces = useMemo(
    () =>
      outlines.map(({ transform, polygons }, at) => (
        <g key={assembly.piece[at]} transform={transform}>
          <g class={assembly.grey[at] < DARK_GREY ? "piece dark" : "piece"} style={{ "--turns": assembly.turns[at] }}>
            <title>{`Piece ${assembly.piece[at]} at ${assembly.x[at]},${assembly.y[at]}`}</title>
            {polygons.map(({ points, fill }) => (
              <polygon key={points} points={points} fill={fill} />
            ))}
          </g>
        </g>
      )),
    [assembly, outlines],
  );
  return (
    <svg role="img" aria-label={label} viewBox={`0 0 ${assembly.width * CELL} ${assembly.height * CELL}`}>
      {pieces.slice(0, run.shown)}
    </svg>
  );
}
