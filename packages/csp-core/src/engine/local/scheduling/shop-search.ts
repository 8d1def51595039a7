import type { Work } from "@puzzled/runtime";
import type { Verifier } from "../decoding/verifier.js";
import type { SearchContext } from "../incumbent.js";
import { CriticalMoves } from "./critical-moves.js";
import { DisjunctiveGraph } from "./disjunctive-graph.js";
import type { SchedulingProblem } from "./problem.js";
import { Schedule } from "./schedule.js";

/** After this many steps without a new best, the search goes back to the best and makes a few moves at random. */
const PATIENCE = 10_000;
const MAX_KICKS = 10;

/** Iterated tabu search for the makespan or the deadlines of a job shop, flexible or not. */
export class ShopSearch {
  private readonly graph: DisjunctiveGraph;
  private readonly moves: CriticalMoves;
  private readonly best: Schedule;
  /** The graph's length for `best`. Once that meets its deadlines, the graph's target is one less. */
  private bestLength = Infinity;
  private target: number;
  /** Whether `best` is a solution that the verifier has not seen. */
  private isPending = false;
  private isSatisfied = false;

  constructor(
    private readonly problem: SchedulingProblem,
    private readonly verifier: Verifier,
    private readonly context: SearchContext,
    /** The first schedule's variables, and then scratch. */
    private readonly values: Int32Array,
  ) {
    this.graph = new DisjunctiveGraph(problem, context.meter);
    this.moves = new CriticalMoves(this.graph, context.random, context.meter);
    this.best = new Schedule(problem);
    this.target = problem.activities.reduce(
      (most, { modes }) => Math.max(most, ...modes.map(({ deadline, tail }) => deadline + tail)),
      0,
    );
  }

  /** Ends when the model turns out to have constraints or costs that the graph lacks, or has nothing more to ask. */
  *run(): Work {
    const { graph, moves, verifier } = this;
    const { incumbent, meter, random } = this.context;
    this.load(this.values);
    for (let kicks = 0, seen = Infinity; ; kicks = 1 + random.below(MAX_KICKS)) {
      if (incumbent.offered && incumbent.bound < seen) this.load(incumbent.offered);
      seen = incumbent.bound;
      graph.load(this.best);
      for (let idle = 0; idle < PATIENCE; idle++) {
        if (this.isPending && (verifier.isDue || this.isSatisfied)) yield* this.verifyBest();
        if (this.isSatisfied || !verifier.confirmsFeasibility || !verifier.confirmsCost) return;
        while (!incumbent.takeStep()) yield;
        const hasMoved = moves.step(this.bestLength, kicks-- > 0);
        if (meter.spend(4)) yield;
        if (!hasMoved) break;
        if (this.keepIfBest()) idle = 0;
      }
    }
  }

  private load(values: Int32Array): void {
    const schedule = new Schedule(this.problem);
    schedule.load(values);
    this.graph.load(schedule);
    this.graph.aimAt(this.target);
    this.keepIfBest();
  }

  private keepIfBest(): boolean {
    const { graph } = this;
    if (graph.length >= this.bestLength) return false;
    this.best.copy(graph.schedule);
    if (graph.length <= this.target) {
      this.isPending = true;
      this.isSatisfied = this.problem.makespanWeight === 0;
      if (!this.isSatisfied) this.target = graph.schedule.makespan - 1;
      graph.aimAt(this.target);
    }
    this.bestLength = graph.length;
    return true;
  }

  private *verifyBest(): Work {
    this.isPending = false;
    this.best.store(this.values);
    yield* this.verifier.verify(this.values, this.problem.makespanWeight * (this.target + 1));
  }
}
