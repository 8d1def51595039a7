import type { Random, WorkMeter } from "@puzzled/runtime";
import type { LocalOptions } from "../search.js";

/** What each *engine* of local search is given. The engines are `searchAssignments` and `searchSequences`. */
export interface SearchContext {
  readonly incumbent: LocalIncumbent;
  readonly random: Random;
  readonly meter: WorkMeter;
  readonly options: LocalOptions;
}

/** The best assignment so far and the step counts: what an engine and the caller of a search tell each other. */
export class LocalIncumbent {
  steps = 0;
  /** The engine takes no step past this count. The caller raises it. */
  stepLimit = 0;
  /** Whether the engine has asked for a step, which shows that its set-up is over. */
  hasAskedForStep = false;
  /** How badly the engine's current assignment breaks the hard constraints. */
  conflicts: number | undefined;

  /** Only solutions that cost less than this are of interest. */
  bound = Infinity;
  /** A solution from elsewhere that costs `bound`, until the engine takes it over or beats it. */
  offered: Int32Array | undefined;

  /** The free variables of the engine's best assignment. The engine may change this array in place. */
  best: Int32Array | undefined;
  /** Fills in the derived variables of a copy of `best`. An engine that leaves them out sets this. */
  derive: (values: Int32Array) => void = () => {};
  /** The conflicts of `best`. */
  fewestConflicts = Infinity;
  /** Whether `best` is a solution that the caller has not been told of. */
  hasNews = false;

  /** Counts a step if the limit allows one. Otherwise the engine must yield and ask again. */
  takeStep(): boolean {
    this.hasAskedForStep = true;
    if (this.steps >= this.stepLimit) return false;
    this.steps++;
    return true;
  }

  /** Whether an assignment should replace `best`. The cost counts only if there are no conflicts. */
  wants(conflicts: number, cost: number): boolean {
    return conflicts < this.fewestConflicts || (conflicts === 0 && cost < this.bound);
  }

  /** Makes an assignment that is wanted the best. */
  enter(values: Int32Array, conflicts: number, cost: number): void {
    this.best = values;
    this.fewestConflicts = conflicts;
    if (conflicts > 0 || cost >= this.bound) return;
    this.bound = cost;
    this.offered = undefined;
    this.hasNews = true;
  }
}

/** Why an engine ended: nothing can beat the best solution, or it has no move to make. */
export type Ending = "exhausted" | "gave-up";
