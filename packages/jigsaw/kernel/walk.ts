// Grows the board along links. A side with one possible mate forces its neighbour, so every piece
// laid here lies there in every assembly.
import { fetchPiece, filledCell, occupant, PLACED, place, placedCount } from "./board";
import { AMBIGUOUS, NO_MATE } from "./link";
import { height, turned, width } from "./words";

let links: usize = 0;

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
function fetchBelow(start: u32, stop: u32): void {
  const linksAt = links;
  // A load may trap, so neither compiler drops it for being unused. Side 0 stands in for none.
  for (let cell = start; cell < stop; cell++) load<u32>(linksAt + ((max(occupant(cell), 1) - 1) << 2));
  for (let cell = start; cell < stop; cell++) {
    const link = load<i32>(linksAt + (turned(max(occupant(cell), 1) - 1, 2) << 2));
    inline.always(fetchPiece(max(link, 1) - 1));
  }
}

/** Fills a rectangle in reading order, each cell from the one above or else the one to its left. */
export function sweep(left: u32, top: u32, right: u32, bottom: u32): void {
  for (let y = top; y < bottom; y++) {
    const row = y * width;
    const rowAbove = row - width;
    if (y > 0) fetchBelow(rowAbove + left, rowAbove + right);
    for (let x = left; x < right; x++) {
      const filled = y > 0 && inline.always(follow(rowAbove + x, 2, x, y));
      if (!filled && x > 0) follow(row + x - 1, 1, x, y);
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
