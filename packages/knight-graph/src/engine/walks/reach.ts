import type { Board } from "../board/board.js";
import { inWindow, type Square, type Window } from "../board/square.js";

/** A rectangle that holds every walk of `length` moves between two squares, whatever the board's edges. */
export function reachOf({ leaper }: Board, start: Square, end: Square, length: number): Window {
  const dx = Math.abs(end.x - start.x);
  const dy = Math.abs(end.y - start.y);
  // Whatever goes past an end must come back, and only so much of the moves' length is to spare.
  const spare = (leaper.a + leaper.b) * length - dx - dy;
  const marginX = Math.max(0, Math.floor(Math.min(spare, leaper.b * length - dx) / 2));
  const marginY = Math.max(0, Math.floor(Math.min(spare, leaper.b * length - dy) / 2));
  return {
    x: Math.min(start.x, end.x) - marginX,
    y: Math.min(start.y, end.y) - marginY,
    width: dx + 2 * marginX + 1,
    height: dy + 2 * marginY + 1,
  };
}

/** Whether it is sure that no edge and no obstacle touches any walk of `length` moves between two squares. */
export function isUnhindered(board: Board, start: Square, end: Square, length: number): boolean {
  if (board.cells) return false;
  if (board.infinite && board.isEmpty) return true;
  const reach = reachOf(board, start, end, length);
  return (
    board.contains(reach.x, reach.y) &&
    board.contains(reach.x + reach.width - 1, reach.y + reach.height - 1) &&
    !board.obstacles.some(({ x, y }) => inWindow(reach, x, y))
  );
}
