import type { Seams } from "../compare/seams.js";
import { cellKey, Motion, NONE, type Rectangle, STEP_X, STEP_Y, sideFacing } from "../geometry.js";

/** A few tiles in the way do not forbid a join, since they may be the ones that are misplaced. */
const MAX_OVERLAP_SHARE = 0.15;
const OVERLAP_PENALTY = 6;
export const IMPOSSIBLE = Number.NEGATIVE_INFINITY;

/** Tiles that are joined, by the `cellKey` of their cells on a grid of their own, in the order of joining. */
export type Fragment = Map<number, number>;

/** A partition of the tiles into fragments. At first each tile is one. */
export class Fragments {
  readonly of: Fragment[];
  readonly x: Int32Array;
  readonly y: Int32Array;
  readonly turns: Uint8Array;
  /** For each side, the side that touches it, or NONE if it is open. */
  readonly touching: Int32Array;

  constructor(readonly seams: Seams) {
    const count = seams.tileCount;
    this.of = Array.from({ length: count }, (_, tile) => new Map<number, number>().set(0, tile));
    this.x = new Int32Array(count);
    this.y = new Int32Array(count);
    this.turns = new Uint8Array(count);
    this.touching = new Int32Array(4 * count).fill(NONE);
  }

  poseOf(tile: number): number {
    return 4 * tile + this.turns[tile];
  }

  /** The motion of `moving`'s fragment that makes that side touch `fixed`. */
  motionJoining(fixed: number, moving: number): Motion {
    const anchor = fixed >> 2;
    const tile = moving >> 2;
    const direction = (fixed + this.turns[anchor]) & 3;
    const turns = (direction + 2 - moving - this.turns[tile]) & 3;
    const x = this.x[anchor] + STEP_X[direction];
    const y = this.y[anchor] + STEP_Y[direction];
    return new Motion(turns, this.x[tile], this.y[tile], x, y);
  }

  /** The sum of the scores of a tile's seams. */
  supportOf(tile: number): number {
    let support = 0;
    for (let side = 4 * tile; side < 4 * tile + 4; side++) {
      if (this.touching[side] !== NONE) support += this.seams.score(side, this.touching[side]);
    }
    return support;
  }

  /** The sides that face a cell, by direction from it, with NONE where it has no neighbour. */
  sidesAround(fragment: Fragment, x: number, y: number): number[] {
    return STEP_X.map((stepX, direction) => {
      const neighbour = fragment.get(cellKey(x + stepX, y + STEP_Y[direction]));
      return neighbour === undefined ? NONE : sideFacing(this.poseOf(neighbour), direction + 2);
    });
  }

  /** The support that a tile would have in this pose, among the sides `around`. */
  fitOf(pose: number, around: readonly number[]): number {
    let fit = 0;
    for (let direction = 0; direction < 4; direction++) {
      if (around[direction] !== NONE) fit += this.seams.score(sideFacing(pose, direction), around[direction]);
    }
    return fit;
  }

  /** The sum over the seams that a join would close, whose pairs of sides are appended to `contacts`. */
  scoreJoin(fixed: Fragment, moving: Fragment, motion: Motion, contacts?: number[]): number {
    const { touching, seams } = this;
    let overlapsLeft = Math.min(MAX_OVERLAP_SHARE * moving.size, 2 * Math.sqrt(moving.size));
    let score = 0;
    for (const tile of moving.values()) {
      const x = motion.x(this.x[tile], this.y[tile]);
      const y = motion.y(this.x[tile], this.y[tile]);
      if (fixed.has(cellKey(x, y))) {
        if (--overlapsLeft < 0) return IMPOSSIBLE;
        score -= OVERLAP_PENALTY;
        continue;
      }
      for (let side = 4 * tile; side < 4 * tile + 4; side++) {
        if (touching[side] !== NONE) continue;
        const direction = (side + this.turns[tile] + motion.turns) & 3;
        const neighbour = fixed.get(cellKey(x + STEP_X[direction], y + STEP_Y[direction]));
        if (neighbour === undefined) continue;
        const other = sideFacing(this.poseOf(neighbour), direction + 2);
        score += seams.score(side, other);
        contacts?.push(side, other);
      }
    }
    return score;
  }

  /** Moves all of `moving` into `fixed`. Of two tiles in one cell, the one with less support is set loose. */
  join(fixed: Fragment, moving: Fragment, motion: Motion): void {
    const { x, y } = this;
    for (const tile of moving.values()) {
      const rival = fixed.get(cellKey(motion.x(x[tile], y[tile]), motion.y(x[tile], y[tile])));
      if (rival !== undefined) this.detach(this.supportOf(rival) < this.supportOf(tile) ? rival : tile);
    }
    for (const tile of moving.values()) {
      this.put(tile, fixed, motion.x(x[tile], y[tile]), motion.y(x[tile], y[tile]), this.turns[tile] + motion.turns);
    }
    moving.clear();
  }

  /** Adds a tile to a fragment, without taking it out of another. */
  put(tile: number, fragment: Fragment, x: number, y: number, turns: number): void {
    this.of[tile] = fragment.set(cellKey(x, y), tile);
    this.x[tile] = x;
    this.y[tile] = y;
    this.turns[tile] = turns & 3;
    for (let direction = 0; direction < 4; direction++) {
      const side = sideFacing(this.poseOf(tile), direction);
      if (this.touching[side] !== NONE) continue;
      const neighbour = fragment.get(cellKey(x + STEP_X[direction], y + STEP_Y[direction]));
      if (neighbour === undefined) continue;
      this.touching[side] = sideFacing(this.poseOf(neighbour), direction + 2);
      this.touching[this.touching[side]] = side;
    }
  }

  /** Makes a tile a fragment of its own. */
  detach(tile: number): void {
    this.of[tile].delete(cellKey(this.x[tile], this.y[tile]));
    for (let side = 4 * tile; side < 4 * tile + 4; side++) {
      if (this.touching[side] !== NONE) this.touching[this.touching[side]] = NONE;
      this.touching[side] = NONE;
    }
    this.put(tile, new Map(), 0, 0, 0);
  }

  /** Takes tiles out of their fragment. Those of them that touch stay together. */
  splitOff(tiles: readonly number[]): void {
    const { touching } = this;
    const leaving = new Set(tiles);
    for (const tile of tiles) {
      this.of[tile].delete(cellKey(this.x[tile], this.y[tile]));
      for (let side = 4 * tile; side < 4 * tile + 4; side++) {
        if (touching[side] === NONE || leaving.has(touching[side] >> 2)) continue;
        touching[touching[side]] = NONE;
        touching[side] = NONE;
      }
    }
    for (const seed of leaving) {
      const fragment: Fragment = new Map();
      leaving.delete(seed);
      for (const stack = [seed]; stack.length > 0; ) {
        const tile = stack.pop() as number;
        this.of[tile] = fragment.set(cellKey(this.x[tile], this.y[tile]), tile);
        for (const other of touching.subarray(4 * tile, 4 * tile + 4)) {
          if (leaving.delete(other >> 2)) stack.push(other >> 2);
        }
      }
    }
  }

  largestFirst(): Fragment[] {
    return [...new Set(this.of)].sort((a, b) => b.size - a.size);
  }

  largest(): Fragment {
    return this.of.reduce((largest, fragment) => (fragment.size > largest.size ? fragment : largest));
  }

  boundsOf(tiles: Iterable<number>): Rectangle {
    let [left, top, right, bottom] = [2 ** 30, 2 ** 30, -(2 ** 30), -(2 ** 30)];
    for (const tile of tiles) {
      left = Math.min(left, this.x[tile]);
      right = Math.max(right, this.x[tile]);
      top = Math.min(top, this.y[tile]);
      bottom = Math.max(bottom, this.y[tile]);
    }
    return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
  }
}
