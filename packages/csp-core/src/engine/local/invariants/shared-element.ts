import { suggestSelection } from "./element.js";
import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * A list that many `SharedElement`s select from. It alone reads the entries, and passes a change on to just the
 * elements that select the changed one. So n elements over n entries take O(n) memory, and a change costs O(1) on
 * average. Its result is always 0, in a slot that the elements read so that they are evaluated after it.
 */
export class ElementList implements Invariant {
  /** For each entry, the elements that select it. */
  readonly watchers: Set<SharedElement>[];

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
  ) {
    state.reserve(200 * inputs.length);
    this.watchers = Array.from(inputs, () => new Set());
  }

  initialize(): number {
    return 0;
  }

  evaluate(first: number): number {
    const { changes, woken } = this.state;
    for (let at = first; at >= 0; at = changes.next[at])
      for (const watcher of this.watchers[changes.position[at]]) woken.push(watcher);
    return 0;
  }

  commit(): void {}

  suggestRepair(_wanted: number, hint: RepairHint): void {
    hint.set(this.inputs[this.state.random.below(this.inputs.length)]);
  }
}

/**
 * The entry of a list that an index selects. The inputs are the index, which never leaves `first..`, and the list's
 * slot.
 */
export class SharedElement implements Invariant {
  private watched = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly first: number,
    private readonly list: ElementList,
  ) {}

  initialize(): number {
    this.list.watchers[this.watched].delete(this);
    this.watched = this.position();
    this.list.watchers[this.watched].add(this);
    return this.evaluate();
  }

  evaluate(): number {
    return this.state.values[this.list.inputs[this.position()]];
  }

  commit(): void {
    if (this.position() !== this.watched) this.initialize();
  }

  suggestRepair(wanted: number, hint: RepairHint): void {
    suggestSelection(this.state, this.inputs[0], this.first, this.list.inputs, wanted, hint);
  }

  private position(): number {
    return this.state.values[this.inputs[0]] - this.first;
  }
}
