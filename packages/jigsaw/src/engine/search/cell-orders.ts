import type { Work } from "@puzzled/runtime";
import { EMPTY, type SearchGrid } from "./search-grid.js";

// Orders of the empty cells in which each has two adjacent sides known when its turn comes. Both peel one side after
// another off a shrinking rectangle.

/** Names the direction of the side to peel, given how many are gone and what size is left. */
type Peeling = (peeled: number, width: number, height: number) => number;

/** Top, left, right, bottom: so each side but the first starts from a piece that is down. */
const SPIRAL = [0, 3, 1, 2];

/** Line by line, with lines that run the short way. */
export function lineOrder(grid: SearchGrid): Work<Int32Array> {
  return peel(grid, () => (grid.width > grid.height ? 3 : 0));
}

/** The frame first, then short lines until what is left is square, then a spiral to its middle. */
export function spiralOrder(grid: SearchGrid): Work<Int32Array> {
  return peel(grid, (peeled, width, height) => {
    if (peeled < 4 || Math.abs(width - height) <= 1) return SPIRAL[peeled & 3];
    return width > height ? 3 : 0;
  });
}

function* peel(grid: SearchGrid, peeling: Peeling): Work<Int32Array> {
  const { meter, poses } = grid;
  const order = new Int32Array(grid.emptyCells);
  let count = 0;
  let [left, top, right, bottom] = [0, 0, grid.width - 1, grid.height - 1];
  for (let peeled = 0; left <= right && top <= bottom; peeled++) {
    const side = peeling(peeled, right - left + 1, bottom - top + 1);
    const length = side % 2 === 0 ? right - left + 1 : bottom - top + 1;
    const step = side % 2 === 0 ? 1 : grid.stride;
    const start = grid.cellAt(side === 1 ? right : left, side === 2 ? bottom : top);
    yield* meter.inRanges(length, (from, to) => {
      for (let at = from; at < to; at++) if (poses[start + at * step] === EMPTY) order[count++] = start + at * step;
    });
    if (side === 0) top++;
    else if (side === 1) right--;
    else if (side === 2) bottom--;
    else left++;
  }
  return order;
}
