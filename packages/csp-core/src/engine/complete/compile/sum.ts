import type { Store } from "../kernel/store.js";
import type { Range } from "../propagators/product.js";

/** `constant + Σ coefficients[i] × views[i]`. Coefficients are positive and no variable repeats. */
export interface Sum {
  readonly views: readonly number[];
  readonly coefficients: readonly number[];
  readonly constant: number;
}

/** Up to this magnitude a sum's slacks and differences are exact in doubles. Larger ones are left to BigInt. */
export const MAX_MAGNITUDE = 2 ** 51;

/** An upper bound on the size of any partial sum. */
export function magnitudeOf(store: Store, sum: Sum): number {
  const lower = store.lower;
  let magnitude = Math.abs(sum.constant);
  for (let i = 0; i < sum.views.length; i++)
    magnitude += sum.coefficients[i] * Math.max(1, Math.abs(lower[sum.views[i]]), Math.abs(lower[sum.views[i] ^ 1]));
  return magnitude;
}

/** For a sum within MAX_MAGNITUDE. */
export function rangeOf(store: Store, sum: Sum): Range {
  let min = sum.constant;
  let max = sum.constant;
  for (let i = 0; i < sum.views.length; i++) {
    min += sum.coefficients[i] * store.lower[sum.views[i]];
    max -= sum.coefficients[i] * store.lower[sum.views[i] ^ 1];
  }
  return { min, max };
}

/** As `rangeOf`, for a sum of any magnitude whose value is a safe integer. */
export function exactRange(store: Store, sum: Sum): Range {
  const least = ({ views, coefficients, constant }: Sum): number => {
    const exact = views.reduce(
      (total, view, i) => total + BigInt(coefficients[i]) * BigInt(store.lower[view]),
      BigInt(constant),
    );
    return Math.max(Number(exact), -Number.MAX_SAFE_INTEGER);
  };
  return { min: least(sum), max: 0 - least(negate(sum)) };
}

export function negate(sum: Sum): Sum {
  return { views: sum.views.map((view) => view ^ 1), coefficients: sum.coefficients, constant: 0 - sum.constant };
}

export function shift(sum: Sum, by: number): Sum {
  return { views: sum.views, coefficients: sum.coefficients, constant: sum.constant + by };
}
