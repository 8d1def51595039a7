import type { Board } from "../engine/board/board.js";
import { columnName } from "../engine/board/square.js";
import { Budget } from "../engine/budget.js";
import { HEAT, hex } from "./colours.js";
import { type PictureOptions, type Scene, sceneOf } from "./scene.js";
import { drawRoute } from "./svg-route.js";
import { drawSquares, farthestIn } from "./svg-squares.js";

/** A board with a longer side is shown only round its subject. */
const MAX_WHOLE_SIDE = 10_000;
const MAX_PIXELS_PER_SQUARE = 64;
const MAX_PIXELS = 960;
const MARGIN = 28;
const PIXELS_PER_CHARACTER = 8;
const LEGEND_HEIGHT = 36;
const LEGEND_WIDTH = 160;
const INK = "#555b66";

/** A self-contained SVG of a board, in parts to be written one after another. */
export function* drawSvg(board: Board, options: PictureOptions = {}): Generator<string> {
  const budget = Budget.unmetered(options);
  const scene = sceneOf(board, options, board.cells ? Infinity : MAX_WHOLE_SIDE, budget);
  const { window, route, heat } = scene;
  const scale = Math.min(MAX_PIXELS_PER_SQUARE, MAX_PIXELS / Math.max(window.width, window.height));
  const [width, height] = [window.width, window.height].map((side) => Math.max(1, Math.round(side * scale)));
  const rows = ticks(
    window.y,
    window.height,
    scale,
    (y) => String(board.infinite ? y : y + 1),
    () => 18,
  );
  const columns = ticks(
    window.x,
    window.width,
    scale,
    (x) => (board.infinite ? String(x) : columnName(x)),
    (name) => pixelsOf(name) + 8,
  );
  const left = Math.max(MARGIN, 12 + Math.max(...rows.map(({ name }) => pixelsOf(name))));
  const fullWidth = left + Math.max(width, heat ? LEGEND_WIDTH + 60 : 0) + MARGIN;
  const fullHeight = height + 2 * MARGIN + (heat ? LEGEND_HEIGHT : 0);
  const farthest = farthestIn(scene, budget);

  yield `<svg xmlns="http://www.w3.org/2000/svg" width="${fullWidth}" height="${fullHeight}" viewBox="0 0 ${fullWidth} ${fullHeight}" role="img" font-family="system-ui, sans-serif" font-size="12" text-anchor="middle">\n`;
  yield `<title>${titleOf(scene)}</title>\n<rect width="100%" height="100%" fill="#fff"/>\n`;
  yield `<svg x="${left}" y="${MARGIN}" width="${width}" height="${height}" viewBox="0 0 ${window.width} ${window.height}" preserveAspectRatio="none">\n`;
  yield* drawSquares(scene, farthest, budget);
  if (route) yield* drawRoute(scene, route, 1 / scale, budget);
  yield `</svg>\n<rect x="${left}" y="${MARGIN}" width="${width}" height="${height}" fill="none" stroke="${INK}"/>\n<g fill="${INK}">\n`;
  for (const { at, name } of columns) yield `<text x="${left + at}" y="${MARGIN + height + 18}">${name}</text>\n`;
  for (const { at, name } of rows)
    yield `<text x="${left - 7}" y="${MARGIN + height - at + 4}" text-anchor="end">${name}</text>\n`;
  if (heat) yield legend(left + 14, height + 2 * MARGIN + 6, farthest);
  yield "</g>\n</svg>\n";
}

function pixelsOf(name: string): number {
  return PIXELS_PER_CHARACTER * name.length;
}

/** Names for as many columns or rows as there is room for, each with its distance in pixels from the first. */
function ticks(
  first: number,
  count: number,
  scale: number,
  nameOf: (index: number) => string,
  roomFor: (name: string) => number,
): { at: number; name: string }[] {
  const room = Math.max(roomFor(nameOf(first)), roomFor(nameOf(first + count - 1)));
  const every = room <= scale ? 1 : Math.ceil((3 * room) / scale);
  return Array.from({ length: Math.ceil(count / every) }, (_, tick) => ({
    at: Math.round((tick * every + 0.5) * scale),
    name: nameOf(first + tick * every),
  }));
}

function titleOf({ board, route, heat }: Scene): string {
  const { a, b, isKnight } = board.leaper;
  const piece = isKnight ? "A knight" : `A (${a},${b}) leaper`;
  if (heat) return `${piece}'s distances from ${board.nameOf(heat.source.x, heat.source.y)} on ${board}`;
  return route ? `${piece}'s route over ${route.length} squares of ${board}` : `${piece} on ${board}`;
}

function legend(x: number, y: number, farthest: number): string {
  const stops = HEAT.map(
    (colour, index) => `<stop offset="${index / (HEAT.length - 1)}" stop-color="${hex(colour)}"/>`,
  );
  return `<linearGradient id="heat">${stops.join("")}</linearGradient>
<rect x="${x}" y="${y}" width="${LEGEND_WIDTH}" height="12" rx="2" fill="url(#heat)"/>
<text x="${x - 6}" y="${y + 10}" text-anchor="end">0</text>
<text x="${x + LEGEND_WIDTH + 6}" y="${y + 10}" text-anchor="start">${farthest}</text>\n`;
}
