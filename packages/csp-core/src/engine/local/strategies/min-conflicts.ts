import { ConflictNeighbourhood } from "../neighbourhoods/conflicts.js";
import { Move } from "../network/move.js";
import type { Trajectory } from "../trajectory.js";
import { ConstraintWeighting } from "./constraint-weighting.js";
import { StallDetector } from "./stall-detector.js";
import { type Strategy, TOLERANCE } from "./strategy.js";

/** How the search gets off a plateau. No setting suits every model, so the rounds take these in turn. */
interface PlateauPolicy {
  /** A constraint counts as stuck after this many fruitless steps for each variable that its hints may name. */
  readonly persistence: number;
  /** See `ConstraintWeighting.reset`. */
  readonly memory: number;
  /** How often a stuck constraint has its least bad move made. */
  readonly noise: number;
}

const PLATEAU_POLICIES: readonly PlateauPolicy[] = [
  { persistence: 8, memory: 2, noise: 0.01 },
  { persistence: 1, memory: 5, noise: 0.7 },
  { persistence: 3, memory: 50, noise: 0 },
];

/**
 * Takes a variable in conflict and gives it its least conflicting value (Minton, Johnston, Philips and Laird, 1992),
 * walking along plateaus. A constraint that no move mends gains weight, and now and then has its least bad move made
 * all the same.
 */
export class MinConflicts implements Strategy {
  private readonly conflicts: ConflictNeighbourhood;
  private readonly weighting: ConstraintWeighting;
  private readonly stall: StallDetector;
  private readonly move = new Move();
  private readonly best = new Move();
  private rounds = 0;
  private policy = PLATEAU_POLICIES[0];

  constructor(private readonly trajectory: Trajectory) {
    this.conflicts = new ConflictNeighbourhood(trajectory);
    this.weighting = new ConstraintWeighting(trajectory.network);
    this.stall = new StallDetector(trajectory);
  }

  get isFinished(): boolean {
    return this.stall.hasStalled;
  }

  begin(work: number): void {
    this.policy = PLATEAU_POLICIES[this.rounds++ % PLATEAU_POLICIES.length];
    this.trajectory.targetImprovement();
    this.weighting.reset(this.policy.memory);
    this.stall.begin(work);
  }

  step(): void {
    const { conflicts, move, best, trajectory, policy } = this;
    const { network, random } = trajectory;
    conflicts.pick();
    let lowest = Infinity;
    let ties = 0;
    while (conflicts.next(move)) {
      const delta = network.evaluate(move);
      if (delta > lowest + TOLERANCE) continue;
      ties = delta < lowest - TOLERANCE ? 1 : ties + 1;
      lowest = delta;
      if (ties === 1 || random.below(ties) === 0) best.copy(move);
      if (delta < -TOLERANCE && !conflicts.isExhaustive) break;
    }
    let accepts = lowest <= TOLERANCE;
    if (lowest >= -TOLERANCE && random.fraction() * policy.persistence * network.suspectCount(conflicts.rule) < 1) {
      this.weighting.raise(conflicts.rule);
      accepts ||= ties > 0 && random.fraction() < policy.noise;
    }
    if (!accepts) return;
    network.evaluate(best);
    trajectory.make(best);
    this.stall.note();
  }
}
