import { CELL } from "./contours.js";
import { rendererFor } from "./piece-renderers.js";
import type { DrawablePlacements, DrawablePuzzle } from "./types.js";

const MARGIN = 12;
/** The size at which a drawing opens, unless it is smaller. */
const MAX_PIXELS = 1600;
/** Both differ from every grey, so that outlines and empty cells show on any picture. */
const OUTLINE = "#d9822b";
const TABLE = "#dfeaf2";

/** An SVG document of the placed pieces, interlocked, in parts of one piece each. */
export function* drawAssembled(puzzle: DrawablePuzzle, placements: DrawablePlacements): Generator<string, void, void> {
  const { width, height } = puzzle;
  const { piece, x, y, turns } = placements;
  const renderer = rendererFor(puzzle);
  yield opening(
    `${width}x${height} jigsaw, ${piece.length} of ${width * height} pieces placed`,
    width * CELL,
    height * CELL,
  );
  if (piece.length < width * height) {
    yield `<rect width="${width * CELL}" height="${height * CELL}" fill="none" stroke-dasharray="6 6"/>\n`;
  }
  for (let at = 0; at < piece.length; at++)
    yield `${renderer.draw(piece[at], turns[at], x[at] * CELL, y[at] * CELL)}\n`;
  yield CLOSING;
}

/** An SVG document of the loose pieces, in the order and rotation given, in parts of one piece each. */
export function* drawLoose(puzzle: DrawablePuzzle): Generator<string, void, void> {
  const pieces = ("words" in puzzle ? puzzle.words : puzzle.numbers).length / 4;
  const renderer = rendererFor(puzzle);
  const columns = Math.ceil(Math.sqrt(pieces));
  const inset = Math.ceil(renderer.reach) + MARGIN / 2;
  const pitch = CELL + 2 * inset;
  const title = `${puzzle.width}x${puzzle.height} jigsaw, loose pieces`;
  yield opening(title, columns * pitch, Math.ceil(pieces / columns) * pitch);
  for (let piece = 0; piece < pieces; piece++) {
    yield `${renderer.draw(piece, 0, inset + (piece % columns) * pitch, inset + Math.floor(piece / columns) * pitch)}\n`;
  }
  yield CLOSING;
}

function opening(title: string, innerWidth: number, innerHeight: number): string {
  const width = innerWidth + 2 * MARGIN;
  const height = innerHeight + 2 * MARGIN;
  const scale = Math.min(1, MAX_PIXELS / Math.max(width, height));
  const size = `width="${Math.ceil(width * scale)}" height="${Math.ceil(height * scale)}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}">
<title>${title}</title>
<rect x="${-MARGIN}" y="${-MARGIN}" width="${width}" height="${height}" fill="${TABLE}"/>
<g stroke="${OUTLINE}" stroke-width="1.5" stroke-linejoin="round" font-family="sans-serif" text-anchor="middle">
`;
}

const CLOSING = "</g>\n</svg>\n";
