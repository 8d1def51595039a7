import type { Random } from "@puzzled/runtime";
import type { Model } from "../model/types.js";
import { Board } from "./gauges/board.js";
import type { Ledger } from "./ledger.js";
import { lowerModel } from "./lowering/lower-model.js";
import { Goal } from "./network/goal.js";
import { buildGraph } from "./network/graph.js";
import type { Move } from "./network/move.js";
import { Network } from "./network/network.js";
import { SparseSet } from "./sparse-set.js";
import { discoverStructures } from "./structures/discover.js";
import { Space } from "./structures/space.js";
import type { Task } from "./task.js";

/** The goal asks for at most this share of the way from the best cost to its lower bound. */
const MAX_LEAP = 0.04;

/** The current assignment of a search over any model. It makes moves, and enters each new best in the ledger. */
export class Walk {
  readonly board: Board;
  readonly random: Random;
  /** Whether the goal asks only to beat the best cost, rather than for the least cost there could be. */
  private chasesBound = true;
  /** The best cost when the goal was last set, and how much further than just below it the goal asks to go. */
  private aimedFrom = Infinity;
  private leap = 0;
  /** The best assignment, and the variables that have moved since it was taken. */
  private readonly snapshot: Int32Array;
  private readonly movedSince: SparseSet;
  private allMoved = true;

  private constructor(
    readonly network: Network,
    readonly space: Space,
    readonly goal: Goal,
    readonly ledger: Ledger,
  ) {
    this.board = network.board;
    this.random = network.board.random;
    this.board.reserve(12 * space.model.variableCount);
    this.snapshot = new Int32Array(space.model.variableCount);
    this.movedSince = new SparseSet(space.model.variableCount);
  }

  /** The walk has no assignment until `restart` gives it one. */
  static *over(model: Model, ledger: Ledger, random: Random, reserve: (bytes: number) => void): Task<Walk> {
    const board = new Board(model.min, model.max, random, reserve);
    const { wiring, rules, cost } = yield* lowerModel(model, board);
    const goal = new Goal(wiring, cost);
    const discovery = yield* discoverStructures(model, board, rules);
    const priced = rules.filter((rule) => !discovery.kept.has(rule));
    const graph = yield* buildGraph(wiring, [...priced, goal.gauge], goal.slot);
    board.work = 0;
    return new Walk(new Network(board, graph), new Space(model, board, graph, discovery), goal, ledger);
  }

  /** Whether a solution is known that nothing can beat. */
  get isDone(): boolean {
    return this.ledger.bound <= this.goal.floor;
  }

  /** The readings of the broken rules and of the goal, added up. */
  get distanceToGoal(): number {
    return this.network.violation + this.network.readings[this.network.goal];
  }

  /** Jumps to an assignment that agrees with `start` as far as it can, and is fresh elsewhere. */
  *restart(start: Int32Array | undefined): Task {
    yield* this.space.layOut(start);
    yield* this.network.recount();
    this.allMoved = true;
    this.review();
  }

  /** Makes the move that was priced last, and keeps the result if it is the best so far. */
  make(move: Move): void {
    this.makeQuietly(move);
    this.review();
  }

  /** Makes the move that was priced last, as a trial that the ledger does not see. */
  makeQuietly(move: Move): void {
    this.space.willMake(move);
    this.network.commit();
    for (let at = 0; at < move.size; at++) this.movedSince.add(move.variables[at]);
  }

  /** Sets the goal to beating the best cost so far, from now on. */
  chaseBound(): void {
    this.chasesBound = true;
    this.leap = 0;
    this.aimedFrom = this.ledger.bound;
    this.aim(this.ledger.bound);
  }

  /** Sets the goal so low that its reading rises and falls with the cost. */
  chaseFloor(): void {
    this.chasesBound = false;
    this.aim(this.goal.floor + 1);
  }

  /** Brings the ledger and the goal up to date with each other. */
  review(): void {
    const { network, ledger } = this;
    const conflicts = network.violation;
    ledger.conflicts = conflicts;
    if (ledger.wants(conflicts, this.goal.cost)) ledger.enter(this.takeSnapshot(), conflicts, this.goal.cost);
    if (this.chasesBound && this.aimedFrom !== ledger.bound) this.aimLower();
  }

  /**
   * Each time the goal is met it asks for a greater gain, so that a cost far from its best need not creep down by ones.
   */
  private aimLower(): void {
    const { bound } = this.ledger;
    const gain = this.aimedFrom - bound;
    const leap = gain > this.leap ? 2 * this.leap + 1 : this.leap - gain;
    this.leap = Math.min(leap, Math.floor(MAX_LEAP * (bound - this.goal.floor)));
    this.aimedFrom = bound;
    this.aim(bound - this.leap);
  }

  private aim(bound: number): void {
    this.goal.askBelow(bound);
    this.network.recountGoal(this.goal.gauge.recount());
  }

  private takeSnapshot(): Int32Array {
    const { snapshot, movedSince } = this;
    const { values } = this.board;
    if (this.allMoved) snapshot.set(values.subarray(0, snapshot.length));
    for (let at = 0; at < movedSince.size; at++) snapshot[movedSince.members[at]] = values[movedSince.members[at]];
    movedSince.clear();
    this.allMoved = false;
    return snapshot;
  }
}
