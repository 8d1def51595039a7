import { Conflicts } from "../neighbourhoods/conflicts.js";
import { Move } from "../network/move.js";
import type { Walk } from "../walk.js";
import { Emphasis } from "./emphasis.js";
import { Progress } from "./progress.js";
import type { Strategy } from "./strategy.js";

/** How many moves a step prices, and how many conflicts it may draw to find them. */
const CANDIDATES = 96;
const MAX_CONFLICTS = 48;

/** A variable may not return to a value for this many steps, and up to as many again at random. */
const TENURE = 5;

/** See `Emphasis.reset`. */
const MEMORY = 10;

/** The tabu list is a hash table of this many bits. A collision only forbids a move for a few steps. */
const TABLE_BITS = 12;

/**
 * Makes the best of a sample of moves on variables in conflict, even if it is uphill, and forbids undoing it for a
 * while (Glover, 1986). A forbidden move is allowed if it gains more than was lost since the last low point.
 */
export class Tabu implements Strategy {
  private readonly conflicts: Conflicts;
  private readonly emphasis: Emphasis;
  private readonly progress: Progress;
  private readonly move = new Move();
  private readonly best = new Move();
  private readonly forbiddenUntil = new Float64Array(1 << TABLE_BITS);
  private now = 0;
  /** How far the walk has climbed since its last low point. */
  private height = 0;

  constructor(private readonly walk: Walk) {
    this.conflicts = new Conflicts(walk);
    this.emphasis = new Emphasis(walk.network);
    this.progress = new Progress(walk);
  }

  get isFinished(): boolean {
    return this.progress.hasStalled;
  }

  begin(work: number): void {
    this.walk.chaseBound();
    this.emphasis.reset(MEMORY);
    this.progress.begin(work);
    this.height = 0;
  }

  step(): void {
    const { conflicts, move, best, walk } = this;
    const { network, random, board } = walk;
    this.now++;
    let lowest = Infinity;
    let ties = 0;
    for (let picks = 0, priced = 0; picks < MAX_CONFLICTS && priced < CANDIDATES; picks++) {
      for (conflicts.pick(); conflicts.next(move); priced++) {
        const price = network.price(move);
        if (price > lowest || (this.height + price >= 0 && this.isForbidden(move))) continue;
        ties = price < lowest ? 1 : ties + 1;
        lowest = price;
        if (ties === 1 || random.below(ties) === 0) best.copy(move);
      }
    }
    if (lowest >= 0) this.emphasis.raise(conflicts.rule);
    if (ties === 0) return;
    const until = this.now + TENURE + random.below(TENURE + 1);
    for (let at = 0; at < best.size; at++)
      this.forbiddenUntil[cellOf(best.variables[at], board.values[best.variables[at]])] = until;
    this.height = Math.max(0, this.height + network.price(best));
    walk.make(best);
    this.progress.note();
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
