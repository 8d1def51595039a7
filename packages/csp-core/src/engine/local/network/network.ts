import type { Work } from "@puzzled/runtime";
import { countsConflicts, type Invariant, RepairHint } from "../invariants/invariant.js";
import type { SearchState } from "../invariants/search-state.js";
import { SparseSet } from "../sparse-set.js";
import type { Graph } from "./graph.js";
import type { Move } from "./move.js";

/** More invariants than this outgrow the processor's cache, and each takes longer to reach. */
const CACHED_INVARIANTS = 4096;

/**
 * A graph of invariants, as in constraint-based local search (Van Hentenryck and Michel, 2005). `evaluate` passes a
 * move's changes up through the invariants, each of which is asked once, and `commit` then makes the move. The last
 * invariant is the objective bound: a constraint like the others, except that breaking it leaves an assignment
 * feasible.
 */
export class InvariantNetwork {
  readonly objective: number;
  readonly results: Float64Array;
  /**
   * What one unit of each constraint's violation counts for in a move's delta. Strategies change these. Other
   * invariants have 0.
   */
  readonly weights: Float64Array;
  /** The constraints whose violation is above zero, the objective bound included. */
  readonly violated: SparseSet;
  /** The sum of the violations of the constraints, the objective bound left out. */
  violation = 0;
  /** How the last move evaluated would change the objective bound's result. */
  objectiveChange = 0;

  /** For each invariant, the start of its list of changes, or -1 if the last move evaluated does not reach it. */
  private readonly changeLists: Int32Array;
  private readonly trialResults: Float64Array;
  /** The invariants that the last move evaluated reaches, in the order in which they were evaluated. */
  private readonly reached: Int32Array;
  private reachedCount = 0;
  /** The invariants still to be evaluated, as a linked list for each level. */
  private readonly waiting: Int32Array;
  private readonly nextWaiting: Int32Array;
  private waitingCount = 0;
  /** The slots that the last move evaluated changes, with the values that they do not hold just now. */
  private readonly written: Int32Array;
  private readonly otherValues: Float64Array;
  private writtenCount = 0;
  private readonly invariantWork: number;
  private indices: Map<Invariant, number> | undefined;
  private readonly hint = new RepairHint();

  constructor(
    readonly state: SearchState,
    readonly graph: Graph,
  ) {
    const count = graph.invariants.length;
    this.objective = count - 1;
    this.invariantWork = count > CACHED_INVARIANTS ? 3 : 1;
    this.results = new Float64Array(count);
    this.weights = new Float64Array(count);
    this.violated = new SparseSet(count);
    this.changeLists = new Int32Array(count).fill(-1);
    this.trialResults = new Float64Array(count);
    this.reached = new Int32Array(count);
    this.waiting = new Int32Array(count).fill(-1);
    this.nextWaiting = new Int32Array(count);
    this.written = new Int32Array(state.size);
    this.otherValues = new Float64Array(state.size);
    this.resetWeights();
  }

  get feasible(): boolean {
    return this.violated.size === (this.results[this.objective] === 0 ? 0 : 1);
  }

  /** The weight at which one small change to a constraint's inputs counts for about 1. */
  baseWeight(invariant: number): number {
    return this.graph.isConstraint[invariant] / (this.graph.invariants[invariant].unit ?? 1);
  }

  /** About how many different variables the hints of a violated constraint may name. */
  suspectCount(rule: number): number {
    const invariant = this.graph.invariants[rule];
    return countsConflicts(invariant) ? 2 * this.results[rule] : invariant.inputs.length;
  }

  resetWeights(): void {
    for (let invariant = 0; invariant < this.weights.length; invariant++)
      this.weights[invariant] = this.baseWeight(invariant);
    this.state.meter.steps += this.weights.length;
  }

  /** Computes every invariant afresh from the free variables. */
  *initialize(): Work {
    const { invariants, outputs } = this.graph;
    this.violated.clear();
    this.results.fill(0);
    this.violation = 0;
    for (let invariant = 0; invariant < invariants.length; invariant++) {
      const outcome = invariants[invariant].initialize();
      const result = typeof outcome === "number" ? outcome : yield* outcome;
      if (outputs[invariant] >= 0) this.state.values[outputs[invariant]] = result;
      this.setResult(invariant, result);
      if (this.state.meter.spend(2 + invariants[invariant].inputs.length)) yield;
    }
  }

  /** A move's delta: the weighted change in violation that it would bring. Nothing changes. */
  evaluate(move: Move): number {
    const { state, changeLists, results, reached, waiting } = this;
    const { invariants, outputs } = this.graph;
    for (let at = 0; at < this.reachedCount; at++) changeLists[reached[at]] = -1;
    state.changes.size = 0;
    this.writtenCount = 0;
    for (let at = 0; at < move.size; at++) this.write(move.variables[at], move.values[at]);

    let delta = 0;
    let count = 0;
    let level = 0;
    while (count < this.waitingCount) {
      while (waiting[level] < 0) level++;
      const invariant = waiting[level];
      waiting[level] = this.nextWaiting[invariant];
      reached[count++] = invariant;
      const result = invariants[invariant].evaluate(changeLists[invariant]);
      this.trialResults[invariant] = result;
      if (result === results[invariant]) {
        if (state.woken.length > 0) this.enqueueWoken();
        continue;
      }
      delta += this.weights[invariant] * (result - results[invariant]);
      if (outputs[invariant] >= 0) this.write(outputs[invariant], result);
    }
    this.reachedCount = count;
    this.waitingCount = 0;
    this.objectiveChange =
      changeLists[this.objective] < 0 ? 0 : this.trialResults[this.objective] - results[this.objective];
    this.exchangeValues();
    state.meter.steps += 2 + count * this.invariantWork + state.changes.size + (level >> 4);
    return delta;
  }

  /** Makes the move that was evaluated last. */
  commit(): void {
    this.exchangeValues();
    for (let at = 0; at < this.reachedCount; at++) {
      const invariant = this.reached[at];
      this.graph.invariants[invariant].commit(this.changeLists[invariant]);
      this.setResult(invariant, this.trialResults[invariant]);
    }
    // Violations too large to add exactly would otherwise leave a remainder for ever.
    this.violation = this.feasible ? 0 : Math.max(1, this.violation);
    this.state.meter.steps += 2 + 2 * this.reachedCount;
  }

  /** One of the constraints that the last move evaluated would make worse, at random, or -1. */
  worsenedConstraint(): number {
    let chosen = -1;
    let seen = 0;
    for (let at = 0; at < this.reachedCount; at++) {
      const invariant = this.reached[at];
      if (this.graph.isConstraint[invariant] === 0 || this.trialResults[invariant] <= this.results[invariant]) continue;
      if (this.state.random.below(++seen) === 0) chosen = invariant;
    }
    return chosen;
  }

  /** Takes in a change to the objective bound's limit. */
  setBoundViolation(result: number): void {
    this.setResult(this.objective, result);
  }

  /**
   * Follows repair hints from a violated constraint down to a slot that no invariant fills. The result is valid until
   * the next call.
   */
  findRepair(rule: number): RepairHint {
    const { hint, state, graph } = this;
    hint.set(-1, 0);
    let isGuess = false;
    for (let invariant = rule; invariant >= 0; invariant = graph.sources[hint.slot]) {
      const { inputs } = graph.invariants[invariant];
      if (inputs.length === 0) break;
      const wanted = Number.isNaN(hint.value) ? this.otherValue(hint.slot) : hint.value;
      graph.invariants[invariant].suggestRepair(wanted, hint);
      isGuess ||= Number.isNaN(hint.value);
      state.meter.steps++;
    }
    if (isGuess) hint.value = Number.NaN;
    return hint;
  }

  private otherValue(slot: number): number {
    const { low, high, values, random } = this.state;
    const value = low[slot] + Math.floor(random.fraction() * (high[slot] - low[slot]));
    return value < values[slot] ? value : value + 1;
  }

  private enqueueWoken(): void {
    const { woken, changes } = this.state;
    const { invariants, levels } = this.graph;
    this.indices ??= new Map(invariants.map((invariant, index) => [invariant, index]));
    for (const sleeper of woken) {
      const invariant = this.indices.get(sleeper) ?? 0;
      if (this.changeLists[invariant] >= 0) continue;
      this.changeLists[invariant] = changes.prepend(0, 0, 0, -1);
      this.nextWaiting[invariant] = this.waiting[levels[invariant]];
      this.waiting[levels[invariant]] = invariant;
      this.waitingCount++;
    }
    woken.length = 0;
  }

  private write(slot: number, value: number): void {
    const { state, changeLists, waiting } = this;
    const { starts, readers, levels } = this.graph;
    const from = state.values[slot];
    if (from === value) return;
    state.values[slot] = value;
    this.written[this.writtenCount] = slot;
    this.otherValues[this.writtenCount++] = from;
    for (let edge = 2 * starts[slot], end = 2 * starts[slot + 1]; edge < end; edge += 2) {
      const invariant = readers[edge];
      const list = changeLists[invariant];
      changeLists[invariant] = state.changes.prepend(readers[edge + 1], from, value, list);
      if (list >= 0) continue;
      this.nextWaiting[invariant] = waiting[levels[invariant]];
      waiting[levels[invariant]] = invariant;
      this.waitingCount++;
    }
  }

  /** Switches the state between its values before and after the last move evaluated. */
  private exchangeValues(): void {
    const { written, otherValues } = this;
    const { values } = this.state;
    for (let at = 0; at < this.writtenCount; at++) {
      const held = values[written[at]];
      values[written[at]] = otherValues[at];
      otherValues[at] = held;
    }
  }

  private setResult(invariant: number, result: number): void {
    const before = this.results[invariant];
    this.results[invariant] = result;
    if (this.graph.isConstraint[invariant] === 0 || result === before) return;
    if (invariant !== this.objective) this.violation += result - before;
    if (result === 0) this.violated.delete(invariant);
    else this.violated.add(invariant);
  }
}
