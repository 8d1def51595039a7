import type { Work, WorkMeter } from "@puzzled/runtime";
import { CHANNELS, scanOf, type TileSet } from "../tile-set.js";

/** Tiles look alike when no sample differs by more than this many levels out of 255. */
const TOLERANCE = 2;
/** A tile is compared with this many of the groups that are nearest to it in brightness. */
const COMPARED_GROUPS = 24;

/** Numbers the groups of tiles that look alike, from 1. A tile that is like no other gets 0. */
export function* groupLookalikes(tiles: TileSet, turned: boolean, meter: WorkMeter): Work<Uint32Array> {
  const { count, tileSize } = tiles;
  const tolerance = TOLERANCE * (tiles.sheet.samples instanceof Uint16Array ? 257 : 1);
  const sums = new Float64Array(count);
  const sumTiles = (from: number, to: number): void => {
    for (let tile = from; tile < to; tile++) sums[tile] = sumOf(tiles, tile);
  };
  yield* meter.inRanges(count, sumTiles, tileSize ** 2);

  const groups = new Uint32Array(count);
  let groupCount = 0;
  /** The first tile of each group, which the others are compared with. */
  const leaders: number[] = [];
  for (const tile of Array.from(sums.keys()).sort((a, b) => sums[a] - sums[b])) {
    const leader = leaders
      .slice(-COMPARED_GROUPS)
      .findLast(
        (other) =>
          sums[tile] - sums[other] <= 3 * tolerance * tileSize ** 2 &&
          (turned ? [0, 1, 2, 3] : [0]).some((turns) => looksLike(tiles, tile, turns, other, tolerance)),
      );
    if (leader === undefined) leaders.push(tile);
    else groups[tile] = groups[leader] ||= ++groupCount;
    if (meter.spend(tileSize ** 2 + 4 * COMPARED_GROUPS)) yield;
  }
  return groups;
}

function sumOf(tiles: TileSet, tile: number): number {
  const { samples } = tiles.sheet;
  const { start, down } = scanOf(tiles, tile, 0);
  let sum = 0;
  for (let row = start; row < start + tiles.tileSize * down; row += down) {
    const end = row + CHANNELS * tiles.tileSize;
    for (let at = row; at < end; at += CHANNELS) sum += samples[at] + samples[at + 1] + samples[at + 2];
  }
  return sum;
}

function looksLike(tiles: TileSet, tile: number, turns: number, other: number, tolerance: number): boolean {
  const { samples } = tiles.sheet;
  const a = scanOf(tiles, tile, turns);
  const b = scanOf(tiles, other, 0);
  for (let row = 0; row < tiles.tileSize; row++) {
    for (let column = 0; column < tiles.tileSize; column++) {
      const atA = a.start + row * a.down + column * a.across;
      const atB = b.start + row * b.down + column * b.across;
      for (let channel = 0; channel < CHANNELS; channel++) {
        if (Math.abs(samples[atA + channel] - samples[atB + channel]) > tolerance) return false;
      }
    }
  }
  return true;
}
