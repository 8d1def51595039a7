import { domainSize, valueAt } from "../../model/domain.js";
import type { Move } from "../network/move.js";
import type { Walk } from "../walk.js";

/** Every value of a small domain is a candidate, and of a modest one too when its rule cannot say what it needs. */
const SMALL_DOMAIN = 32;
const MODEST_DOMAIN = 128;

/** How many values of a larger domain are tried at random, when its rule cannot say what it needs. */
const SAMPLES = 32;

/** When the rule can say, a random value is still tried one time in this many. */
const DISTRUST = 128;

/** A value part of the way to the one needed is tried one time in this many, and whenever that one is out of reach. */
const HESITATION = 8;

/** Picks a variable that a broken rule blames, and lists moves that change it. */
export class Conflicts {
  /** The rule and the variable that were picked last. */
  rule = 0;
  variable = 0;
  /** Whether the candidates are all the values that the variable could take. */
  isExhaustive = false;
  private needed = Number.NaN;
  private left = 0;
  private turn = 0;

  constructor(private readonly walk: Walk) {}

  /** Picks a conflict. Some rule must be broken. */
  pick(): void {
    const { network, space, random } = this.walk;
    this.rule = network.broken.draw(random);
    const { slot, value } = network.blame(this.rule);
    const isMovable = space.canMove(slot);
    this.variable = isMovable ? slot : space.anyVariable();
    const size = domainSize(space.model, this.variable);
    const isAdvised = isMovable && !Number.isNaN(value);
    this.isExhaustive = size <= (isAdvised ? SMALL_DOMAIN : MODEST_DOMAIN);
    this.needed = isAdvised && random.below(DISTRUST) !== 0 ? value : Number.NaN;
    this.left = this.isExhaustive ? size : isAdvised ? 1 : SAMPLES;
    this.turn = this.isExhaustive ? random.below(size) : 0;
  }

  /** Sets `move` to the next candidate, if there is one. */
  next(move: Move): boolean {
    while (this.left > 0) {
      this.left--;
      if (this.walk.space.assign(this.variable, this.nextValue(), move)) return true;
    }
    return false;
  }

  private nextValue(): number {
    const { space, board, random } = this.walk;
    const { variable, needed } = this;
    if (this.isExhaustive)
      return valueAt(space.model, variable, (this.turn + this.left) % domainSize(space.model, variable));
    if (Number.isNaN(needed)) return space.otherValue(variable);
    if (needed > board.low[variable] && needed < board.high[variable] && random.below(HESITATION) !== 0)
      return space.snap(variable, needed);
    // The rest of the gap may be for another variable to close.
    const now = board.values[variable];
    return space.snap(
      variable,
      now + Math.sign(needed - now) * Math.ceil(random.fraction() * (Math.abs(needed - now) - 1)),
    );
  }
}
