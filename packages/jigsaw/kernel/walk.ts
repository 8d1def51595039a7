// Grows the board along links. A side with one possible mate forces its neighbour, so every piece
// laid here lies there in every assembly.
import { filledCell, occupant, PLACED, place, placedCount } from "./board";
import { AMBIGUOUS, NO_MATE } from "./link";
import { height, turned, width, wordAt } from "./words";

/** Cells whose memory is fetched together, ahead of the sweep. */
const RUN: u32 = 128;

let links: usize = 0;
/** Keeps the compilers from dropping loads that are made only to warm the cache. */
let fetched: u32 = 0;

export function useLinks(linksAt: usize): void {
  links = linksAt;
}

/** Fills the empty cell (x, y) from the cell `source`, from which it lies in `direction`. */
function follow(source: u32, direction: u32, x: u32, y: u32): bool {
  const neighbour = occupant(source);
  if (neighbour === 0) return false;
  const link = load<u32>(links + (turned(neighbour - 1, direction) << 2));
  if (link === NO_MATE || link === AMBIGUOUS) return false;
  // The linked side faces back the way we came, so the top is 2 − direction turns on from it.
  return place(turned(link - 1, 2 - direction), x, y) === PLACED;
}

/**
 * WebAssembly has no prefetch. In a loop this short, the processor overlaps the cache misses that
 * the sweep would meet one at a time.
 */
function fetchAhead(first: u32, end: u32): void {
  let sum: u32 = 0;
  for (let cell = max(first, width); cell < end; cell++) {
    const above = occupant(cell - width);
    if (above === 0) continue;
    const link = load<u32>(links + (turned(above - 1, 2) << 2));
    if (link !== NO_MATE && link !== AMBIGUOUS) sum += load<u32>(wordAt(link - 1));
  }
  fetched += sum;
}

/** Fills a range of empty cells in reading order, each from the cell above or else to its left. */
export function sweep(first: u32, end: u32): void {
  let x = first % width;
  let y = first / width;
  for (let run = first; run < end; run += RUN) {
    const runEnd = min(run + RUN, end);
    fetchAhead(run, runEnd);
    for (let cell = run; cell < runEnd; cell++) {
      const filled = y > 0 && inline.always(follow(cell - width, 2, x, y));
      if (!filled && x > 0) follow(cell - 1, 1, x, y);
      if (++x === width) {
        x = 0;
        y++;
      }
    }
  }
}

/**
 * Reaches what the sweep left, by following links in all four directions from the placements
 * numbered `first` up to `end`, those made on the way included. Returns the number to go on from.
 */
export function flood(first: u32, end: u32): u32 {
  let index = first;
  for (; index < min(end, placedCount()); index++) {
    const cell = filledCell(index);
    const x = cell % width;
    const y = cell / width;
    if (y > 0 && occupant(cell - width) === 0) follow(cell, 0, x, y - 1);
    if (x < width - 1 && occupant(cell + 1) === 0) follow(cell, 1, x + 1, y);
    if (y < height - 1 && occupant(cell + width) === 0) follow(cell, 2, x, y + 1);
    if (x > 0 && occupant(cell - 1) === 0) follow(cell, 3, x - 1, y);
  }
  return index;
}
