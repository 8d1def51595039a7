import { CELL, Contours } from "./contours.js";
import type { DrawablePuzzle } from "./types.js";

/** Draws one kind of piece. */
export interface PieceRenderer {
  /** How far a piece may stick out of its cell. */
  readonly reach: number;
  /** The SVG elements of a piece, in the cell whose top left is at `left`, `top`. */
  draw(piece: number, turns: number, left: number, top: number): string;
}

const INK = "#111";
const PAPER = "#fff";

export function rendererFor(puzzle: DrawablePuzzle): PieceRenderer {
  return "words" in puzzle ? contourRenderer(puzzle.words, puzzle.greys) : edgeNumberRenderer(puzzle.numbers);
}

function label(text: number, x: number, y: number, size: number, fill: string): string {
  // Digits are about 0.7 of the font size tall. Not every renderer knows dominant-baseline.
  const baseline = y + Math.round(0.35 * size);
  return `<text x="${x}" y="${baseline}" font-size="${size}" fill="${fill}" stroke="none">${text}</text>`;
}

function contourRenderer(words: readonly string[], greys: ArrayLike<number>): PieceRenderer {
  const contours = new Contours(words);
  return {
    reach: contours.reach,
    draw(piece, turns, left, top) {
      const grey = greys[piece];
      const fill = `#${grey.toString(16).padStart(2, "0").repeat(3)}`;
      const shape = `<polygon points="${contours.outline(piece, turns, left, top)}" fill="${fill}"/>`;
      return shape + label(piece, left + CELL / 2, top + CELL / 2, piece < 1000 ? 20 : 16, grey < 120 ? PAPER : INK);
    },
  };
}

/** The corners of a cell, clockwise from the top left, and where each side's number goes. */
const CORNERS = [`0,0`, `${CELL},0`, `${CELL},${CELL}`, `0,${CELL}`];
const NUMBER_PLACES = [
  [50, 15],
  [84, 50],
  [50, 85],
  [16, 50],
];

/** Edge-matching pieces are squares of four coloured triangles, as their players draw them. */
function edgeNumberRenderer(numbers: ArrayLike<number>): PieceRenderer {
  const middle = CELL / 2;
  return {
    reach: 0,
    draw(piece, turns, left, top) {
      let elements = "";
      for (let direction = 0; direction < 4; direction++) {
        const number = numbers[4 * piece + ((direction - turns) & 3)];
        const points = `${CORNERS[direction]} ${CORNERS[(direction + 1) & 3]} ${middle},${middle}`;
        const [x, y] = NUMBER_PLACES[direction];
        elements += `<polygon points="${points}" fill="${colourOf(number)}" stroke="none"/>`;
        if (number !== 0) elements += label(number, x, y, number < 1000 ? 15 : 9, INK);
      }
      elements += `<rect width="${CELL}" height="${CELL}" fill="none"/>`;
      elements += `<circle cx="${middle}" cy="${middle}" r="17" fill="${PAPER}" stroke="none"/>`;
      elements += label(piece, middle, middle, piece < 100 ? 17 : 12, INK);
      return `<g transform="translate(${left} ${top})">${elements}</g>`;
    },
  };
}

/** Steps round the hues by the golden angle, which keeps nearby numbers apart. */
function colourOf(number: number): string {
  return number === 0 ? "#999" : `hsl(${Math.round((number * 137.508) % 360)},70%,${62 + 9 * (number % 3)}%)`;
}
