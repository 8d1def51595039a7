import { type Board, EMPTY } from "./board.js";
import type { Work } from "./work.js";

/**
 * The empty cells, in an order that peels one side after another off the board, so that each cell has two adjacent
 * sides known when its turn comes. An oblong loses short sides until it is square, and a square spirals inward.
 */
export function* peelOrder(board: Board): Work<Int32Array> {
  const order = new Int32Array(board.vacancies);
  let count = 0;
  let [left, top, right, bottom] = [0, 0, board.width - 1, board.height - 1];
  for (let turn = 0; left <= right && top <= bottom; ) {
    const excess = right - left - (bottom - top);
    const side = excess > 1 ? 3 : excess < -1 ? 0 : turn++ & 3;
    const isRow = side % 2 === 0;
    const length = isRow ? right - left + 1 : bottom - top + 1;
    const step = board.offsets[(side + 1) & 3];
    let cell = board.cellAt(side === 0 || side === 3 ? left : right, side < 2 ? top : bottom);
    for (let at = 0; at < length; at++, cell += step) if (board.poses[cell] === EMPTY) order[count++] = cell;
    if (side === 0) top++;
    else if (side === 1) right--;
    else if (side === 2) bottom--;
    else left++;
    board.meter.steps += length;
    if (board.meter.sliceIsOver()) yield;
  }
  return order;
}
