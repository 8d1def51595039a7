import type { Budget } from "../budget.js";
import { multiplicationWork, productAbove } from "./arithmetic.js";

/** `n` and `k`, with 0 ≤ k ≤ n. */
export type Choice = readonly [n: number, k: number];

const FEW_FACTORS = 200;

/** About log₂ of n choose k, and no less. */
export function binomialBits([n, k]: Choice): number {
  if (k <= 0 || k >= n) return 0;
  return k * Math.log2(n / k) + (n - k) * Math.log2(n / (n - k));
}

/** The steps of work in `binomial`. */
export function binomialWork([n, k]: Choice): number {
  return 150 * Math.max(0, Math.min(k, n - k)) + 6 * multiplicationWork(binomialBits([n, k]));
}

/** Cancels the denominator prime by prime, so that no long division is needed. */
export function binomial([n, k]: Choice, budget: Budget): bigint {
  const count = Math.min(k, n - k);
  const first = n - count + 1;
  if (count < FEW_FACTORS) return productAbove(first - 1, n) / productAbove(0, count);
  budget.reserve(9 * count);
  const factors = new Float64Array(count);
  for (let index = 0; index < count; index++) factors[index] = first + index;
  const isComposite = new Uint8Array(count + 1);
  for (let prime = 2; prime <= count; prime++) {
    if (isComposite[prime]) continue;
    budget.spend((20 * count) / prime);
    for (let multiple = prime * prime; multiple <= count; multiple += prime) isComposite[multiple] = 1;
    // The numerator has at least as many multiples of each power as the denominator has.
    for (let power = prime; power <= count; power *= prime) {
      const offset = (power - (first % power)) % power;
      for (let taken = 0; (taken + 1) * power <= count; taken++) factors[offset + taken * power] /= prime;
    }
  }
  const product = (start: number, end: number): bigint => {
    if (end - start === 1) return BigInt(factors[start]);
    const middle = Math.floor((start + end) / 2);
    const [low, high] = [product(start, middle), product(middle, end)];
    if (end - start > FEW_FACTORS) budget.spend(100 * (end - start));
    return low * high;
  };
  return product(0, count);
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
