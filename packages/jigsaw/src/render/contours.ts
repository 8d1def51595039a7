/** The side of a cell, in the drawing's units. */
export const CELL = 100;

/** How close a contour may come to the diagonals of its cells, as a share of the way there. */
const CLEARANCE = 0.8;
/** The farthest that a contour strays from its edge. */
const MAX_REACH = 0.28 * CELL;

const RISES: Partial<Record<string, number>> = { "+": 1, "-": -1 };

/**
 * The heights of a word's contour after each step from 0, outward. A word that does not come back to its starting
 * height is sheared until it does, so that corners stay on the grid; its mate is sheared alike.
 */
function profile(word: string): number[] {
  const heights = [0];
  for (let step = 0; step < word.length; step++) heights.push(heights[step] + (RISES[word[step]] ?? 0));
  const drift = heights[word.length];
  return heights.map((height, step) => (height * word.length - drift * step) / word.length);
}

/** Draws the pieces of one puzzle, with steps as steep as they can be while no two contours cross. */
export class Contours {
  /** How far any contour strays from its edge. */
  readonly reach: number;
  private readonly stepHeight: number;

  constructor(private readonly words: readonly string[]) {
    const length = words[0].length;
    const stepWidth = CELL / length;
    let stepHeight = stepWidth;
    let tallest = 0;
    for (const word of words) {
      for (const [step, height] of profile(word).entries()) {
        if (height === 0) continue;
        const room = Math.min(CLEARANCE * stepWidth * Math.min(step, length - step), MAX_REACH);
        stepHeight = Math.min(stepHeight, room / Math.abs(height));
        tallest = Math.max(tallest, Math.abs(height));
      }
    }
    this.stepHeight = stepHeight;
    this.reach = stepHeight * tallest;
  }

  /** The corners of a piece's outline, as an SVG point list, in the cell whose top left is at `left`, `top`. */
  outline(piece: number, turns: number, left: number, top: number): string {
    const points: string[] = [];
    for (let direction = 0; direction < 4; direction++) {
      const word = this.words[4 * piece + ((direction - turns) & 3)];
      const heights = profile(word);
      for (let step = 0; step < word.length; step++) {
        if (step > 0 && word[step] === word[step - 1]) continue;
        // Measured from the middle of the edge and rounded evenly, so that both neighbours get the same point.
        let x = hundredths((CELL * (2 * step - word.length)) / (2 * word.length));
        let y = -50 * CELL - hundredths(heights[step] * this.stepHeight);
        for (let turn = 0; turn < direction; turn++) [x, y] = [-y, x];
        points.push(`${(100 * left + 50 * CELL + x) / 100},${(100 * top + 50 * CELL + y) / 100}`);
      }
    }
    return points.join(" ");
  }
}

function hundredths(value: number): number {
  return Math.sign(value) * Math.round(100 * Math.abs(value));
}
