import { type ErrorFacts, InputError } from "./errors.js";
import { flagOf } from "./option-names.js";

/** A bound that the operator can set: `maxPieces` is `--max-pieces` and `PUZZLED_MAX_PIECES`. */
export interface Limit {
  default: number;
  /** Plural, such as "bytes", "seconds" or "pieces". */
  unit: string;
  /** What it bounds, as a phrase for `--help` and the manual's table. */
  description: string;
}

export type LimitTable = Record<string, Limit>;
export type LimitValues<T extends LimitTable> = { readonly [K in keyof T]: number };

/** Declares a service's limits. A name that several services use is one flag, which sets them all. */
export function defineLimits<T extends LimitTable>(table: T): T {
  return table;
}

/** The table's defaults, with the values of `chosen` where it has them. */
export function resolveLimits<T extends LimitTable>(
  table: T,
  chosen: Partial<Record<string, number>> = {},
): LimitValues<T> {
  const values: Record<string, number> = {};
  for (const name in table) values[name] = chosen[name] ?? table[name].default;
  return values as LimitValues<T>;
}

/** The error for passing limit `name`. `found` is a clause, such as "the puzzle has 9000 pieces". */
export function limitExceeded(name: string, limit: number, found: string, facts: ErrorFacts = {}): InputError {
  const flag = flagOf(name);
  return new InputError("LIMIT_EXCEEDED", `${found}, and the limit is ${limit} (${flag})`, {
    expected: `at most ${limit}`,
    limit: flag,
    ...facts,
  });
}

/**
 * Throws LIMIT_EXCEEDED if `actual` is above the limit. `what` is a noun phrase: "the number of
 * pieces" gives "the number of pieces is 9000, and the limit is 100 (--max-pieces)".
 */
export function checkLimit<K extends string>(
  limits: Readonly<Record<K, number>>,
  name: K,
  actual: number | bigint,
  what: string,
  facts: ErrorFacts = {},
): void {
  if (actual <= limits[name]) return;
  throw limitExceeded(name, limits[name], `${what} is ${actual}`, { value: String(actual), ...facts });
}
