import type { Work } from "@puzzled/runtime";
import type { Automaton } from "../../model/constraints/regular.js";
import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * The fewest inputs that must change for an automaton to accept them (van Hoeve, Pesant and Rousseau, "On global
 * warming", 2006). It keeps the distances from both ends of the unrolled automaton, so a move is evaluated by working
 * only from the first changed position to the last.
 */
export class Regular implements Invariant {
  /** At `position × stateCount + state`: the fewest changes before that position that lead to the state. */
  private readonly forward: Int32Array;
  /** At the same index: the fewest changes from that position on that lead from the state to acceptance. */
  private readonly backward: Int32Array;
  /** Two rows of distances for `evaluate`. */
  private readonly scratch: Int32Array;
  /** The distance of a state that cannot be reached, which is more than changing every input. */
  private readonly unreachable: number;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly automaton: Automaton,
  ) {
    const { stateCount, start, accepting } = automaton;
    const size = (inputs.length + 1) * stateCount;
    state.reserve(8 * size);
    this.unreachable = inputs.length + 1;
    this.forward = new Int32Array(size).fill(this.unreachable);
    this.backward = new Int32Array(size).fill(this.unreachable);
    this.scratch = new Int32Array(2 * stateCount);
    this.forward[start] = 0;
    for (const accepted of accepting) this.backward[inputs.length * stateCount + accepted] = 0;
  }

  *initialize(): Work<number> {
    const { length } = this.inputs;
    for (let position = 0; position < length; position++) {
      this.extendForward(position);
      this.extendBackward(length - 1 - position);
      if (this.state.meter.sliceIsOver()) yield;
    }
    return this.backward[this.automaton.start];
  }

  evaluate(first: number): number {
    const { scratch, backward } = this;
    const { stateCount } = this.automaton;
    const low = this.extremePosition(first, Math.min);
    const high = this.extremePosition(first, Math.max);
    this.relax(low, this.forward, low * stateCount, 0, scratch, 0);
    let row = 0;
    for (let position = low + 1; position <= high; position++, row = stateCount - row)
      this.relax(position, scratch, row, 0, scratch, stateCount - row);
    let least = this.unreachable;
    for (let each = 0; each < stateCount; each++)
      least = Math.min(least, scratch[row + each] + backward[(high + 1) * stateCount + each]);
    return least;
  }

  commit(first: number): void {
    for (let position = this.extremePosition(first, Math.min); position < this.inputs.length; position++)
      this.extendForward(position);
    for (let position = this.extremePosition(first, Math.max); position >= 0; position--) this.extendBackward(position);
  }

  /** Names one of the changes that lead to a nearest accepted sequence. */
  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs, forward, backward } = this;
    const { stateCount, transitions, start } = this.automaton;
    const offset = state.random.below(inputs.length);
    hint.set(inputs[offset]);
    for (let tries = 0, found = 0; tries < inputs.length && found === 0; tries++) {
      const position = (offset + tries) % inputs.length;
      const slot = inputs[position];
      state.meter.steps += transitions.length >> 3;
      for (let at = 0; at < transitions.length && !state.isFixed(slot); at += 3) {
        const before = forward[position * stateCount + transitions[at]];
        const after = backward[(position + 1) * stateCount + transitions[at + 2]];
        if (transitions[at + 1] === state.values[slot] || before + 1 + after !== backward[start]) continue;
        if (state.random.below(++found) === 0) hint.set(slot, transitions[at + 1]);
      }
    }
  }

  private extremePosition(first: number, choose: (a: number, b: number) => number): number {
    const { position, next } = this.state.changes;
    let extreme = position[first];
    for (let at = next[first]; at >= 0; at = next[at]) extreme = choose(extreme, position[at]);
    return extreme;
  }

  private extendForward(position: number): void {
    const { stateCount } = this.automaton;
    this.relax(position, this.forward, position * stateCount, 0, this.forward, (position + 1) * stateCount);
  }

  private extendBackward(position: number): void {
    const { stateCount } = this.automaton;
    this.relax(position, this.backward, (position + 1) * stateCount, 2, this.backward, position * stateCount);
  }

  /**
   * Fills a row of distances from the row on the other side of an input. `sourceColumn` is the column of the
   * transitions that holds the source row's states: 0 going forward, and 2 going backward.
   */
  private relax(
    position: number,
    source: Int32Array,
    sourceRow: number,
    sourceColumn: 0 | 2,
    target: Int32Array,
    targetRow: number,
  ): void {
    const { stateCount, transitions } = this.automaton;
    const value = this.state.values[this.inputs[position]];
    for (let each = 0; each < stateCount; each++) target[targetRow + each] = this.unreachable;
    for (let at = 0; at < transitions.length; at += 3) {
      const distance = source[sourceRow + transitions[at + sourceColumn]] + (transitions[at + 1] === value ? 0 : 1);
      const cell = targetRow + transitions[at + 2 - sourceColumn];
      if (distance < target[cell]) target[cell] = distance;
    }
    this.state.meter.steps += 1 + (transitions.length >> 4);
  }
}
