import type { Board } from "../board/board.js";
import { knightPlaneDistance } from "./plane-distance.js";

/** Where each square of the 3x3 board lies on its one circuit. The centre has no moves. */
const CIRCUIT_3X3 = [0, 3, 6, 5, Number.NaN, 1, 2, 7, 4];

/** The ordinary knight's distance on an empty board, in constant time. Both squares must be on the board. */
export function knightDistance(board: Board, x1: number, y1: number, x2: number, y2: number): number {
  const { width, height } = board;
  if (board.infinite) return knightPlaneDistance(x2 - x1, y2 - y1);
  return width >= height ? onWideBoard(width, height, x1, y1, x2, y2) : onWideBoard(height, width, y1, x1, y2, x2);
}

function onWideBoard(width: number, height: number, x1: number, y1: number, x2: number, y2: number): number {
  const dx = Math.abs(x2 - x1);
  const dy = Math.abs(y2 - y1);
  if (dx === 0 && dy === 0) return 0;
  if (height === 1) return Infinity;
  if (height === 2) return dx % 4 === 2 * dy ? dx / 2 : Infinity;
  if (width === 3) {
    const apart = Math.abs(CIRCUIT_3X3[3 * y1 + x1] - CIRCUIT_3X3[3 * y2 + x2]);
    return Number.isNaN(apart) ? Infinity : Math.min(apart, 8 - apart);
  }
  if (dx + dy <= 3) {
    const firstInCorner = (x1 === 0 || x1 === width - 1) && (y1 === 0 || y1 === height - 1);
    const secondInCorner = (x2 === 0 || x2 === width - 1) && (y2 === 0 || y2 === height - 1);
    // A corner and its diagonal neighbour.
    if (dx === 1 && dy === 1 && (firstInCorner || secondInCorner)) return 4;
    // The two corners of a side four squares long.
    if (dx * dy === 0 && dx + dy === 3 && firstInCorner && secondInCorner) return 5;
    if (height === 3 && y1 === 1 && y2 === 1) {
      // In the middle of three rows: squares two apart, and the two central squares of 3x4.
      if (dx === 2) return 4;
      if (width === 4 && dx === 1 && x1 + x2 === 3) return 5;
    }
  }
  return knightPlaneDistance(dx, dy);
}
