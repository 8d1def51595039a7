import type { Budget } from "../budget.js";
import { multiplicationWork, productAbove } from "./arithmetic.js";

/** `n` and `k`, with 0 ≤ k ≤ n. */
export type Choice = readonly [n: number, k: number];

/** About log₂ of n choose k, and no less. */
export function binomialBits([n, k]: Choice): number {
  if (k <= 0 || k >= n) return 0;
  return k * Math.log2(n / k) + (n - k) * Math.log2(n / (n - k));
}

/** The steps of work in `binomial`, most of them in one long division. */
export function binomialWork([n, k]: Choice): number {
  return 8 * multiplicationWork(Math.max(0, Math.min(k, n - k)) * Math.log2(2 + n));
}

export function binomial([n, k]: Choice, budget: Budget): bigint {
  const fewer = Math.min(k, n - k);
  budget.spend(binomialWork([n, k]));
  return productAbove(n - fewer, n) / productAbove(0, fewer);
}

/** A product of binomial coefficients. Each value comes from the one before, which is quick when they are close. */
export class BinomialProduct {
  private choices: readonly Choice[] | undefined;
  private value = 1n;

  constructor(private readonly budget: Budget) {}

  at(choices: readonly Choice[]): bigint {
    const before = this.choices;
    this.choices = choices;
    if (!before) {
      for (const choice of choices) this.value *= binomial(choice, this.budget);
      return this.value;
    }
    // A factor that grows goes on its own side of the fraction, and one that shrinks on the other.
    const fraction = [1n, 1n];
    const change = (side: number, old: number, now: number): void => {
      if (now > old) fraction[side] *= productAbove(old, now);
      else if (now < old) fraction[1 - side] *= productAbove(now, old);
    };
    for (const [index, [n, k]] of choices.entries()) {
      const [oldN, oldK] = before[index];
      change(0, oldN, n);
      change(1, oldK, k);
      change(1, oldN - oldK, n - k);
    }
    this.value = (this.value * fraction[0]) / fraction[1];
    return this.value;
  }
}
