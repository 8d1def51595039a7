import type { JSX } from "preact";
import { magicGaps, repeatedCells } from "./clashes.js";

/** The side of a cell. Browsers round very small font sizes, so it is not 1. */
const UNIT = 40;
/** Beyond this, a magic square's numbers are too small to read, and only its shades are drawn. */
const MAX_NUMBERED_SIDE = 16;

function place(at: number, side: number): string {
  return `translate(${UNIT * (at % side)} ${UNIT * Math.floor(at / side)})`;
}

function Numeral({ value, largest }: { value: number; largest: number }): JSX.Element {
  return (
    <text x={UNIT / 2} y={UNIT / 2} font-size={UNIT * (largest < 10 ? 0.56 : largest < 100 ? 0.46 : 0.38)}>
      {value}
    </text>
  );
}

interface SudokuProps {
  /** Row by row, with 0 for an empty cell. */
  cells: ArrayLike<number>;
  given: ArrayLike<number>;
  boxWidth: number;
}

export function SudokuBoard({ cells, given, boxWidth }: SudokuProps): JSX.Element {
  const side = Math.sqrt(cells.length);
  const full = side * UNIT;
  const repeated = repeatedCells(cells, boxWidth);
  const rules = (across: number, down: number): string =>
    Array.from({ length: side + 1 }, (_, at) => {
      const upright = at % across === 0 ? `M${at * UNIT} 0v${full}` : "";
      return upright + (at % down === 0 ? `M0 ${at * UNIT}h${full}` : "");
    }).join("");
  return (
    <svg role="img" aria-label={`A sudoku of ${side} by ${side}`} viewBox={`-1 -1 ${full + 2} ${full + 2}`}>
      {Array.from(cells, (value, at) => (
        <g
          key={at}
          class={`cell ${given[at] ? "given" : "found"} ${repeated.has(at) ? "clash" : ""}`}
          transform={place(at, side)}
        >
          <rect width={UNIT} height={UNIT} />
          {value > 0 && <Numeral value={value} largest={side} />}
        </g>
      ))}
      <path class="rules" d={rules(1, 1)} />
      <path class="rules boxes" d={rules(boxWidth, side / boxWidth)} />
    </svg>
  );
}

/** Cells are shaded by value. A mark beside each row and column, and at each diagonal's foot, shows if it adds up. */
export function MagicBoard({ cells }: { cells: Int32Array }): JSX.Element {
  const side = Math.sqrt(cells.length);
  const full = side * UNIT;
  const thickness = full / 50;
  const beyond = full + thickness;
  const { rows, columns, diagonals } = magicGaps(cells);
  const marks = [
    ...rows.map((gap, row) => ({ gap, x: beyond, y: row * UNIT + 2, width: thickness, height: UNIT - 4 })),
    ...columns.map((gap, column) => ({ gap, x: column * UNIT + 2, y: beyond, width: UNIT - 4, height: thickness })),
    ...diagonals.map((gap, rising) => ({
      gap,
      x: rising ? -2 * thickness : beyond,
      y: beyond,
      width: thickness,
      height: thickness,
    })),
  ];
  const viewBox = `${-2 * thickness} ${-thickness} ${full + 4 * thickness} ${full + 4 * thickness}`;
  return (
    <svg role="img" aria-label={`A square of ${side} by ${side}`} viewBox={viewBox}>
      {Array.from(cells, (value, at) => (
        <g key={at} class="cell shaded" transform={place(at, side)}>
          <rect
            x="1"
            y="1"
            width={UNIT - 2}
            height={UNIT - 2}
            rx="3"
            fill-opacity={0.06 + (0.55 * value) / cells.length}
          />
          {side <= MAX_NUMBERED_SIDE && <Numeral value={value} largest={cells.length} />}
        </g>
      ))}
      {marks.map(({ gap, ...box }, at) => (
        <rect key={`mark ${at}`} class={gap === 0 ? "mark" : "mark clash"} rx={thickness / 2} {...box} />
      ))}
    </svg>
  );
}
