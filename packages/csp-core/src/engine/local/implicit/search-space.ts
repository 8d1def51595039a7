import type { Work } from "@puzzled/runtime";
import { domainSize, inDomain, lowerBound, valueAt } from "../../model/domain.js";
import { type Model, UNSET } from "../../model/types.js";
import { type ConflictCounter, countsConflicts } from "../invariants/invariant.js";
import type { SearchState } from "../invariants/search-state.js";
import type { Graph } from "../network/graph.js";
import type { Move } from "../network/move.js";
import { clamp } from "../numbers.js";
import type { Discovery } from "./discover.js";
import type { Construction, ImplicitConstraint } from "./implicit-constraint.js";

/** How many values a variable outside any implicit constraint tries in search of a first one without a conflict. */
const GREEDY_TRIES = 64;

/** The assignments that keep every domain and every implicit constraint, and the moves between them. */
export class SearchSpace {
  /** The free variables that are not fixed and that something depends on. */
  readonly movable: Int32Array;
  readonly implicits: readonly ImplicitConstraint[];
  private readonly owners: Int32Array;

  constructor(
    readonly model: Model,
    private readonly state: SearchState,
    private readonly graph: Graph,
    { implicits, owners }: Discovery,
  ) {
    this.implicits = implicits;
    this.owners = owners;
    const movable = new Int32Array(model.variableCount);
    let count = 0;
    for (let variable = 0; variable < model.variableCount; variable++)
      if (this.canMove(variable)) movable[count++] = variable;
    this.movable = movable.subarray(0, count);
  }

  canMove(slot: number): boolean {
    const { model, graph } = this;
    if (slot < 0 || slot >= model.variableCount || model.min[slot] === model.max[slot]) return false;
    return this.owners[slot] >= 0 || graph.starts[slot] < graph.starts[slot + 1];
  }

  implicitOf(variable: number): ImplicitConstraint | undefined {
    return this.owners[variable] < 0 ? undefined : this.implicits[this.owners[variable]];
  }

  anyVariable(): number {
    return this.movable[this.state.random.below(this.movable.length)];
  }

  /** A value of a movable variable's domain, other than the one it has. */
  otherValue(variable: number): number {
    const { model, state } = this;
    const value = valueAt(model, variable, state.random.below(domainSize(model, variable) - 1));
    return value === state.values[variable] ? model.max[variable] : value;
  }

  /** Rounds a value into the domain, away from the variable's present value. From 1 in {1, 3, 9}, 4 becomes 9. */
  snap(variable: number, value: number): number {
    const { model } = this;
    const within = clamp(value, model.min[variable], model.max[variable]);
    if (model.setIndex[variable] < 0) return within;
    const set = model.sets[model.setIndex[variable]];
    const rank = lowerBound(set, within);
    return set[rank] > within && within < this.state.values[variable] ? set[rank - 1] : set[rank];
  }

  /**
   * Sets `move` to one that gives a movable variable a value from its domain. Returns false if there is none to make.
   */
  assign(variable: number, value: number, move: Move): boolean {
    move.clear();
    this.state.meter.steps++;
    if (value === this.state.values[variable]) return false;
    const owner = this.owners[variable];
    if (owner >= 0) return this.implicits[owner].assign(variable, value, move);
    move.add(variable, value);
    return true;
  }

  /**
   * Whether two slots are movable variables that can take each other's values without harm to an implicit constraint.
   */
  canSwap(a: number, b: number): boolean {
    if (!this.canMove(a) || !this.canMove(b) || this.owners[a] !== this.owners[b]) return false;
    const { values } = this.state;
    return (
      this.implicitOf(a)?.allowsSwaps !== false &&
      inDomain(this.model, a, values[b]) &&
      inDomain(this.model, b, values[a])
    );
  }

  /** Whether some movable variable belongs to no implicit constraint. */
  get hasLooseVariables(): boolean {
    return this.movable.some((variable) => this.owners[variable] < 0);
  }

  /** Call just before a move is committed. */
  willMake(move: Move): void {
    for (let at = 0; at < move.size; at++) {
      const variable = move.variables[at];
      this.implicitOf(variable)?.moved(variable, this.state.values[variable], move.values[at]);
    }
  }

  /**
   * Builds a new assignment from the start where it can, and otherwise from values with few conflicts. The network must
   * be initialised afterwards. A `sparse` one tries the value nearest 0 first, as suits flags and amounts of which a
   * solution uses few.
   */
  *construct(start: Int32Array | undefined, sparse: boolean): Work {
    const { model, state, owners } = this;
    const construction = new GreedyConstruction(model, this.graph, start);
    const setLoose = (stepsPerItem: number, choose: (variable: number) => number): Work =>
      this.state.meter.inRanges(
        model.variableCount,
        (from, to) => {
          for (let variable = from; variable < to; variable++) {
            const value = owners[variable] < 0 ? choose(variable) : UNSET;
            if (value === UNSET) continue;
            state.values[variable] = value;
            construction.place(variable, value);
          }
        },
        stepsPerItem,
      );
    const settled = (variable: number): number =>
      state.isFixed(variable) ? model.min[variable] : construction.given(variable);
    yield* setLoose(2, settled);
    for (const implicit of this.implicits) yield* implicit.construct(construction);
    if (!this.hasLooseVariables) return;
    yield* setLoose(32, (variable) =>
      settled(variable) === UNSET && this.canMove(variable)
        ? this.leastConflicting(variable, construction, sparse)
        : UNSET,
    );
  }

  private leastConflicting(variable: number, construction: Construction, sparse: boolean): number {
    const { model, state } = this;
    if (sparse && construction.conflictsOf(variable, this.snap(variable, 0)) === 0) return this.snap(variable, 0);
    const size = domainSize(model, variable);
    const turn = state.random.below(size);
    let best = UNSET;
    let fewest = Infinity;
    for (let tries = 0; tries < Math.min(size, GREEDY_TRIES) && fewest > 0; tries++) {
      const value = valueAt(model, variable, size > GREEDY_TRIES ? state.random.below(size) : (turn + tries) % size);
      const conflictsOf = construction.conflictsOf(variable, value);
      if (conflictsOf >= fewest) continue;
      fewest = conflictsOf;
      best = value;
    }
    return best;
  }
}

/** Asks the constraints that can count conflicts among a part of their inputs. */
class GreedyConstruction implements Construction {
  private readonly counters: readonly (ConflictCounter | undefined)[];

  constructor(
    private readonly model: Model,
    private readonly graph: Graph,
    private readonly start: Int32Array | undefined,
  ) {
    this.counters = graph.invariants.map((invariant, index) =>
      graph.isConstraint[index] === 1 && countsConflicts(invariant) ? invariant : undefined,
    );
    for (const counter of this.counters) counter?.clear();
  }

  given(variable: number): number {
    return this.start !== undefined && inDomain(this.model, variable, this.start[variable])
      ? this.start[variable]
      : UNSET;
  }

  conflictsOf(variable: number, value: number): number {
    const { starts, readers } = this.graph;
    let conflictsOf = 0;
    for (let edge = 2 * starts[variable]; edge < 2 * starts[variable + 1]; edge += 2) {
      conflictsOf += this.counters[readers[edge]]?.conflictsOf(readers[edge + 1], value) ?? 0;
    }
    return conflictsOf;
  }

  place(variable: number, value: number): void {
    const { starts, readers } = this.graph;
    for (let edge = 2 * starts[variable]; edge < 2 * starts[variable + 1]; edge += 2) {
      this.counters[readers[edge]]?.place(readers[edge + 1], value);
    }
  }
}
