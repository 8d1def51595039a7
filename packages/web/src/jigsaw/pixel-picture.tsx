import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Painter } from "./painter.js";
import type { Run } from "./run.js";

/** Up to this side, pieces are drawn as sharp squares. */
const MAX_SHARP_SIDE = 256;

/** A large puzzle, one pixel a piece. */
export function PixelPicture({ run, label, moving }: { run: Run; label: string; moving: boolean }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const painter = useMemo(() => new Painter(run.assembly), [run]);
  const { width, height } = painter;
  const { shown } = run;
  useLayoutEffect(() => {
    painter.paint(shown, moving);
    canvas.current?.getContext("2d")?.putImageData(new ImageData(painter.pixels, painter.width), 0, 0);
  }, [painter, shown, moving]);
  const look = Math.min(width, height) < MAX_SHARP_SIDE ? "sharp" : undefined;
  return <canvas ref={canvas} role="img" aria-label={label} class={look} width={width} height={height} />;
}
