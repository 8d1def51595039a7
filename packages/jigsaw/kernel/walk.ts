// Grows the board along links. A side with one possible mate forces its neighbour, so every piece
// laid here lies there in every assembly.
import { fetchOccupants, filledCell, occupant, occupantAt, PLACED, place, placedCount, placeRun } from "./board";
import { AMBIGUOUS, NO_MATE } from "./link";
import { height, turned, width } from "./words";

/** The scout fetches the links of 128 cells at a time. */
const SCOUT_STRIDE_BYTES: usize = 4 * 128;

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

/** Writes at `out` the occupants that links give to the cells below those whose occupants lie at `above`. */
function followDown(above: usize, out: usize, bytes: usize): void {
  const linksAt = links;
  // WebAssembly has no prefetch, but in a loop this short the processor overlaps the cache misses. A load may trap, so
  // neither compiler drops it for being unused. Side 0 stands in for none.
  for (let at = above; at < above + bytes; at += 4) load<u32>(linksAt + ((max(load<u32>(at), 1) - 1) << 2));
  for (let at: usize = 0; at < bytes; at += 4)
    store<u32>(out + at, inline.always(linkedOccupant(load<u32>(above + at), 2)));
}

/** Forecasts row `y`: the first from its left cell, which the host has filled in, and any other from the row above. */
export function scoutRow(y: u32): void {
  const rowBytes = width << 2;
  const row = forecast + y * rowBytes;
  const end = row + rowBytes;
  if (y === 0) for (let at = row + 4; at < end; at += 4) store<u32>(at, linkedOccupant(load<u32>(at - 4), 1));
  else
    for (let at = row; at < end; at += SCOUT_STRIDE_BYTES)
      followDown(at - rowBytes, at, min(SCOUT_STRIDE_BYTES, end - at));
}

/** Fills the empty cell (x, y) from the cell `source`, from which it lies in `direction`. */
function follow(source: u32, direction: u32, x: u32, y: u32): bool {
  const next = inline.always(linkedOccupant(occupant(source), direction));
  return next !== 0 && place(next - 1, x, y) === PLACED;
}

function areEqual(first: usize, second: usize, bytes: u32): bool {
  let differences: u32 = 0;
  for (let at: u32 = 0; at < bytes; at += 4) differences |= load<u32>(first + at) ^ load<u32>(second + at);
  return differences === 0;
}

/** Where the occupants lie that links give to `count` cells from `cell` on: in the forecast, or else in `scratch`. */
function expectedAt(cell: u32, count: u32, scratch: usize): usize {
  const bytes = count << 2;
  const above = occupantAt(cell - width);
  const expected = forecast + (cell << 2);
  const isForecast = forecast !== 0 && load<u32>(expected + bytes - 4) !== 0;
  if (isForecast && areEqual(above, expected - (width << 2), bytes)) return expected;
  followDown(above, scratch, bytes);
  return scratch;
}

/**
 * Fills a rectangle in reading order, each cell from the one above or else the one to its left. `scratch` has room for
 * 32 bits for each of its columns.
 */
export function sweep(left: u32, top: u32, right: u32, bottom: u32, scratch: usize): void {
  for (let y = top; y < bottom; y++) {
    const row = y * width;
    const expected = y > 0 ? expectedAt(row + left, right - left, scratch) : 0;
    if (y > 0) fetchOccupants(expected, expected + ((right - left) << 2));
    const runEnd = y > 0 && y + 1 < height ? min(right, width - 1) : 0;
    for (let x = left; x < right; x++) {
      if (x > 0 && x < runEnd) x = placeRun(expected + ((x - left) << 2), row + x, row + runEnd) - row;
      if (x === right) break;
      const filled = y > 0 && follow(row - width + x, 2, x, y);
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
