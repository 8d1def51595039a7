import { domainSize, valueAt } from "../../model/domain.js";
import type { Move } from "../network/move.js";
import type { Trajectory } from "../trajectory.js";

/** All values are tried in a small domain, and in a modest one too when the repair hint names no value. */
const SMALL_DOMAIN = 32;
const MODEST_DOMAIN = 128;

/** How many values of a larger domain are tried at random, when the repair hint names no value. */
const SAMPLES = 32;

/** When the hint names a value, a random value is still tried one time in this many. */
const RANDOM_VALUE_EVERY = 128;

/** A value part of the way to the one needed is tried one time in this many, and whenever that one is out of reach. */
const PARTIAL_STEP_EVERY = 8;

/** Follows a violated constraint's repair hint to a variable, and lists moves that change that variable. */
export class ConflictNeighbourhood {
  /** The constraint and the variable that were picked last. */
  rule = 0;
  variable = 0;
  /** Whether the candidates are all the values that the variable could take. */
  isExhaustive = false;
  private needed = Number.NaN;
  private left = 0;
  private turn = 0;

  constructor(private readonly trajectory: Trajectory) {}

  /** Picks a conflict. Some constraint must be violated. */
  pick(): void {
    const { network, space, random } = this.trajectory;
    this.rule = network.violated.draw(random);
    const { slot, value } = network.findRepair(this.rule);
    const isMovable = space.canMove(slot);
    this.variable = isMovable ? slot : space.anyVariable();
    const size = domainSize(space.model, this.variable);
    const hasHint = isMovable && !Number.isNaN(value);
    this.isExhaustive = size <= (hasHint ? SMALL_DOMAIN : MODEST_DOMAIN);
    this.needed = hasHint && random.below(RANDOM_VALUE_EVERY) !== 0 ? value : Number.NaN;
    this.left = this.isExhaustive ? size : hasHint ? 1 : SAMPLES;
    this.turn = this.isExhaustive ? random.below(size) : 0;
  }

  /** Sets `move` to the next candidate, if there is one. */
  next(move: Move): boolean {
    while (this.left > 0) {
      this.left--;
      if (this.trajectory.space.assign(this.variable, this.nextValue(), move)) return true;
    }
    return false;
  }

  private nextValue(): number {
    const { space, state, random } = this.trajectory;
    const { variable, needed } = this;
    if (this.isExhaustive)
      return valueAt(space.model, variable, (this.turn + this.left) % domainSize(space.model, variable));
    if (Number.isNaN(needed)) return space.otherValue(variable);
    if (needed > state.low[variable] && needed < state.high[variable] && random.below(PARTIAL_STEP_EVERY) !== 0)
      return space.snap(variable, needed);
    // The rest of the gap may be for another variable to close.
    const now = state.values[variable];
    return space.snap(
      variable,
      now + Math.sign(needed - now) * Math.ceil(random.fraction() * (Math.abs(needed - now) - 1)),
    );
  }
}
