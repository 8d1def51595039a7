// The passes over a damaged puzzle's patch that visit every cell. src/engine/damaged/patch.ts describes the patch, which
// has a memory of its own. Cells are numbered row by row and wrap round, so each is masked before use.
import { turned } from "./words";

const EMPTY = -1;
const RIGHT: u32 = 1;
const LEFT: u32 = 3;
/** Links are fetched for this many cells at a time. */
const LOOKAHEAD: u32 = 128;

let mask: u32 = 0;
let stride: u32 = 0;
let poses: usize = 0;
let seams: usize = 0;
let taken: usize = 0;
let links: usize = 0;
let linkWeight: u32 = 0;
/** Where `sweepRow` notes the next cell that it fills, and the next pair of cells whose seam is no link. */
let filledEnd: usize = 0;
let unlinkedEnd: usize = 0;

export function usePatch(
  cellMask: u32,
  rowStride: u32,
  posesAt: usize,
  seamsAt: usize,
  takenAt: usize,
  linksAt: usize,
  weight: u32,
): void {
  mask = cellMask;
  stride = rowStride;
  poses = posesAt;
  seams = seamsAt;
  taken = takenAt;
  links = linksAt;
  linkWeight = weight;
}

function poseAt(cell: u32): i32 {
  return load<i32>(poses + ((cell & mask) << 2));
}

function stepTowards(direction: u32): u32 {
  return direction & 1 ? 2 - direction : (direction - 1) * stride;
}

/** The only side that fits this one, or a negative number. */
function mateOf(side: u32): i32 {
  return load<i32>(links + (side << 2)) - 1;
}

/** The pose of a free piece that the link from the neighbour in `direction` gives to a cell, or EMPTY. */
function linkedPose(cell: u32, direction: u32): i32 {
  const neighbour = inline.always(poseAt(cell + inline.always(stepTowards(direction))));
  const mate = neighbour === EMPTY ? EMPTY : mateOf(turned(neighbour, direction + 2));
  return mate < 0 || load<u8>(taken + (mate >> 2)) !== 0 ? EMPTY : turned(mate, 0 - direction);
}

/** Whether four links lead from `start` round a corner of its piece and back. `turn` is 1 or 3, for the two corners. */
function closesLoop(start: u32, turn: u32): bool {
  let side = start;
  for (let step = 0; step < 4; step++) {
    const mate = mateOf(side);
    if (mate < 0) return false;
    side = turned(mate, turn);
  }
  return side === start;
}

function setSeam(cell: u32, direction: u32, neighbour: u32): void {
  store<u8>(seams + ((cell & mask) << 2) + direction, linkWeight);
  store<u8>(seams + ((neighbour & mask) << 2) + (direction ^ 2), linkWeight);
}

function occupy(cell: u32, pose: i32): void {
  store<i32>(poses + ((cell & mask) << 2), pose);
  store<u8>(taken + (pose >> 2), 1);
  store<u32>(filledEnd, cell & mask);
  filledEnd += 4;
}

/** Fills an empty cell that has just two neighbours, on the side `base` and on the left, if both link to one pose. */
function fillCorner(cell: u32, base: u32, toBase: u32): bool {
  const left = inline.always(poseAt(cell - 1));
  if (left === EMPTY || (inline.always(poseAt(cell + 1)) & inline.always(poseAt(cell - toBase))) !== EMPTY)
    return false;
  const pose = inline.always(linkedPose(cell, base));
  if (pose === EMPTY || mateOf(turned(left, RIGHT)) !== <i32>turned(pose, LEFT)) return false;
  inline.always(setSeam(cell, base, cell + toBase));
  inline.always(setSeam(cell, LEFT, cell - 1));
  inline.always(occupy(cell, pose));
  return true;
}

/** Fills an empty cell by the link from its neighbour in `direction`, if that link lies on a loop. */
function fillByLoop(cell: u32, direction: u32): bool {
  const pose = linkedPose(cell, direction);
  if (pose === EMPTY) return false;
  if (!closesLoop(turned(pose, direction), 1) && !closesLoop(turned(pose, direction), 3)) return false;
  for (let towards: u32 = 0; towards < 4; towards++) {
    const neighbour = cell + stepTowards(towards);
    if (poseAt(neighbour) === EMPTY) continue;
    if (mateOf(turned(pose, towards)) === <i32>turned(poseAt(neighbour), towards + 2)) {
      setSeam(cell, towards, neighbour);
    } else {
      store<u32>(unlinkedEnd, cell & mask);
      store<u32>(unlinkedEnd, neighbour & mask, 4);
      unlinkedEnd += 8;
    }
  }
  occupy(cell, pose);
  return true;
}

/** WebAssembly has no prefetch, but in a loop this short the processor overlaps the cache misses. */
function fetchLinks(first: u32, count: u32, base: u32, toBase: u32): void {
  const linksAt = links;
  for (let cell = first; cell !== first + count; cell++) {
    const from = inline.always(poseAt(cell + toBase));
    if (from === EMPTY || inline.always(poseAt(cell)) !== EMPTY) continue;
    load<u32>(linksAt + (max(load<i32>(linksAt + (turned(from, base + 2) << 2)) - 1, 0) << 2));
  }
}

/**
 * Fills what it can of `count` cells from `first` on, which lie in one row, from the row on their side `base`. It
 * follows links alone, and places a piece only if its link lies on a loop of links, which a false one rarely does.
 * Seams that are no link are left unweighed. Writes two lists, each ended by EMPTY: at `filled` the cells filled, and
 * at `unlinked` the two cells of each such seam.
 */
export function sweepRow(first: u32, count: u32, base: u32, filled: usize, unlinked: usize): void {
  const toBase = stepTowards(base);
  filledEnd = filled;
  unlinkedEnd = unlinked;
  for (let x: u32 = 0; x < count; x++) {
    const cell = first + x;
    if (x % LOOKAHEAD === 0) fetchLinks(cell, min(LOOKAHEAD, count - x), base, toBase);
    if (inline.always(poseAt(cell)) !== EMPTY || inline.always(fillCorner(cell, base, toBase))) continue;
    if (!fillByLoop(cell, base) && !fillByLoop(cell, LEFT)) continue;
    for (let back = cell - 1; back - first < count && poseAt(back) === EMPTY && fillByLoop(back, RIGHT); ) back--;
  }
  store<i32>(filledEnd, EMPTY);
  store<i32>(unlinkedEnd, EMPTY);
}

/** The weight of a cell's seam in `direction`, if the cell beyond it has the state `member`. */
function flowTo(cell: u32, direction: u32, neighbour: u32, states: usize, member: u32): i32 {
  return <u32>load<u8>(states + (neighbour & mask)) === member ? load<i8>(seams + (cell << 2) + direction) : 0;
}

/**
 * Goes through `count` cells from `first` on, by `step`. Each filled one takes the state `member` if its seams to the
 * cells that have that state weigh `needed` or more. `states` has a byte for each cell.
 */
export function admitRow(first: u32, count: u32, step: u32, needed: i32, states: usize, member: u32): void {
  const down = stride;
  for (let index: u32 = 0; index < count; index++) {
    const cell = (first + index * step) & mask;
    if (<u32>load<u8>(states + cell) === member || inline.always(poseAt(cell)) === EMPTY) continue;
    const flow =
      inline.always(flowTo(cell, 0, cell - down, states, member)) +
      inline.always(flowTo(cell, 1, cell + 1, states, member)) +
      inline.always(flowTo(cell, 2, cell + down, states, member)) +
      inline.always(flowTo(cell, 3, cell - 1, states, member));
    if (flow >= needed) store<u8>(states + cell, member);
  }
}

/**
 * Lists at `out` the filled cells among `count` from `first` on whose seams weigh less than `supportBelow` in all, and
 * whose byte in `states` is not `exceptState`. Returns how many.
 */
export function listCells(first: u32, count: u32, supportBelow: i32, states: usize, exceptState: u32, out: usize): u32 {
  let found: u32 = 0;
  for (let x: u32 = 0; x < count; x++) {
    const cell = (first + x) & mask;
    if (<u32>load<u8>(states + cell) === exceptState || inline.always(poseAt(cell)) === EMPTY) continue;
    const at = seams + (cell << 2);
    const support = <i32>load<i8>(at) + load<i8>(at, 1) + load<i8>(at, 2) + load<i8>(at, 3);
    if (support < supportBelow) store<u32>(out + (found++ << 2), cell);
  }
  return found;
}

/**
 * Copies the filled cells among `count` from `first` on into a cluster that holds `size` pieces so far, and returns how
 * many. It writes their poses at `posesOut` and their columns at `xOut`. At `openOut` it lists their sides that have no
 * neighbour, as 4 × the piece's index in the cluster + the direction, ended by EMPTY.
 */
export function copyRow(first: u32, count: u32, size: u32, posesOut: usize, xOut: usize, openOut: usize): u32 {
  let found: u32 = 0;
  let openEnd = openOut;
  for (let x: u32 = 0; x < count; x++) {
    const pose = inline.always(poseAt(first + x));
    if (pose === EMPTY) continue;
    store<i32>(posesOut + (found << 2), pose);
    store<u32>(xOut + (found << 2), x);
    for (let direction: u32 = 0; direction < 4; direction++) {
      if (inline.always(poseAt(first + x + inline.always(stepTowards(direction)))) !== EMPTY) continue;
      store<u32>(openEnd, ((size + found) << 2) + direction);
      openEnd += 4;
    }
    found++;
  }
  store<i32>(openEnd, EMPTY);
  return found;
}
