import { Conflicts } from "../neighbourhoods/conflicts.js";
import { Move } from "../network/move.js";
import type { Walk } from "../walk.js";
import { Emphasis } from "./emphasis.js";
import { Progress } from "./progress.js";
import { type Strategy, TOLERANCE } from "./strategy.js";

/** How the search gets off a plateau. No setting suits every model, so the rounds take these in turn. */
interface Temper {
  /** A rule counts as stuck after this many fruitless steps for each variable that it may blame. */
  readonly persistence: number;
  /** See `Emphasis.reset`. */
  readonly memory: number;
  /** How often a stuck rule has its least bad move made. */
  readonly noise: number;
}

const TEMPERS: readonly Temper[] = [
  { persistence: 8, memory: 2, noise: 0.01 },
  { persistence: 1, memory: 5, noise: 0.7 },
  { persistence: 3, memory: 50, noise: 0 },
];

/**
 * Takes a variable in conflict and gives it its least conflicting value (Minton, Johnston, Philips and Laird, 1992),
 * walking along plateaus. A rule that no move mends gains weight, and now and then has its least bad move made all the
 * same.
 */
export class MinConflicts implements Strategy {
  private readonly conflicts: Conflicts;
  private readonly emphasis: Emphasis;
  private readonly progress: Progress;
  private readonly move = new Move();
  private readonly best = new Move();
  private rounds = 0;
  private temper = TEMPERS[0];

  constructor(private readonly walk: Walk) {
    this.conflicts = new Conflicts(walk);
    this.emphasis = new Emphasis(walk.network);
    this.progress = new Progress(walk);
  }

  get isFinished(): boolean {
    return this.progress.hasStalled;
  }

  begin(work: number): void {
    this.temper = TEMPERS[this.rounds++ % TEMPERS.length];
    this.walk.chaseBound();
    this.emphasis.reset(this.temper.memory);
    this.progress.begin(work);
  }

  step(): void {
    const { conflicts, move, best, walk, temper } = this;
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
    if (lowest >= -TOLERANCE && random.fraction() * temper.persistence * network.breadthOf(conflicts.rule) < 1) {
      this.emphasis.raise(conflicts.rule);
      accepts ||= ties > 0 && random.fraction() < temper.noise;
    }
    if (!accepts) return;
    network.price(best);
    walk.make(best);
    this.progress.note();
  }
}
