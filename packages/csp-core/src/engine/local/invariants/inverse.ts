import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * The inputs are two lists of one length, end to end. The violation is how many of the first are not pointed back at by
 * their target.
 */
export class Inverse implements Invariant {
  private readonly half: number;
  /** The position that each input points at, as last committed, or -1. */
  private readonly targets: Int32Array;
  private unmatched = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    readonly first: number,
    readonly inverseFirst: number,
  ) {
    this.half = inputs.length / 2;
    this.targets = new Int32Array(inputs.length);
  }

  initialize(): number {
    this.targets.fill(-1);
    this.unmatched = this.half;
    this.inputs.forEach((slot, position) => {
      this.unmatched += this.point(position, this.state.values[slot]);
    });
    return this.unmatched;
  }

  evaluate(first: number): number {
    const { position, from, to, next } = this.state.changes;
    let unmatched = this.unmatched;
    for (let at = first; at >= 0; at = next[at]) unmatched += this.point(position[at], to[at]);
    for (let at = first; at >= 0; at = next[at]) this.point(position[at], from[at]);
    return unmatched;
  }

  commit(first: number): void {
    const { position, to, next } = this.state.changes;
    for (let at = first; at >= 0; at = next[at]) this.unmatched += this.point(position[at], to[at]);
  }

  /** Asks the target of an unmatched input to point back at it, or that input to move. */
  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs, half } = this;
    let position = state.random.below(inputs.length);
    let tries = 0;
    while (++tries < inputs.length && this.matches(position) === 1) position = (position + 1) % inputs.length;
    state.meter.steps += tries >> 2;
    const target = this.targets[position];
    if (target < 0 || state.random.below(4) === 0) hint.set(inputs[position]);
    else hint.set(inputs[target], position < half ? position + this.inverseFirst : position - half + this.first);
  }

  private matches(position: number): number {
    const target = this.targets[position];
    return target >= 0 && this.targets[target] === position ? 1 : 0;
  }

  /** Sets an input, and returns the change in the result. */
  private point(position: number, value: number): number {
    const { half } = this;
    const before = this.matches(position);
    const index = value - (position < half ? this.first : this.inverseFirst);
    this.targets[position] = index < 0 || index >= half ? -1 : position < half ? half + index : index;
    return before - this.matches(position);
  }
}
