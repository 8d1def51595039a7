import type { Random } from "@puzzled/rpc/core";
import { ANY, type Board, meets } from "./board.js";
import type { Facts } from "./facts.js";
import { kindsIn } from "./kinds.js";
import { peelOrder } from "./peel-order.js";
import { FLAT, turned } from "./pose.js";
import { luby } from "./restarts.js";
import { SideIndex } from "./side-index.js";
import { T } from "./tune.js";
import { mateOf } from "./types.js";
import type { Work } from "./work.js";

const RANKS = 256;

export function* sweep(facts: Facts, random: Random): Work<Board> {
  const board = yield* facts.newBoard();
  const sweeper = new Sweeper(board, yield* peelOrder(board), random);
  let best = 0;
  for (let failures = 0; ; ) {
    const before = board.meter.steps;
    yield* sweeper.prepare();
    const stage = board.vacancies <= T.end ? board.vacancies : Math.ceil(board.vacancies / T.stage);
    const scale = luby(failures + 1);
    const reached = yield* sweeper.extend(stage, T.sb + (board.meter.steps - before));
    if (board.vacancies === 0) return board;
    if (T.log && sweeper.deepest > best) {
      best = sweeper.deepest;
      console.log("left", sweeper.order.length - best, failures, board.meter.steps);
    }
    if (reached) continue;
    failures++;
    yield* sweeper.retreat(Math.ceil(T.ret * scale * (0.5 + random.fraction())));
  }
}

class Sweeper {
  private depth = 0;
  private floor = 0;
  deepest = 0;
  private readonly cursors: Int32Array;
  private readonly index: SideIndex;
  private readonly spare: Int32Array;
  private readonly counts: Int32Array;
  private lastGain = 0;

  constructor(
    private readonly board: Board,
    readonly order: Int32Array,
    private readonly random: Random,
  ) {
    const { codeCount } = board.puzzle;
    this.cursors = new Int32Array(order.length + 1);
    this.index = new SideIndex(board.sides, codeCount, order.length);
    this.spare = new Int32Array(2 * codeCount);
    this.counts = new Int32Array(2 * codeCount);
  }

  private keyOf(side: number): number {
    const { sides } = this.board;
    return 2 * sides[side] + (sides[turned(side, 1)] === FLAT || sides[turned(side, 3)] === FLAT ? 1 : 0);
  }

  *prepare(): Work {
    const { board, counts, spare, random } = this;
    const { stock, meter, sides } = board;
    const kinds = yield* kindsIn(stock, meter);
    counts.fill(0);
    for (const kind of kinds) for (let r = 0; r < 4; r++) counts[this.keyOf(4 * kind + r)] += stock[kind];
    spare.set(counts);
    for (let at = this.depth; at < this.order.length; at++) {
      const cell = this.order[at];
      for (let d = 0; d < 4; d++) {
        const w = board.wanted(cell, d);
        if (w > 0)
          spare[2 * w + (board.wanted(cell, (d + 1) & 3) === 0 || board.wanted(cell, (d + 3) & 3) === 0 ? 1 : 0)]--;
      }
    }
    meter.steps += board.vacancies + 4 * kinds.length;
    const scores = new Float32Array(kinds.length);
    const lo = Infinity,
      hi = -Infinity;
    for (let at = 0; at < kinds.length; at++) {
      const kind = kinds[at];
      let s = 0,
        mx = -Infinity;
      for (let r = 0; r < 4; r++)
        if (sides[4 * kind + r] !== FLAT) {
          const v = -Math.log(counts[this.keyOf(4 * kind + r)]);
          s += v;
          mx = Math.max(mx, v);
        }
      s = T.pw * s + T.mx * mx + T.cw * Math.log(stock[kind]) + T.noise * random.fraction();
      scores[at] = s;
    }
    const ord = Int32Array.from(kinds.keys())
      .sort((a, b) => scores[b] - scores[a])
      .map((a) => kinds[a]);
    yield* this.index.fill(ord, meter);
  }

  *extend(cells: number, patience: number): Work<boolean> {
    const { meter } = this.board;
    this.floor = this.depth;
    this.deepest = this.depth;
    this.lastGain = meter.steps;
    this.cursors[this.depth] = -1;
    const target = this.depth + cells;
    while (this.depth < target) {
      if (meter.steps - this.lastGain > patience || !this.run(target)) return false;
      if (meter.sliceIsOver()) yield;
    }
    return true;
  }

  *retreat(cells: number): Work {
    const target = Math.max(0, Math.min(this.depth, this.deepest - cells));
    while (this.depth > target) this.board.lift(this.order[--this.depth]);
  }

  private readonly wants = new Int32Array(4);
  private run(target: number): boolean {
    const { board, order, cursors, index, wants } = this;
    const { meter, sides, stock } = board;
    const { entries, slotStarts, codeStarts } = index;
    while (this.depth < target && meter.steps < meter.sliceEnd) {
      const cell = order[this.depth];
      for (let d = 0; d < 4; d++) wants[d] = board.wanted(cell, d);
      let direction = 0;
      while (wants[direction] === ANY || wants[(direction + 1) & 3] === ANY) direction++;
      const first = wants[direction],
        second = wants[(direction + 1) & 3],
        third = wants[(direction + 2) & 3],
        fourth = wants[(direction + 3) & 3];
      const slot = index.slotOf(first, second);
      const end = codeStarts[first] === codeStarts[first + 1] ? 0 : slotStarts[slot + 1];
      let entry = cursors[this.depth];
      if (entry < 0) entry = slotStarts[slot];
      else {
        this.expose(entries[entry++], third, fourth, 1);
      }
      const start = entry;
      for (; entry < end; entry++) {
        const side = entries[entry];
        if (stock[side >> 2] === 0 || sides[turned(side, 1)] !== second) continue;
        if (!meets(sides[turned(side, 2)], third) || !meets(sides[turned(side, 3)], fourth)) continue;
        if (this.expose(side, third, fourth, -1)) break;
        this.expose(side, third, fourth, 1);
      }
      meter.steps += 1 + ((entry - start) >> 2);
      if (entry < end) {
        board.place(cell, turned(entries[entry], -direction));
        cursors[this.depth++] = entry;
        cursors[this.depth] = -1;
        if (this.depth > this.deepest) {
          this.deepest = this.depth;
          this.lastGain = meter.steps;
        }
      } else if (this.depth === this.floor) return false;
      else board.lift(order[--this.depth]);
    }
    return true;
  }

  private expose(side: number, third: number, fourth: number, change: number): boolean {
    let ok = true;
    if (third === ANY) ok = this.count(turned(side, 2), change);
    if (fourth === ANY) ok = this.count(turned(side, 3), change) && ok;
    return ok || !T.slack;
  }

  private count(side: number, change: number): boolean {
    const key = this.keyOf(side);
    const mateKey = 2 * mateOf(key >> 1, this.board.firstPaired) + (key & 1);
    this.spare[key] += change;
    this.spare[mateKey] += change;
    return this.spare[key] >= 0;
  }
}
