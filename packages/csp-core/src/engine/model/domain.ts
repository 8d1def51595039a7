import { type CountWork, sorted } from "./lists.js";

/** The greatest magnitude of a variable's value. */
export const MAX_VALUE = 0x7fffffff;

/** The part of a model that says which values each variable may take. */
export interface Domains {
  /** Each variable's least and greatest value, both in its domain and within ±MAX_VALUE. Equal for a fixed variable. */
  readonly min: Int32Array;
  readonly max: Int32Array;
  /** For each variable, its domain's place in `sets`, or -1 when the domain is all of `min..max`. */
  readonly setIndex: Int32Array;
  /** Domains with holes, each ascending without repeats. Variables may share one. */
  readonly sets: readonly Int32Array[];
}

/** An inclusive range, or a list of values in any order. */
export type Domain = { readonly min: number; readonly max: number } | { readonly values: ArrayLike<number> };

export function domainSize(domains: Domains, variable: number): number {
  const set = domains.setIndex[variable];
  return set < 0 ? domains.max[variable] - domains.min[variable] + 1 : domains.sets[set].length;
}

/** The value of the given rank in a variable's domain, counting up from 0. */
export function valueAt(domains: Domains, variable: number, rank: number): number {
  const set = domains.setIndex[variable];
  return set < 0 ? domains.min[variable] + rank : domains.sets[set][rank];
}

/** False for NaN. */
export function inDomain(domains: Domains, variable: number, value: number): boolean {
  if (!(value >= domains.min[variable] && value <= domains.max[variable])) return false;
  const set = domains.setIndex[variable];
  return set < 0 || includesSorted(domains.sets[set], value);
}

/** A domain as a message shows it: `1..9` or `{1, 3, 5}`. */
export function describeDomain(domains: Domains, variable: number): string {
  const set = domains.setIndex[variable];
  if (set < 0) return `${domains.min[variable]}..${domains.max[variable]}`;
  const values = domains.sets[set];
  return `{${values.subarray(0, 10).join(", ")}${values.length > 10 ? ", ..." : ""}}`;
}

/** The first position in an ascending list whose entry is at least `value`, or the list's length. */
export function lowerBound(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function includesSorted(sorted: ArrayLike<number>, value: number): boolean {
  const position = lowerBound(sorted, value);
  return position < sorted.length && sorted[position] === value;
}

/** Whether a value lies in one of the ranges of an `in` expression. False for NaN. */
export function inRanges(ranges: Int32Array, value: number): boolean {
  const position = lowerBound(ranges, value);
  return position < ranges.length && (position % 2 === 1 || ranges[position] === value);
}

/** The values in ascending order, without repeats. */
export function sortedSet(values: ArrayLike<number>, countWork?: CountWork): Int32Array {
  const list = sorted(new Int32Array(values), countWork);
  let size = 0;
  for (let i = 0; i < list.length; i++) if (i === 0 || list[i] !== list[size - 1]) list[size++] = list[i];
  return size === list.length ? list : list.slice(0, size);
}

/** Packs values into the ranges of an `in` expression. */
export function rangesOf(values: ArrayLike<number>, countWork?: CountWork): Int32Array {
  const set = sortedSet(values, countWork);
  const ranges = new Int32Array(2 * set.length);
  let size = 0;
  for (let i = 0; i < set.length; i++) {
    if (i === 0 || set[i] !== set[i - 1] + 1) {
      ranges[size] = set[i];
      size += 2;
    }
    ranges[size - 1] = set[i];
  }
  return ranges.slice(0, size);
}
