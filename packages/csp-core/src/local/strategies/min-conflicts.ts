import { Conflicts } from "../neighbourhoods/conflicts.js";
import { Move } from "../network/move.js";
import type { Walk } from "../walk.js";
import { Emphasis } from "./emphasis.js";
import { Progress } from "./progress.js";
import type { Strategy } from "./strategy.js";

const P = (name: string, value: number): number => Number(process.env[name] ?? value);
const STUCK = P("STUCK", 2),
  MEMORY = P("MEMORY", 10),
  NOISE = P("NOISE", 0.1);

/** Prices within this of each other are equal but for rounding. */
const TOLERANCE = 1e-9;

/**
 * Takes a variable in conflict and gives it its least conflicting value (Minton, Johnston, Philips and Laird, 1992), walking
 * along plateaus. A rule that no move mends gains weight, and now and then has its least bad move made all the same.
 */
export class MinConflicts implements Strategy {
  private readonly conflicts: Conflicts;
  private readonly emphasis: Emphasis;
  private readonly progress: Progress;
  private readonly move = new Move();
  private readonly best = new Move();
  /** Steps since the last that gained anything. */
  private idle = 0;

  constructor(
    private readonly walk: Walk,
    patience: number,
  ) {
    walk.chaseBound();
    this.conflicts = new Conflicts(walk);
    this.emphasis = new Emphasis(walk.network, MEMORY);
    this.progress = new Progress(walk, patience);
  }

  get isFinished(): boolean {
    return this.progress.hasStalled;
  }

  step(): void {
    const { conflicts, move, best, walk } = this;
    const { network, random } = walk;
    conflicts.pick();
    let lowest = Infinity;
    let ties = 0;
    while (conflicts.next(move)) {
      const price = network.price(move);
      if (price > lowest + TOLERANCE) continue;
      ties = price < lowest - TOLERANCE ? 1 : ties + 1;
      lowest = price;
      if (ties === 1 || random.below(ties) === 0) best.copy(move);
      if (price < -TOLERANCE && !conflicts.isExhaustive) break;
    }
    let accepts = lowest <= TOLERANCE;
    if (lowest < -TOLERANCE) this.idle = 0;
    else if (random.fraction() * STUCK * network.breadthOf(conflicts.rule) < 1) {
      this.emphasis.raise(conflicts.rule);
      accepts ||= ties > 0 && random.fraction() < NOISE;
    }
    if (!accepts) return;
    network.price(best);
    walk.make(best);
    this.progress.note();
  }
}
