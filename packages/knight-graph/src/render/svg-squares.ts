// The squares of a picture, in units of one square, with the window's top left corner at the origin.
import { PNG } from "pngjs";
import { inWindow } from "../engine/board/square.js";
import type { Budget } from "../engine/budget.js";
import { along, BLOCKED, COST, DARK, HEAT, hex, inkOn, LIGHT, type Rgb, UNREACHED } from "./colours.js";
import type { Scene } from "./scene.js";

/** With more squares than this, they are drawn as one embedded picture. */
const MAX_SHAPES = 10_000;
const MAX_RASTER_SIDE = 1200;
const MAX_CHEQUERED_SIDE = 200;
/** Up to this side, a square is large enough to write in. */
export const MAX_WRITTEN_SIDE = 32;

/** Evenly spread columns or rows of the window: all of them, unless they are too many. */
function samplesOf(side: number): number[] {
  const count = Math.min(side, MAX_RASTER_SIDE);
  return Array.from({ length: count }, (_, index) => Math.floor(((index + 0.5) * side) / count));
}

/** The greatest distance that the heat map shows. */
export function farthestIn({ window, heat }: Scene, budget: Budget): number {
  let farthest = 0;
  if (!heat) return farthest;
  const columns = samplesOf(window.width);
  for (const y of samplesOf(window.height)) {
    budget.spend(50 * columns.length);
    for (const x of columns) {
      const distance = heat.distances.at(y * window.width + x);
      if (distance > farthest && distance < Infinity) farthest = distance;
    }
  }
  return farthest;
}

export function* drawSquares(scene: Scene, farthest: number, budget: Budget): Generator<string> {
  const { board, window, heat, route } = scene;
  const { width, height } = window;
  const side = Math.max(width, height);
  /** For a square by its place in the window. Absent for a plain one. */
  const colourAt = (x: number, y: number): Rgb | undefined => {
    const cost = board.costAt(window.x + x, window.y + y);
    if (cost === Infinity) return BLOCKED;
    if (!heat) return cost === 1 ? undefined : along(COST, Math.sqrt(cost / 9));
    const distance = heat.distances.at(y * width + x);
    return distance === Infinity ? UNREACHED : along(HEAT, distance / (farthest || 1));
  };
  const square = (x: number, y: number): string => {
    const colour = colourAt(x, y);
    if (!colour) return "";
    const shape = `<rect x="${x}" y="${height - 1 - y}" width="1" height="1" fill="${hex(colour)}"/>\n`;
    const number = heat ? heat.distances.at(y * width + x) : board.costAt(window.x + x, window.y + y);
    if (side > MAX_WRITTEN_SIDE || !Number.isFinite(number)) return shape;
    // A route's numbers take the middle of the square.
    const [inset, size] = route ? [0.16, 0.22] : [0.5, Math.min(0.42, 1.4 / String(number).length)];
    return shape + label(x + inset, height - 1 - y + inset, size, inkOn(colour), number);
  };

  yield `<g shape-rendering="crispEdges">\n${background(scene)}`;
  if (width * height <= MAX_SHAPES) {
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) yield square(x, y);
  } else if (heat || board.cells || board.obstacles.length > MAX_SHAPES) {
    const data = raster(samplesOf(width), samplesOf(height), colourAt, budget).toString("base64");
    yield `<image width="${width}" height="${height}" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,${data}"/>\n`;
  } else {
    for (const { x, y } of board.obstacles) if (inWindow(window, x, y)) yield square(x - window.x, y - window.y);
  }
  yield "</g>\n";
}

/** A number centred on a point. It is scaled down from a usual size, since browsers round tiny fonts. */
export function label(x: number, y: number, size: number, ink: string, number: number): string {
  return `<text transform="translate(${x} ${y}) scale(${(size / 20).toFixed(4)})" y="7" font-size="20" fill="${ink}">${number}</text>\n`;
}

/** A1 is dark, as on a chessboard. */
function background({ window }: Scene): string {
  const { width, height } = window;
  const plain = `<rect width="${width}" height="${height}" fill="${hex(LIGHT)}"/>\n`;
  if (Math.max(width, height) > MAX_CHEQUERED_SIDE) return plain;
  const rows = Array.from(
    { length: height },
    (_, row) => `M${Math.abs(window.x + window.y + height - 1 - row) % 2} ${row + 0.5}H${width}`,
  );
  return `${plain}<path d="${rows.join("")}" stroke="${hex(DARK)}" stroke-dasharray="1"/>\n`;
}

function raster(
  columns: number[],
  rows: number[],
  colourAt: (x: number, y: number) => Rgb | undefined,
  budget: Budget,
): Buffer {
  const png = new PNG({ width: columns.length, height: rows.length });
  let offset = 0;
  for (const y of rows.toReversed()) {
    budget.spend(150 * columns.length);
    for (const x of columns) {
      const [red, green, blue] = colourAt(x, y) ?? LIGHT;
      png.data[offset++] = red;
      png.data[offset++] = green;
      png.data[offset++] = blue;
      png.data[offset++] = 255;
    }
  }
  return PNG.sync.write(png, { filterType: 0, deflateLevel: 1, deflateStrategy: 0 });
}
