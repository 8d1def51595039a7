import type { Task } from "../task.js";

/**
 * Keeps an integer function of some slots, its *reading*, up to date. For a constraint the reading is 0 when it holds,
 * and otherwise says how far off it is. A gauge never picks a move.
 */
export interface Gauge {
  /** The slots it reads, by position. A slot may repeat. */
  readonly inputs: Int32Array;

  /** Works the reading out from the board alone. A gauge that may take long does so as a task. */
  recount(): number | Task<number>;

  /**
   * The reading after the changes listed from `first`, which the board's values already show. The gauge stays as it
   * was, though it may remember its working for `commit`.
   */
  price(first: number): number;

  /** Takes the changes that were priced last. The board shows them. */
  commit(first: number): void;

  /**
   * Names an input whose change could bring the reading nearer to `wanted`, and if it can, the value that input needs.
   */
  advise(wanted: number, advice: Advice): void;

  /** How far one small change of an input moves the reading, if that is not about 1. Weights start at its inverse. */
  readonly unit?: number;
}

export class Advice {
  slot = 0;
  /** NaN when the gauge cannot say. */
  value = Number.NaN;

  give(slot: number, value = Number.NaN): void {
    this.slot = slot;
    this.value = value;
  }
}

/** A gauge of clashes between inputs, which can also count them while a first assignment is laid out piece by piece. */
export interface ClashGauge extends Gauge {
  /** Forgets every input. Only `clashes` and `place` may follow, until the next `recount`. */
  clear(): void;
  /** How many of the placed inputs this one would clash with. */
  clashes(position: number, value: number): number;
  place(position: number, value: number): void;
}

export function countsClashes(gauge: Gauge): gauge is ClashGauge {
  return "clashes" in gauge;
}
