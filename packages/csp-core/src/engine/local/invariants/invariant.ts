import type { Work } from "@puzzled/runtime";
/**
 * Keeps an integer function of some slots, its *result*, up to date incrementally. A constraint's result is its
 * *violation*: 0 when it holds, and otherwise how far it is from holding. An invariant never picks a move.
 */
export interface Invariant {
  /** The slots it reads, by position. A slot may repeat. */
  readonly inputs: Int32Array;

  /** Works the result out from the state alone. An invariant that may take long returns resumable work. */
  initialize(): number | Work<number>;

  /**
   * The result after the changes listed from `first`, which the state's values already show. The invariant stays as it
   * was, though it may remember its working for `commit`.
   */
  evaluate(first: number): number;

  /** Takes the changes that were evaluated last. The state shows them. */
  commit(first: number): void;

  /**
   * Names an input whose change could bring the result nearer to `wanted`, and if it can, the value that input needs.
   */
  suggestRepair(wanted: number, hint: RepairHint): void;

  /** How far one small change of an input moves the result, if that is not about 1. Weights start at its inverse. */
  readonly unit?: number;
}

export class RepairHint {
  slot = 0;
  /** NaN when the invariant cannot say. */
  value = Number.NaN;

  set(slot: number, value = Number.NaN): void {
    this.slot = slot;
    this.value = value;
  }
}

/**
 * An invariant of conflicts between inputs, which can also count them while a first assignment is built variable by
 * variable.
 */
export interface ConflictCounter extends Invariant {
  /** Forgets every input. Only `conflictsOf` and `place` may follow, until the next `initialize`. */
  clear(): void;
  /** How many of the placed inputs this one would conflict with. */
  conflictsOf(position: number, value: number): number;
  place(position: number, value: number): void;
}

export function countsConflicts(invariant: Invariant): invariant is ConflictCounter {
  return "conflictsOf" in invariant;
}
