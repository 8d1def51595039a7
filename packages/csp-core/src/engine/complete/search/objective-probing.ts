import type { Literal } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";

/**
 * Raises the cost's lower bound by assuming a low cost and refuting it. The step from the bound to the assumed cost doubles
 * after each refutation, and shrinks when a probe survives.
 */
export class ObjectiveProbing {
  private step = 1;
  private target = -Infinity;
  /** The lowest cost whose probe propagation alone could not refute. */
  private survivor = Infinity;

  constructor(private readonly cost: Term) {}

  /** At level 0, the assumption to make, or undefined if there is none left to try. */
  next(): Literal | undefined {
    const { min, max } = this.cost;
    if (min > this.target) {
      if (this.target > -Infinity) this.step *= 2;
      this.step = Math.min(this.step, Math.ceil((Math.min(max, this.survivor) - min) / 2));
      if (this.step < 1) return undefined;
      this.target = min + this.step - 1;
    }
    return this.target < max ? this.cost.atMost(this.target) : undefined;
  }

  /** The probe has survived propagation, so only lower ones are worth trying in that way. */
  survivedPropagation(): void {
    this.survivor = this.target;
    this.target = -Infinity;
  }

  /** A run of search has ended, with its last probe unrefuted. */
  endRun(): void {
    this.step = Math.max(1, Math.floor(this.step / 4));
    this.survivor = Infinity;
    this.target = -Infinity;
  }
}
