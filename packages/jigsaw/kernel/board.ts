// The referee. Whoever proposes a placement, it is laid only after these checks on the words
// themselves, which know nothing of links, codes or search.
import { fits, height, isFlat, turned, width } from "./words";

// The results of `place`. The last two have the direction of the side at fault added to them.
export const PLACED: u32 = 0;
const PIECE_REUSED: u32 = 4;
const CELL_TAKEN: u32 = 8;
const BORDER: u32 = 12;
const MISFIT: u32 = 16;

let cells: usize = 0;
let order: usize = 0;
let usedBits: usize = 0;
let placed: u32 = 0;

/**
 * Takes zeroed arrays: for each cell its piece's top side plus one; the cells in the order they were
 * filled; and a bit for each piece.
 */
export function useBoard(cellsAt: usize, orderAt: usize, usedBitsAt: usize): void {
  cells = cellsAt;
  order = orderAt;
  usedBits = usedBitsAt;
  placed = 0;
}

export function placedCount(): u32 {
  return placed;
}

/** The top side of the piece in `cell`, plus one; 0 if the cell is empty. */
export function occupant(cell: u32): u32 {
  return load<u32>(cells + (cell << 2));
}

/** The cell that was filled `index`th. */
export function filledCell(index: u32): u32 {
  return load<u32>(order + (index << 2));
}

function checkSide(top: u32, direction: u32, onBorder: bool, neighbourCell: u32): u32 {
  const side = turned(top, direction);
  if (inline.always(isFlat(side)) !== onBorder) return BORDER + direction;
  if (onBorder) return PLACED;
  const neighbour = occupant(neighbourCell);
  if (neighbour === 0 || inline.always(fits(side, turned(neighbour - 1, direction + 2)))) return PLACED;
  return MISFIT + direction;
}

/** Lays a piece at (x, y) with side `top` up, unless that breaks a rule. All three are in range. */
export function place(top: u32, x: u32, y: u32): u32 {
  const cell = y * width + x;
  const usedByte = usedBits + (top >> 5);
  const usedBit: u32 = 1 << ((top >> 2) & 7);
  if ((load<u8>(usedByte) & usedBit) !== 0) return PIECE_REUSED;
  if (occupant(cell) !== 0) return CELL_TAKEN;

  let fault = inline.always(checkSide(top, 0, y === 0, cell - width));
  if (fault === PLACED) fault = inline.always(checkSide(top, 1, x === width - 1, cell + 1));
  if (fault === PLACED) fault = inline.always(checkSide(top, 2, y === height - 1, cell + width));
  if (fault === PLACED) fault = inline.always(checkSide(top, 3, x === 0, cell - 1));
  if (fault !== PLACED) return fault;

  store<u8>(usedByte, load<u8>(usedByte) | usedBit);
  store<u32>(cells + (cell << 2), top + 1);
  store<u32>(order + (placed++ << 2), cell);
  return PLACED;
}
