// The checked board. Whatever proposes a placement, it is laid only after these checks on the words themselves, which
// know nothing of links, codes or search.
import { blockCount, fits, greys, height, isFlat, reversed, turned, width, words } from "./words";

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

export function occupantAt(cell: u32): usize {
  return cells + (cell << 2);
}

/** The top side of the piece in `cell`, plus one; 0 if the cell is empty. */
export function occupant(cell: u32): u32 {
  return load<u32>(occupantAt(cell));
}

/** The cell that was filled `index`th. */
export function filledCell(index: u32): u32 {
  return load<u32>(order + (index << 2));
}

/** Brings into the cache what `place` will need to know of a run of occupants, as `occupant` gives them. */
export function fetchOccupants(start: usize, end: usize): void {
  const wordsAt = words;
  const pieceBytes = blockCount << 5;
  const usedAt = usedBits;
  // An empty cell stands for piece 0.
  for (let at = start; at < end; at += 4) load<u8>(wordsAt + ((max(load<u32>(at), 1) - 1) >> 2) * pieceBytes);
  for (let at = start; at < end; at += 4) load<u8>(usedAt + (load<u32>(at) >> 5));
}

/** `neighbourAt` is the address of the cell that the side faces, or 0 at the border. */
function checkSide(top: u32, direction: u32, neighbourAt: usize, wordsAt: usize, wordBytes: u32): u32 {
  const word = wordsAt + turned(top, direction) * wordBytes;
  if (inline.always(isFlat(word, wordBytes))) return neighbourAt === 0 ? PLACED : BORDER + direction;
  if (neighbourAt === 0) return BORDER + direction;
  const neighbour = load<u32>(neighbourAt);
  if (neighbour === 0) return PLACED;
  const facing = wordsAt + turned(neighbour - 1, direction + 2) * wordBytes;
  return inline.always(fits(word, facing, wordBytes)) ? PLACED : MISFIT + direction;
}

/** Lays a piece at (x, y) with side `top` up, unless that breaks a rule. All three are in range. */
export function place(top: u32, x: u32, y: u32): u32 {
  // Most words take one block, and with that as a constant the loops over blocks compile to nothing.
  if (blockCount === 1) return inline.always(checkAndLay(top, x, y, 8));
  return checkAndLay(top, x, y, blockCount << 3);
}

function checkAndLay(top: u32, x: u32, y: u32, wordBytes: u32): u32 {
  const columns = width;
  const cell = y * columns + x;
  const cellAt = cells + (cell << 2);
  const usedAt = usedBits + (top >> 5);
  const usedBit: u32 = 1 << ((top >> 2) & 7);
  const used: u32 = load<u8>(usedAt);
  if ((used & usedBit) !== 0) return PIECE_REUSED;
  if (load<u32>(cellAt) !== 0) return CELL_TAKEN;

  const wordsAt = words;
  const row = columns << 2;
  let fault = inline.always(checkSide(top, 0, y > 0 ? cellAt - row : 0, wordsAt, wordBytes));
  if (fault !== PLACED) return fault;
  fault = inline.always(checkSide(top, 1, x + 1 < columns ? cellAt + 4 : 0, wordsAt, wordBytes));
  if (fault !== PLACED) return fault;
  fault = inline.always(checkSide(top, 2, y + 1 < height ? cellAt + row : 0, wordsAt, wordBytes));
  if (fault !== PLACED) return fault;
  fault = inline.always(checkSide(top, 3, x > 0 ? cellAt - 4 : 0, wordsAt, wordBytes));
  if (fault !== PLACED) return fault;

  store<u8>(usedAt, used | usedBit);
  store<u32>(cellAt, top + 1);
  store<u32>(order + (placed++ << 2), cell);
  return PLACED;
}

/**
 * The fast path of `place`, for words of one block and cells off the border. It lays the occupants at `next` from `cell`
 * to the right, while each has neighbours above and to its left, fits both, and has none below or to its right. Returns
 * the first cell that it leaves, at most `end`.
 */
export function placeRun(next: usize, cell: u32, end: u32): u32 {
  const wordsAt = words;
  const usedAt = usedBits;
  const row = width << 2;
  let cellAt = cells + (cell << 2);
  const left = load<u32>(cellAt - 4);
  if (blockCount !== 1 || left === 0 || load<u32>(cellAt) !== 0) return cell;
  let leftWord = load<u64>(wordsAt + (turned(left - 1, 1) << 3));
  let orderAt = order + (placed << 2);
  for (; cell < end; cell++, cellAt += 4, next += 4, orderAt += 4) {
    const top = load<u32>(next) - 1;
    const above = load<u32>(cellAt - row) - 1;
    if (<i32>(top | above) < 0 || (load<u32>(cellAt, 4) | load<u32>(cellAt + row)) !== 0) break;
    const up = load<u64>(wordsAt + (top << 3));
    const right = load<u64>(wordsAt + (turned(top, 1) << 3));
    const down = load<u64>(wordsAt + (turned(top, 2) << 3));
    const back = load<u64>(wordsAt + (turned(top, 3) << 3));
    if (up === 0 || right === 0 || down === 0 || back === 0) break;
    if (reversed(back) !== leftWord || reversed(up) !== load<u64>(wordsAt + (turned(above, 2) << 3))) break;
    const usedBit: u32 = 1 << ((top >> 2) & 7);
    const used: u32 = load<u8>(usedAt + (top >> 5));
    if ((used & usedBit) !== 0) break;
    store<u8>(usedAt + (top >> 5), used | usedBit);
    store<u32>(cellAt, top + 1);
    store<u32>(orderAt, cell);
    leftWord = right;
  }
  placed = <u32>((orderAt - order) >> 2);
  return cell;
}

/** Writes `count` placements, from the `first`, as columns: piece, x and y in 32 bits, then turns and grey in 8. */
export function writeColumns(first: u32, count: u32, out: usize): void {
  const columns = width;
  const cellsAt = cells;
  const orderAt = order + (first << 2);
  const greysAt = greys;
  // A loop for each step lets the processor overlap its cache misses. The first column holds top sides for a while.
  for (let index: u32 = 0; index < count; index++) {
    store<u32>(out + (index << 2), load<u32>(cellsAt + (load<u32>(orderAt + (index << 2)) << 2)) - 1);
  }
  for (let index: u32 = 0; index < count; index++) {
    store<u8>(out + 13 * count + index, load<u8>(greysAt + (load<u32>(out + (index << 2)) >> 2)));
  }
  for (let index: u32 = 0; index < count; index++) {
    const cell = load<u32>(orderAt + (index << 2));
    const top = load<u32>(out + (index << 2));
    const y = cell / columns;
    store<u32>(out + (index << 2), top >> 2);
    store<u32>(out + ((count + index) << 2), cell - y * columns);
    store<u32>(out + ((2 * count + index) << 2), y);
    store<u8>(out + 12 * count + index, -top & 3);
  }
}
