import type { Work } from "@puzzled/runtime";
import { IntStack } from "./int-stack.js";
import { EMPTY, type SearchGrid } from "./search-grid.js";

/** The expected number of pieces that fit a cell by chance, below which the one that fits is taken to be right. */
const NEGLIGIBLE = 0.002;

/**
 * Extends a board whose puzzle has no assembly. Elimination proves nothing there, as the right piece may be the
 * damaged one. So this places a piece only where it alone fits and no wrong piece could be expected to, and goes
 * round every other cell. `counts` holds the number of sides with each code.
 */
export function* placeCertainPieces(
  grid: SearchGrid,
  counts: Int32Array,
  onPlace: (cell: number, pose: number) => void,
): Work {
  const { meter, poses, offsets, sides } = grid;
  // A misplaced code shows as a misfit only where two sides are known, so those cells go first.
  const cornered = new IntStack();
  const fringe = new IntStack();
  const notice = (cell: number): void => (grid.hasAdjacentKnownSides(cell) ? cornered : fringe).push(cell);
  yield* meter.inRanges(poses.length, (from, to) => {
    for (let cell = from; cell < to; cell++) if (grid.isFrontier(cell)) notice(cell);
  });

  const chanceFits = (cell: number): number => {
    let expected = 4 * grid.emptyCells;
    for (let direction = 0; direction < 4; direction++) {
      const code = grid.wanted(cell, direction);
      if (code >= 0) expected *= (counts[code] - 1) / sides.length;
    }
    return expected;
  };

  while (cornered.length + fringe.length > 0) {
    const cell = cornered.length > 0 ? cornered.pop() : fringe.pop();
    meter.steps++;
    if (meter.sliceIsOver()) yield;
    if (poses[cell] !== EMPTY || grid.list(cell) !== 1 || chanceFits(cell) > NEGLIGIBLE) continue;
    const pose = grid.candidates.items[0];
    grid.place(cell, pose);
    onPlace(cell, pose);
    for (const offset of offsets) if (poses[cell + offset] === EMPTY) notice(cell + offset);
  }
}
