import type { ConflictListener } from "../kernel/conflict-analysis.js";
import type { Engine } from "../kernel/engine.js";
import type { Literal } from "../kernel/literal.js";
import type { Store } from "../kernel/store.js";
import { Heap } from "./heap.js";

const LITERAL_DECAY = 0.95;
const WEIGHT_DECAY = 0.995;
const RESCALE_AT = 1e100;
const MAX_ATOMS = 1 << 20;

/** How much each variable, and each of its bounds, has taken part in recent conflicts. */
export class Activity implements ConflictListener {
  /** By variable. This is the weight of dom/wdeg. A value literal's share goes to the variable that it encodes. */
  readonly weights: Float64Array;
  private weightStep = 1;

  /** An *atom* is a literal on an even view that has been in a conflict, with either sign. They are ranked as in VSIDS. */
  private readonly heap = new Heap();
  private readonly atoms: Literal[] = [];
  private atomStep = 1;
  /** For a variable with two values, its atom plus 1. For a wider one, minus its place in `atomsByValue`, less 1. */
  private readonly slots: Int32Array;
  private readonly atomsByValue: Map<number, number>[] = [];
  /** Atoms taken off the heap because they were decided, each followed by the level at that time. */
  private readonly parked: number[] = [];
  private readonly store: Store;
  private readonly owner: Int32Array;

  constructor(engine: Engine) {
    this.store = engine.store;
    this.owner = engine.encoding.owner;
    this.weights = this.store.memory.doubles(this.store.viewCount / 2).fill(1);
    this.slots = this.store.memory.integers(this.store.viewCount / 2);
  }

  bump(view: number, value: number): void {
    this.bumpVariable(view);
    const atom = this.atomOf(view & ~1, view & 1 ? 1 - value : value);
    if (atom >= 0) this.heap.raise(atom, this.atomStep);
  }

  /** Raises a variable's weight, and no atom's activity. */
  bumpVariable(view: number): void {
    this.weights[(this.owner[view >> 1] || view) >> 1] += this.weightStep;
  }

  /** Makes all conflicts so far count for a little less. */
  decay(): void {
    this.atomStep /= LITERAL_DECAY;
    this.weightStep /= WEIGHT_DECAY;
    if (this.atomStep > RESCALE_AT) {
      this.heap.scale(1 / this.atomStep);
      this.atomStep = 1;
    }
    if (this.weightStep > RESCALE_AT) {
      for (let i = 0; i < this.weights.length; i++)
        this.weights[i] = Math.max(this.weights[i] / this.weightStep, 1 / RESCALE_AT);
      this.weightStep = 1;
    }
  }

  /** The most active atom that is neither true nor false. */
  mostActive(): Literal | undefined {
    const { heap, store } = this;
    for (; !heap.empty; heap.removeTop()) {
      const atom = this.atoms[heap.top];
      if (!store.isTrue(atom) && !store.isFalse(atom)) return atom;
      if (store.level > 0) this.parked.push(heap.top, store.level);
      store.work += 16;
    }
    return undefined;
  }

  /** Must be called after every backtrack, to put back the atoms that are open again. */
  backtracked(level: number): void {
    const parked = this.parked;
    while (parked.length > 0 && parked[parked.length - 1] > level) {
      parked.pop();
      this.heap.insert(parked.pop() ?? 0);
    }
  }

  /** Forgets the atoms, and keeps the variables' weights. */
  forgetAtoms(): void {
    for (const { view } of this.atoms) this.slots[view >> 1] = 0;
    this.atoms.length = this.atomsByValue.length = this.parked.length = 0;
    this.atomStep = 1;
    this.heap.clear();
  }

  private atomOf(view: number, value: number): number {
    const { slots, store } = this;
    const slot = slots[view >> 1];
    if (slot > 0) return slot - 1;
    if (slot < 0) {
      const known = this.atomsByValue[-1 - slot].get(value);
      if (known !== undefined) return known;
    }
    if (this.atoms.length >= MAX_ATOMS) return -1;
    const atom = this.heap.newId();
    this.atoms.push({ view, value });
    this.heap.insert(atom);
    if (slot < 0) this.atomsByValue[-1 - slot].set(value, atom);
    else if (store.root[view] + store.root[view + 1] === -1) slots[view >> 1] = atom + 1;
    else slots[view >> 1] = -this.atomsByValue.push(new Map([[value, atom]]));
    return atom;
  }
}
