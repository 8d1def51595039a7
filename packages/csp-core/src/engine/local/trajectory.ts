import type { Random, Work, WorkMeter } from "@puzzled/runtime";
import type { Model } from "../model/types.js";
import { discoverImplicitConstraints } from "./implicit/discover.js";
import { SearchSpace } from "./implicit/search-space.js";
import type { LocalIncumbent } from "./incumbent.js";
import { SearchState } from "./invariants/search-state.js";
import { lowerModel } from "./lowering/lower-model.js";
import { buildGraph } from "./network/graph.js";
import type { Move } from "./network/move.js";
import { InvariantNetwork } from "./network/network.js";
import { ObjectiveBound } from "./network/objective-bound.js";
import { SparseSet } from "./sparse-set.js";

/** The target cost lies at most this share of the way from the best cost down to the cost's lower bound. */
const MAX_LEAP = 0.04;
/** A sparse start must have this many times less violation than a random one, since it has no variety. */
const SPARSE_ADVANTAGE = 10;

/**
 * The current assignment of a search over any model. It commits moves, records each new best in the incumbent, and
 * keeps the objective bound, a constraint `cost < target`, up to date.
 */
export class Trajectory {
  readonly state: SearchState;
  readonly random: Random;
  /** Whether the target is just below the best cost. Otherwise it is the cost's lower bound. */
  private targetsImprovement = true;
  /** The best cost when the target was last set, and how far below that cost the target was put. */
  private aimedFrom = Infinity;
  private leap = 0;
  /** The best assignment, and the variables that have moved since it was taken. */
  private readonly snapshot: Int32Array;
  private readonly movedSince: SparseSet;
  private allMoved = true;
  private startsSparse = false;

  private constructor(
    readonly network: InvariantNetwork,
    readonly space: SearchSpace,
    readonly objective: ObjectiveBound,
    readonly incumbent: LocalIncumbent,
  ) {
    this.state = network.state;
    this.random = network.state.random;
    this.state.reserve(12 * space.model.variableCount);
    this.snapshot = new Int32Array(space.model.variableCount);
    this.movedSince = new SparseSet(space.model.variableCount);
  }

  /** The search has no assignment until `begin` gives it one. */
  static *over(
    model: Model,
    incumbent: LocalIncumbent,
    random: Random,
    meter: WorkMeter,
    reserve: (bytes: number) => void,
  ): Work<Trajectory> {
    const state = new SearchState(model.min, model.max, random, meter, reserve);
    const { builder, rules, cost } = yield* lowerModel(model, state);
    const objective = new ObjectiveBound(builder, cost);
    const discovery = yield* discoverImplicitConstraints(model, state, rules);
    const evaluated = rules.filter((rule) => !discovery.kept.has(rule));
    const graph = yield* buildGraph(builder, [...evaluated, objective.invariant], objective.slot);
    return new Trajectory(
      new InvariantNetwork(state, graph),
      new SearchSpace(model, state, graph, discovery),
      objective,
      incumbent,
    );
  }

  /** Whether a solution is known that nothing can beat. */
  get isDone(): boolean {
    return this.incumbent.bound <= this.objective.floor;
  }

  /** The violation of the constraints plus that of the objective bound. */
  get totalViolation(): number {
    return this.network.violation + this.network.results[this.network.objective];
  }

  /** Makes the first assignment. Fresh values are random from now on, or sparse if that breaks the constraints far less. */
  *begin(start: Int32Array | undefined): Work {
    yield* this.restart(start);
    const { violation } = this.network;
    if (start !== undefined || violation === 0 || !this.space.hasLooseVariables) return;
    this.startsSparse = true;
    yield* this.restart(undefined);
    this.startsSparse = this.network.violation * SPARSE_ADVANTAGE < violation;
    if (!this.startsSparse) yield* this.restart(undefined);
  }

  /** Jumps to an assignment that agrees with `start` as far as it can, and is fresh elsewhere. */
  *restart(start: Int32Array | undefined): Work {
    yield* this.space.construct(start, this.startsSparse);
    yield* this.network.initialize();
    this.allMoved = true;
    this.review();
  }

  /** Makes the move that was evaluated last, and keeps the result if it is the best so far. */
  make(move: Move): void {
    this.makeTrial(move);
    this.review();
  }

  /** Makes the move that was evaluated last, as a trial that the incumbent does not see. */
  makeTrial(move: Move): void {
    this.space.willMake(move);
    this.network.commit();
    for (let at = 0; at < move.size; at++) this.movedSince.add(move.variables[at]);
  }

  /** From now on, keeps the target just below the best cost so far. */
  targetImprovement(): void {
    this.targetsImprovement = true;
    this.leap = 0;
    this.aimedFrom = this.incumbent.bound;
    this.aim(this.incumbent.bound);
  }

  /** Puts the target at the cost's lower bound, so that the bound's violation rises and falls with the cost. */
  targetLowerBound(): void {
    this.targetsImprovement = false;
    this.aim(this.objective.floor + 1);
  }

  /** Records the assignment if it is a new best, and lowers the target if the best cost has fallen. */
  review(): void {
    const { network, incumbent } = this;
    const conflicts = network.violation;
    incumbent.conflicts = conflicts;
    if (incumbent.wants(conflicts, this.objective.cost))
      incumbent.enter(this.takeSnapshot(), conflicts, this.objective.cost);
    if (this.targetsImprovement && this.aimedFrom !== incumbent.bound) this.aimLower();
  }

  /**
   * Each time the target is met, the next is set about twice as far below, so that a high cost does not fall by ones.
   */
  private aimLower(): void {
    const { bound } = this.incumbent;
    const gain = this.aimedFrom - bound;
    const leap = gain > this.leap ? 2 * this.leap + 1 : this.leap - gain;
    this.leap = Math.min(leap, Math.floor(MAX_LEAP * (bound - this.objective.floor)));
    this.aimedFrom = bound;
    this.aim(bound - this.leap);
  }

  private aim(bound: number): void {
    this.objective.askBelow(bound);
    this.network.setBoundViolation(this.objective.invariant.initialize());
  }

  private takeSnapshot(): Int32Array {
    const { snapshot, movedSince } = this;
    const { values } = this.state;
    if (this.allMoved) snapshot.set(values.subarray(0, snapshot.length));
    for (let at = 0; at < movedSince.size; at++) snapshot[movedSince.members[at]] = values[movedSince.members[at]];
    movedSince.clear();
    this.allMoved = false;
    return snapshot;
  }
}
