import { domainSize, inDomain, lowerBound, valueAt } from "../../model/domain.js";
import { type Model, UNSET } from "../../model/types.js";
import type { Board } from "../gauges/board.js";
import { type ClashGauge, countsClashes } from "../gauges/gauge.js";
import type { Graph } from "../network/graph.js";
import type { Move } from "../network/move.js";
import { clamp } from "../numbers.js";
import { inStrides, type Task } from "../task.js";
import type { Discovery } from "./discover.js";
import type { Layout, Structure } from "./structure.js";

/** How many values a variable outside any structure tries in search of a first one without a clash. */
const GREEDY_TRIES = 64;

/** The assignments that keep every domain and every structure, and the moves between them. */
export class Space {
  /** The free variables that are not fixed and that something depends on. */
  readonly movable: Int32Array;
  readonly structures: readonly Structure[];
  private readonly owners: Int32Array;

  constructor(
    readonly model: Model,
    private readonly board: Board,
    private readonly graph: Graph,
    { structures, owners }: Discovery,
  ) {
    this.structures = structures;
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

  structureOf(variable: number): Structure | undefined {
    return this.owners[variable] < 0 ? undefined : this.structures[this.owners[variable]];
  }

  anyVariable(): number {
    return this.movable[this.board.random.below(this.movable.length)];
  }

  /** A value of a movable variable's domain, other than the one it has. */
  otherValue(variable: number): number {
    const { model, board } = this;
    const value = valueAt(model, variable, board.random.below(domainSize(model, variable) - 1));
    return value === board.values[variable] ? model.max[variable] : value;
  }

  /**
   * The value itself if the domain has it. Otherwise the next one beyond it, seen from the variable's value, or the
   * last.
   */
  snap(variable: number, value: number): number {
    const { model } = this;
    const within = clamp(value, model.min[variable], model.max[variable]);
    if (model.setIndex[variable] < 0) return within;
    const set = model.sets[model.setIndex[variable]];
    const rank = lowerBound(set, within);
    return set[rank] > within && within < this.board.values[variable] ? set[rank - 1] : set[rank];
  }

  /**
   * Sets `move` to one that gives a movable variable a value from its domain. Returns false if there is none to make.
   */
  assign(variable: number, value: number, move: Move): boolean {
    move.clear();
    this.board.work++;
    if (value === this.board.values[variable]) return false;
    const owner = this.owners[variable];
    if (owner >= 0) return this.structures[owner].assign(variable, value, move);
    move.add(variable, value);
    return true;
  }

  /** Whether two slots are movable variables that can take each other's values without harm to a structure. */
  canTrade(a: number, b: number): boolean {
    if (!this.canMove(a) || !this.canMove(b) || this.owners[a] !== this.owners[b]) return false;
    const { values } = this.board;
    return (
      this.structureOf(a)?.allowsTrades !== false &&
      inDomain(this.model, a, values[b]) &&
      inDomain(this.model, b, values[a])
    );
  }

  /** Call just before a move is committed. */
  willMake(move: Move): void {
    for (let at = 0; at < move.size; at++) {
      const variable = move.variables[at];
      this.structureOf(variable)?.moved(variable, this.board.values[variable], move.values[at]);
    }
  }

  /**
   * Puts a new assignment on the board: the start where it can, and otherwise values that clash little. Recount
   * afterwards.
   */
  *layOut(start: Int32Array | undefined): Task {
    const { model, board, owners } = this;
    const layout = new GreedyLayout(model, this.graph, start);
    const setLoose = (stride: number, choose: (variable: number) => number): Task =>
      inStrides(
        model.variableCount,
        (from, to) => {
          for (let variable = from; variable < to; variable++) {
            const value = owners[variable] < 0 ? choose(variable) : UNSET;
            if (value === UNSET) continue;
            board.values[variable] = value;
            layout.place(variable, value);
          }
        },
        stride,
      );
    const settled = (variable: number): number =>
      board.isFixed(variable) ? model.min[variable] : layout.given(variable);
    yield* setLoose(16_384, settled);
    for (const structure of this.structures) yield* structure.arrange(layout);
    if (this.movable.every((variable) => owners[variable] >= 0)) return;
    yield* setLoose(1024, (variable) =>
      settled(variable) === UNSET && this.canMove(variable) ? this.leastClashing(variable, layout) : UNSET,
    );
  }

  private leastClashing(variable: number, layout: Layout): number {
    const { model, board } = this;
    const size = domainSize(model, variable);
    const turn = board.random.below(size);
    let best = UNSET;
    let fewest = Infinity;
    for (let tries = 0; tries < Math.min(size, GREEDY_TRIES) && fewest > 0; tries++) {
      const value = valueAt(model, variable, size > GREEDY_TRIES ? board.random.below(size) : (turn + tries) % size);
      const clashes = layout.clashes(variable, value);
      if (clashes >= fewest) continue;
      fewest = clashes;
      best = value;
    }
    return best;
  }
}

/** Asks the rules that can count clashes among a part of their inputs. */
class GreedyLayout implements Layout {
  private readonly counters: readonly (ClashGauge | undefined)[];

  constructor(
    private readonly model: Model,
    private readonly graph: Graph,
    private readonly start: Int32Array | undefined,
  ) {
    this.counters = graph.gauges.map((gauge, index) =>
      graph.isRule[index] === 1 && countsClashes(gauge) ? gauge : undefined,
    );
    for (const counter of this.counters) counter?.clear();
  }

  given(variable: number): number {
    return this.start !== undefined && inDomain(this.model, variable, this.start[variable])
      ? this.start[variable]
      : UNSET;
  }

  clashes(variable: number, value: number): number {
    const { starts, readers } = this.graph;
    let clashes = 0;
    for (let edge = 2 * starts[variable]; edge < 2 * starts[variable + 1]; edge += 2) {
      clashes += this.counters[readers[edge]]?.clashes(readers[edge + 1], value) ?? 0;
    }
    return clashes;
  }

  place(variable: number, value: number): void {
    const { starts, readers } = this.graph;
    for (let edge = 2 * starts[variable]; edge < 2 * starts[variable + 1]; edge += 2) {
      this.counters[readers[edge]]?.place(readers[edge + 1], value);
    }
  }
}
