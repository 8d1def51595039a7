// Decides which fragments are pictures, gives each a frame, and lays the other large fragments against them.
import type { Work, WorkMeter } from "@puzzled/runtime";
import type { Size } from "../../limits.js";
import { CANDIDATES } from "../compare/seams.js";
import { contains, lineBeyond, Motion, moveRectangle, NONE, type Rectangle, union } from "../geometry.js";
import { type Fragment, type Fragments, IMPOSSIBLE } from "./fragments.js";

/** An outer row or column with less than this share of its cells filled is taken for a stray spur. */
const SPARSE_LINE = 0.3;
/** No more than this share of a fragment is trimmed from one of its sides. */
const MAX_TRIMMED_SHARE = 0.04;
/** A fragment that joins no picture is one itself, from this many tiles and this share of the largest. */
const MIN_PICTURE_TILES = 16;
const MIN_PICTURE_SHARE = 0.05;
/** It must also fill this much of its frame, and its seams must score this on average, as those of a sky do not. */
const MIN_PICTURE_DENSITY = 0.6;
const MIN_PICTURE_SCORE = 9;
/** Smaller fragments are placed tile by tile. */
const MIN_ATTACHED_TILES = 6;
/** A fragment that is no picture belongs to one, so its join may score down to minus this times the root of its size. */
const ATTACH_ALLOWANCE = 4;
/** For each empty cell that a join adds to a frame of known size, which will be filled, and to one of unknown size. */
const ROOM_PENALTY = { known: 0.1, unknown: 1 };
const MAX_TRIED_JOINS = 200;

/** A fragment that is to be a picture of the result. */
export interface Picture {
  readonly fragment: Fragment;
  /** Holds all of its tiles, and grows with them. */
  frame: Rectangle;
  /** The size that the frame must end with, if it is known. With turned tiles it may lie either way round. */
  readonly size?: Size;
  /** The narrowest lead by which the frame grew on one side and not the opposite one, as log-odds. */
  frameMargin: number;
}

export function fitsIn({ width, height }: Size, size: Size | undefined, turned: boolean): boolean {
  if (!size || (width <= size.width && height <= size.height)) return true;
  return turned && width <= size.height && height <= size.width;
}

export class Framer {
  constructor(
    private readonly fragments: Fragments,
    private readonly meter: WorkMeter,
  ) {}

  /** With a size there is one picture, which may be made of several photographs. */
  *findPictures(size: Size | undefined): Work<Picture[]> {
    const { fragments } = this;
    const pictures = [this.frame(fragments.largest(), size ?? this.inferSize(fragments.largest()))];
    yield;
    for (const fragment of fragments.largestFirst()) {
      if (fragment.size < MIN_ATTACHED_TILES || fragment === pictures[0].fragment) continue;
      if (!this.isPicture(fragment, pictures[0])) {
        yield* this.attach(fragment, pictures, -ATTACH_ALLOWANCE * Math.sqrt(fragment.size));
      } else if (pictures[0].size) {
        // Another photograph must lie somewhere in the frame, however badly its border fits.
        yield* this.attach(fragment, pictures, IMPOSSIBLE);
      } else if (!(yield* this.attach(fragment, pictures, 0))) {
        pictures.push(this.frame(fragment, undefined));
      }
      yield;
    }
    return pictures;
  }

  /** If a solid fragment has most of the tiles, and its width or height divides their number, none is missing. */
  private inferSize(fragment: Fragment): Size | undefined {
    const { tileCount } = this.fragments.seams;
    const { width, height } = this.trimmedBounds(fragment);
    if (fragment.size < 0.6 * tileCount || this.enclosedHoles(fragment) > 0.02 * fragment.size) return undefined;
    const sizes = [
      { width, height: tileCount / width },
      { width: tileCount / height, height },
    ].filter((size) => size.width % 1 === 0 && size.height % 1 === 0 && size.width >= width && size.height >= height);
    return sizes.length === 1 || width * height === tileCount ? sizes[0] : undefined;
  }

  private enclosedHoles(fragment: Fragment): number {
    const { fragments } = this;
    let holes = 0;
    for (const tile of fragment.values()) {
      if (fragments.touching[4 * tile + ((1 - fragments.turns[tile]) & 3)] !== NONE) continue;
      if (!fragments.sidesAround(fragment, fragments.x[tile] + 1, fragments.y[tile]).includes(NONE)) holes++;
    }
    return holes;
  }

  private isPicture(fragment: Fragment, largest: Picture): boolean {
    if (fragment.size < Math.max(MIN_PICTURE_TILES, MIN_PICTURE_SHARE * largest.fragment.size)) return false;
    const { width, height } = this.trimmedBounds(fragment);
    let support = 0;
    for (const tile of fragment.values()) support += this.fragments.supportOf(tile);
    return fragment.size >= MIN_PICTURE_DENSITY * width * height && support >= MIN_PICTURE_SCORE * 4 * fragment.size;
  }

  /** Makes a fragment a picture, and splits off whatever lies outside its frame. */
  frame(fragment: Fragment, size: Size | undefined): Picture {
    const { fragments } = this;
    const keep = (frame: Rectangle): void =>
      fragments.splitOff(
        [...fragment.values()].filter((tile) => !contains(frame, fragments.x[tile], fragments.y[tile])),
      );
    keep(this.trimmedBounds(fragment));
    if (size) keep(this.fullestWindow(fragment, size));
    return { fragment, frame: fragments.boundsOf(fragment.values()), size, frameMargin: Number.POSITIVE_INFINITY };
  }

  /** The number of a fragment's tiles in each column and each row of its bounds. */
  private profiles(fragment: Fragment): { bounds: Rectangle; columns: Int32Array; rows: Int32Array } {
    const { x, y } = this.fragments;
    const bounds = this.fragments.boundsOf(fragment.values());
    const [columns, rows] = [new Int32Array(bounds.width), new Int32Array(bounds.height)];
    for (const tile of fragment.values()) {
      columns[x[tile] - bounds.x]++;
      rows[y[tile] - bounds.y]++;
    }
    return { bounds, columns, rows };
  }

  private trimmedBounds(fragment: Fragment): Rectangle {
    const { bounds, columns, rows } = this.profiles(fragment);
    const sparseLines = (counts: Int32Array): number => {
      const sparse = SPARSE_LINE * counts.reduce((most, count) => Math.max(most, count));
      let [lines, tiles] = [0, counts[0]];
      while (counts[lines] < sparse && tiles <= MAX_TRIMMED_SHARE * fragment.size) tiles += counts[++lines];
      return lines;
    };
    const [left, top] = [sparseLines(columns), sparseLines(rows)];
    const [right, bottom] = [sparseLines(columns.reverse()), sparseLines(rows.reverse())];
    const [width, height] = [bounds.width - left - right, bounds.height - top - bottom];
    return { x: bounds.x + left, y: bounds.y + top, width, height };
  }

  /** The window of this size that holds most of a fragment's columns and rows. */
  private fullestWindow(fragment: Fragment, size: Size): Rectangle {
    const { bounds, columns, rows } = this.profiles(fragment);
    const { x: xs, y: ys } = this.fragments;
    const windowOf = (width: number, height: number): Rectangle & { tiles: number } => {
      const x = bounds.x + fullestRun(columns, width);
      const column = [...fragment.values()].filter((tile) => xs[tile] >= x && xs[tile] < x + width);
      rows.fill(0);
      for (const tile of column) rows[ys[tile] - bounds.y]++;
      const y = bounds.y + fullestRun(rows, height);
      return { x, y, width, height, tiles: column.filter((tile) => ys[tile] >= y && ys[tile] < y + height).length };
    };
    const upright = windowOf(size.width, size.height);
    const sideways = this.fragments.seams.turned ? windowOf(size.height, size.width) : upright;
    return sideways.tiles > upright.tiles ? sideways : upright;
  }

  /** Joins a fragment to the picture that it fits best, and says whether it did. The join must score above `least`. */
  private *attach(fragment: Fragment, pictures: Picture[], least: number): Work<boolean> {
    const { fragments } = this;
    const bounds = fragments.boundsOf(fragment.values());
    let best = least;
    let chosen: { picture: Picture; motion: Motion } | undefined;
    for (const picture of pictures) {
      const tried = new Set<string>();
      for (const motion of this.motionsTowards(picture, fragment)) {
        const key = `${motion.turns} ${motion.x(0, 0)} ${motion.y(0, 0)}`;
        const frame = union(picture.frame, moveRectangle(bounds, motion));
        if (tried.has(key) || !fitsIn(frame, picture.size, fragments.seams.turned)) continue;
        // A join that touches nowhere scores zero, so empty room in the frame must cost something.
        const room = frame.width * frame.height - picture.frame.width * picture.frame.height - fragment.size;
        const penalty = ROOM_PENALTY[picture.size ? "known" : "unknown"] * Math.max(0, room);
        const score = fragments.scoreJoin(picture.fragment, fragment, motion) - penalty;
        if (score > best) [best, chosen] = [score, { picture, motion }];
        if (this.meter.spend(16 * fragment.size)) yield;
        if (tried.add(key).size >= MAX_TRIED_JOINS) break;
      }
    }
    if (!chosen) return false;
    const { picture, motion } = chosen;
    fragments.join(picture.fragment, fragment, motion);
    picture.frame = union(picture.frame, moveRectangle(bounds, motion));
    return true;
  }

  /** Motions that line a large fragment up with a side of the frame, then those that its candidates suggest. */
  private *motionsTowards(picture: Picture, fragment: Fragment): Generator<Motion> {
    const { fragments } = this;
    const { touching, seams } = fragments;
    if (fragment.size >= MIN_PICTURE_TILES) {
      const core = this.trimmedBounds(fragment);
      for (let turns = 0; turns < (seams.turned ? 4 : 1); turns++) {
        const { x, y, width, height } = moveRectangle(core, new Motion(turns, 0, 0, 0, 0));
        for (let direction = 0; direction < 4; direction++) {
          const line = lineBeyond(picture.frame, direction);
          const left = direction === 3 ? line.x - width + 1 : line.x;
          const top = direction === 0 ? line.y - height + 1 : line.y;
          yield new Motion(turns, 0, 0, left - x, top - y);
          if (direction % 2 === 0) yield new Motion(turns, 0, 0, left + line.width - width - x, top - y);
          else yield new Motion(turns, 0, 0, left - x, top + line.height - height - y);
        }
      }
    }
    const openSides = [...fragment.values()]
      .flatMap((tile) => [4 * tile, 4 * tile + 1, 4 * tile + 2, 4 * tile + 3])
      .filter((side) => touching[side] === NONE);
    for (let rank = 0; rank < CANDIDATES; rank++) {
      for (const side of openSides) {
        const other = seams.candidates[side * CANDIDATES + rank];
        if (other === NONE || touching[other] !== NONE || fragments.of[other >> 2] !== picture.fragment) continue;
        yield fragments.motionJoining(other, side);
      }
    }
  }
}

/** Where the run of `length` counts with the largest sum starts. */
function fullestRun(counts: Int32Array, length: number): number {
  let [start, gain, bestGain] = [0, 0, 0];
  for (let first = 1; first + length <= counts.length; first++) {
    gain += counts[first + length - 1] - counts[first - 1];
    if (gain > bestGain) [start, bestGain] = [first, gain];
  }
  return start;
}
