// Grows the board along links. A side with one possible mate forces its neighbour, so every piece
// laid here lies there in every assembly.
import { fetchOccupants, fetchPiece, filledCell, occupant, PLACED, place, placedCount } from "./board";
import { AMBIGUOUS, NO_MATE } from "./link";
import { height, turned, width } from "./words";

/** The scout fetches the links of 128 cells at a time. */
const SCOUT_STRIDE_BYTES: u32 = 4 * 128;

let links: usize = 0;
/**
 * What a scout thread expects in each cell, in the form that `occupant` gives; 0 where it has not been or cannot
 * tell. It only spares the sweep its reads of the links, so the board fills alike however far the scout has come.
 */
let forecast: usize = 0;

/** `forecastAt` is a zeroed array with 32 bits for each cell, or 0 if there is no scout. */
export function useLinks(linksAt: usize, forecastAt: usize): void {
  links = linksAt;
  forecast = forecastAt;
}

/** The occupant that links give to the cell that lies in `direction` from `neighbour`, or 0 if they give none. */
function linkedOccupant(neighbour: u32, direction: u32): u32 {
  if (neighbour === 0) return 0;
  const link = load<u32>(links + (turned(neighbour - 1, direction) << 2));
  if (link === NO_MATE || link === AMBIGUOUS) return 0;
  // The linked side faces back the way we came, so the top is 2 − direction turns on from it.
  return turned(link - 1, 2 - direction) + 1;
}

/** Forecasts row `y`: the first from its left cell, which the host has filled in, and any other from the row above. */
export function scoutRow(y: u32): void {
  const linksAt = links;
  const rowBytes = width << 2;
  const row = forecast + y * rowBytes;
  if (y === 0) {
    for (let at = row + 4; at < row + rowBytes; at += 4) store<u32>(at, linkedOccupant(load<u32>(at - 4), 1));
    return;
  }
  for (let start = row; start < row + rowBytes; start += SCOUT_STRIDE_BYTES) {
    const end = min(start + SCOUT_STRIDE_BYTES, row + rowBytes);
    // As in `fetchBelow`, a short loop overlaps the cache misses.
    for (let at = start - rowBytes; at < end - rowBytes; at += 4)
      load<u32>(linksAt + ((max(load<u32>(at), 1) - 1) << 2));
    for (let at = start; at < end; at += 4) store<u32>(at, inline.always(linkedOccupant(load<u32>(at - rowBytes), 2)));
  }
}

/** Fills the empty cell (x, y) from the cell `source`, from which it lies in `direction`. */
function follow(source: u32, direction: u32, x: u32, y: u32): bool {
  const next = inline.always(linkedOccupant(occupant(source), direction));
  return next !== 0 && place(next - 1, x, y) === PLACED;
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

/** Lays part of a row as it is forecast, for as long as `follow` would do the same. Returns the column it stops at. */
function layForecast(left: u32, right: u32, y: u32): u32 {
  const columns = width;
  const expected = forecast + ((y * columns) << 2);
  const expectedAbove = expected - (columns << 2);
  if (load<u32>(expected + ((right - 1) << 2)) === 0) return left;
  fetchOccupants(expected + (left << 2), expected + (right << 2));
  for (let x = left; x < right; x++) {
    const next = load<u32>(expected + (x << 2));
    const above = occupant((y - 1) * columns + x);
    if (next === 0 || above === 0 || above !== load<u32>(expectedAbove + (x << 2))) return x;
    if (inline.always(place(next - 1, x, y)) !== PLACED) return x;
  }
  return right;
}

/** Fills a rectangle in reading order, each cell from the one above or else the one to its left. */
export function sweep(left: u32, top: u32, right: u32, bottom: u32): void {
  for (let y = top; y < bottom; y++) {
    const row = y * width;
    const rowAbove = row - width;
    const start = y > 0 && forecast !== 0 ? layForecast(left, right, y) : left;
    if (y > 0) fetchBelow(rowAbove + start, rowAbove + right);
    for (let x = start; x < right; x++) {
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
