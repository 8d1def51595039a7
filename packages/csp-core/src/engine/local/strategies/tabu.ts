import { ConflictNeighbourhood } from "../neighbourhoods/conflicts.js";
import { Move } from "../network/move.js";
import type { Trajectory } from "../trajectory.js";
import { ConstraintWeighting } from "./constraint-weighting.js";
import { StallDetector } from "./stall-detector.js";
import type { Strategy } from "./strategy.js";

/** How many moves a step evaluates, and how many conflicts it may draw to find them. */
const CANDIDATES = 96;
const MAX_CONFLICTS = 48;

/** A variable may not return to a value for this many steps, and up to as many again at random. */
const TENURE = 5;

/** See `ConstraintWeighting.reset`. */
const MEMORY = 10;

/** The tabu list is a hash table of this many bits. A collision only forbids a move for a few steps. */
const TABLE_BITS = 12;

/**
 * Makes the best of a sample of moves on variables in conflict, even if it is uphill, and forbids undoing it for a
 * while (Glover, 1986). A forbidden move is allowed if it gains more than was lost since the last low point.
 */
export class Tabu implements Strategy {
  private readonly conflicts: ConflictNeighbourhood;
  private readonly weighting: ConstraintWeighting;
  private readonly stall: StallDetector;
  private readonly move = new Move();
  private readonly best = new Move();
  private readonly forbiddenUntil = new Float64Array(1 << TABLE_BITS);
  private now = 0;
  /** How far the search has climbed since its last low point. */
  private height = 0;

  constructor(private readonly trajectory: Trajectory) {
    this.conflicts = new ConflictNeighbourhood(trajectory);
    this.weighting = new ConstraintWeighting(trajectory.network);
    this.stall = new StallDetector(trajectory);
  }

  get isFinished(): boolean {
    return this.stall.hasStalled;
  }

  begin(work: number): void {
    this.trajectory.targetImprovement();
    this.weighting.reset(MEMORY);
    this.stall.begin(work);
    this.height = 0;
  }

  step(): void {
    const { conflicts, move, best, trajectory } = this;
    const { network, random, state } = trajectory;
    this.now++;
    let lowest = Infinity;
    let ties = 0;
    for (let picks = 0, evaluated = 0; picks < MAX_CONFLICTS && evaluated < CANDIDATES; picks++) {
      for (conflicts.pick(); conflicts.next(move); evaluated++) {
        const delta = network.evaluate(move);
        if (delta > lowest || (this.height + delta >= 0 && this.isForbidden(move))) continue;
        ties = delta < lowest ? 1 : ties + 1;
        lowest = delta;
        if (ties === 1 || random.below(ties) === 0) best.copy(move);
      }
    }
    if (lowest >= 0) this.weighting.raise(conflicts.rule);
    if (ties === 0) return;
    const until = this.now + TENURE + random.below(TENURE + 1);
    for (let at = 0; at < best.size; at++)
      this.forbiddenUntil[cellOf(best.variables[at], state.values[best.variables[at]])] = until;
    this.height = Math.max(0, this.height + network.evaluate(best));
    trajectory.make(best);
    this.stall.note();
  }

  private isForbidden(move: Move): boolean {
    for (let at = 0; at < move.size; at++)
      if (this.forbiddenUntil[cellOf(move.variables[at], move.values[at])] > this.now) return true;
    return false;
  }
}

function cellOf(variable: number, value: number): number {
  return Math.imul(Math.imul(variable, 0x85ebca6b) + value, 0x9e3779b1) >>> (32 - TABLE_BITS);
}
