import type { Term } from "../kernel/term.js";
import type { Encoder } from "./encoder.js";
import { asPair } from "./linear.js";
import { linkColumn, positionsOf } from "./selection.js";
import type { Sum } from "./sum.js";

const MAX_LINKED_SPAN = 1024;
const MAX_COMBINATIONS = 1 << 16;

/**
 * Linear equations move only bounds. This passes holes through those that define an index, as in `grid[width × row + column]`,
 * provided that each index arises from one combination of the other terms.
 */
export function linkIndex(encoder: Encoder, equation: Sum): void {
  const { views, coefficients, constant } = equation;
  const terms = views.map((view) => encoder.engine.term(view, 0));
  let key = -1;
  terms.forEach((term, i) => {
    if (coefficients[i] === 1 && encoder.indices.has(term.view & ~1) && (key < 0 || term.span > terms[key].span))
      key = i;
  });
  if (key < 0 || asPair(encoder, equation)) return;
  const others = terms.filter((_, i) => i !== key);
  const weights = coefficients.filter((_, i) => i !== key);
  if (others.reduce((count, term) => count * term.span, 1) > MAX_COMBINATIONS) return;
  const rows = new Map<number, number[]>();
  for (const row of combinations(encoder, others)) {
    const index = row.reduce((rest, value, i) => rest - weights[i] * value, 0 - constant);
    if (!terms[key].has(index)) continue;
    if (rows.has(index)) return;
    rows.set(index, row);
  }
  if (!encoder.spellAll(others, MAX_LINKED_SPAN)) return;
  encoder.restrictTo(terms[key], Float64Array.from(rows.keys()).sort());
  const selectors = Array.from(rows.keys(), (index) => encoder.equals(terms[key], index));
  others.forEach((term, i) => {
    linkColumn(
      encoder,
      selectors,
      Array.from(rows.values(), (row) => row[i]),
      term,
    );
  });
}

/** Passes holes through an equation `x = y + constant`, if either side can have any. */
export function linkPair(encoder: Encoder, equation: Sum): void {
  const pair = asPair(encoder, equation);
  if (!pair?.some((term) => term.spelled) || !encoder.spellAll(pair, MAX_LINKED_SPAN)) return;
  const [left, right] = pair;
  encoder.restrict(left, right.min, right.max);
  encoder.restrict(right, left.min, left.max);
  for (let value = left.min; value <= left.max; value++)
    encoder.equate(encoder.equals(left, value), encoder.equals(right, value));
}

function combinations(encoder: Encoder, terms: readonly Term[]): number[][] {
  let rows: number[][] = [[]];
  for (const term of terms) {
    const values = positionsOf(encoder, term);
    rows = rows.flatMap((row) => values.map((value) => [...row, value]));
  }
  encoder.spend(40 * rows.length);
  return rows;
}
