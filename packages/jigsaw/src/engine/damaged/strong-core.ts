import type { Work, WorkMeter } from "@puzzled/runtime";
import { IntStack } from "../search/int-stack.js";
import { EMPTY, type Patch } from "./patch.js";

const UNDECIDED = 0;
const QUEUED = 1;
const REJECTED = 2;
const IN_CORE = 3;
const MAX_ROOTS = 6;
const CELLS_PER_SLICE = 1 << 13;

/**
 * Finds the part of a patch that no light cut divides. A group of pieces can be right among themselves and still hang
 * in a wrong place by two chance seams, which no test of single pieces would show. So the seams are taken as a network
 * with their weights as capacities. A piece joins the core if enough can flow from it to the core, which by the
 * max-flow min-cut theorem means that every cut between the two is at least that heavy.
 */
export class StrongCore {
  private readonly states: Uint8Array;
  private readonly queue = new IntStack();
  private readonly postponed = new IntStack();
  /** For the flow at hand, what passes through each seam, keyed by 4 × cell + direction. */
  private readonly flows = new Map<number, number>();
  /** For the search at hand, the direction from which each cell was reached. */
  private readonly cameFrom = new Map<number, number>();

  constructor(
    private readonly patch: Patch,
    private readonly meter: WorkMeter,
  ) {
    this.states = patch.memory.states;
  }

  /** The filled cells outside the largest core that is found whose cuts all weigh `needed` or more. */
  *cellsOutside(needed: number): Work<Int32Array> {
    const { patch, states } = this;
    const cells = patch.filledCells();
    const earlierCores = new Set<number>();
    let fewest: Int32Array | undefined;
    for (let attempt = 0; attempt < MAX_ROOTS && 2 * (fewest ?? cells).length >= cells.length; attempt++) {
      const roots = earlierCores.size > 0 ? cells.filter((cell) => !earlierCores.has(cell)) : cells;
      if (roots.length === 0) break;
      yield* this.growFrom(this.bestRootOf(roots), needed);
      const outside = patch.filledCells({ exceptState: IN_CORE });
      if (2 * outside.length >= cells.length)
        for (const cell of cells) if (states[cell] === IN_CORE) earlierCores.add(cell);
      if (cells.length > states.length / 64) states.fill(UNDECIDED);
      else for (const cell of cells) states[cell] = UNDECIDED;
      if (!fewest || outside.length < fewest.length) fewest = outside;
    }
    return fewest ?? new Int32Array(0);
  }

  /** The best supported of a few cells from the middle of the list. */
  private bestRootOf(cells: Int32Array): number {
    const middle = cells.subarray(cells.length >> 1, (cells.length >> 1) + 64);
    return middle.reduce((best, cell) => (this.patch.supportOf(cell) > this.patch.supportOf(best) ? cell : best));
  }

  private *growFrom(root: number, needed: number): Work {
    const { queue, postponed, meter } = this;
    this.states[root] = IN_CORE;
    // Passes down, up and down again admit nearly all of a sound patch, far sooner than the queue would.
    for (const step of [1, -1, 1]) yield* this.admitRows(step, needed);
    for (const cell of this.patch.filledCells({ exceptState: IN_CORE })) {
      if (this.touchesCore(cell)) this.enqueue(cell);
      if (meter.spend(4)) yield;
    }
    for (;;) {
      while (queue.length > 0) if (this.meter.spend(this.admitDirectly(queue, postponed, needed))) yield;
      if (postponed.length === 0) return;
      const cell = postponed.pop();
      if (this.states[cell] !== UNDECIDED) continue;
      if (this.nearbyFlow(cell) >= needed || (yield* this.hasFlow(cell, needed))) this.admit(cell);
    }
  }

  /** Admits each cell whose own seams to the core are enough, in reading order if `step` is 1, and backwards if −1. */
  private *admitRows(step: number, needed: number): Work {
    const { patch, states } = this;
    const { width, height } = patch.extent;
    for (let row = 0; row < height; row++) {
      const first = step > 0 ? patch.cellAt(0, row) : patch.cellAt(width - 1, height - 1 - row);
      patch.memory.kernel.admitRow(first, width, step, needed, states.byteOffset, IN_CORE);
      if (this.meter.spend(width)) yield;
    }
  }

  private touchesCore(cell: number): boolean {
    return [0, 1, 2, 3].some((direction) => this.states[this.patch.neighbourOf(cell, direction)] === IN_CORE);
  }

  /** Admits queued cells whose own seams to the core are enough, and postpones the others. Returns the steps spent. */
  private admitDirectly(queue: IntStack, postponed: IntStack, needed: number): number {
    const { states } = this;
    let count = 0;
    for (; count < CELLS_PER_SLICE && queue.length > 0; count++) {
      const cell = queue.pop();
      states[cell] = UNDECIDED;
      if (this.directFlow(cell) >= needed) this.admit(cell);
      else postponed.push(cell);
    }
    return 4 * count;
  }

  private directFlow(cell: number): number {
    const { patch, states } = this;
    let flow = 0;
    for (let direction = 0; direction < 4; direction++) {
      if (states[patch.neighbourOf(cell, direction)] === IN_CORE) flow += patch.seamAt(cell, direction);
    }
    return flow;
  }

  /** What can flow to the core over one seam or two, which spares nearly all searches. */
  private nearbyFlow(cell: number): number {
    const { patch, states } = this;
    let flow = 0;
    for (let direction = 0; direction < 4; direction++) {
      const neighbour = patch.neighbourOf(cell, direction);
      const seam = patch.seamAt(cell, direction);
      flow += states[neighbour] === IN_CORE ? seam : Math.max(0, Math.min(seam, this.directFlow(neighbour)));
    }
    return flow;
  }

  private admit(cell: number): void {
    const { patch, states } = this;
    states[cell] = IN_CORE;
    for (let direction = 0; direction < 4; direction++) {
      const neighbour = patch.neighbourOf(cell, direction);
      if (states[neighbour] === UNDECIDED && patch.poses[neighbour] !== EMPTY) this.enqueue(neighbour);
    }
  }

  private enqueue(cell: number): void {
    this.states[cell] = QUEUED;
    this.queue.push(cell);
  }

  /** Edmonds and Karp's algorithm. If the flow falls short, all that the last search reached lies behind a light cut. */
  private *hasFlow(source: number, needed: number): Work<boolean> {
    const { patch, states, flows, cameFrom } = this;
    const spareAt = (cell: number, direction: number): number =>
      Math.max(0, patch.seamAt(cell, direction)) - (flows.get(4 * cell + direction) ?? 0);
    flows.clear();
    for (let total = 0; total < needed; ) {
      let sink = EMPTY;
      cameFrom.clear();
      cameFrom.set(source, 0);
      for (const cell of cameFrom.keys()) {
        for (let direction = 0; direction < 4 && sink === EMPTY; direction++) {
          const neighbour = patch.neighbourOf(cell, direction);
          if (cameFrom.has(neighbour) || spareAt(cell, direction) <= 0) continue;
          cameFrom.set(neighbour, direction ^ 2);
          if (states[neighbour] === IN_CORE) sink = neighbour;
        }
        if (sink !== EMPTY) break;
        if (this.meter.spend(32)) yield;
      }
      if (sink === EMPTY) {
        for (const cell of cameFrom.keys()) states[cell] = REJECTED;
        return false;
      }
      const path: { from: number; to: number; back: number }[] = [];
      for (let to = sink; to !== source; to = path[path.length - 1].from) {
        const back = cameFrom.get(to) ?? 0;
        path.push({ from: patch.neighbourOf(to, back), to, back });
      }
      const amount = path.reduce((least, { from, back }) => Math.min(least, spareAt(from, back ^ 2)), needed);
      for (const { from, to, back } of path) {
        const flow = (flows.get(4 * from + (back ^ 2)) ?? 0) + amount;
        flows.set(4 * from + (back ^ 2), flow).set(4 * to + back, -flow);
      }
      total += amount;
    }
    return true;
  }
}
