import type { RoutesRule } from "../../model/types.js";
import { FALSE, not } from "../kernel/literal.js";
import type { Propagator } from "../kernel/propagator.js";
import type { Term } from "../kernel/term.js";
import { HallIntervals } from "../propagators/hall-intervals.js";
import { Matching } from "../propagators/matching.js";
import { NoSubtour } from "../propagators/no-subtour.js";
import { Reachability } from "../propagators/reachability.js";
import { Routes } from "../propagators/routes.js";
import { StronglyConnected } from "../propagators/strongly-connected.js";
import { Subcircuit } from "../propagators/subcircuit.js";
import { ThrottledPropagator } from "../propagators/throttled.js";
import { ValueElimination } from "../propagators/value-elimination.js";
import { type Encoder, MAX_ENCODED_SPAN, SMALL_SPAN } from "./encoder.js";

/** Where values are plentiful, clashes are too rare to repay a value literal for each. */
const SPAN_PER_VARIABLE = 16;
/** The longest list for the propagators that walk a graph of all its values. */
const MAX_GRAPH_SIZE = 512;
/** The longest list whose bounds can be sorted between two looks at the stop signal. */
const MAX_SORTED_SIZE = 20_000;

/**
 * No `Term` object may occur twice, even for a repeated variable: `ValueElimination` skips its own term by identity,
 * and would miss the clash in `all_different(x, x)`.
 */
export function postAllDifferent(encoder: Encoder, terms: readonly Term[]): void {
  const store = encoder.store;
  if (terms.length < 2) return;
  const directEncoded = encoder.encodeAllValues(terms, spanWorthEncoding(terms));
  if (hasRepeat(encoder, terms)) encoder.require(FALSE);
  for (const term of terms) encoder.add(new ValueElimination(store, term, terms));
  if (terms.length === 2) return;
  if (terms.length <= MAX_SORTED_SIZE) {
    encoder.add(new ThrottledPropagator(store, new HallIntervals(store, terms)));
    encoder.add(
      new ThrottledPropagator(
        store,
        new HallIntervals(
          store,
          terms.map((term) => term.negated()),
        ),
      ),
    );
  }
  const min = terms.reduce((least, term) => Math.min(least, term.min), terms[0].min);
  const max = terms.reduce((most, term) => Math.max(most, term.max), terms[0].max);
  if (max - min + 1 < terms.length) encoder.require(FALSE);
  if (!directEncoded || max - min >= MAX_ENCODED_SPAN) return;
  if (terms.length <= MAX_GRAPH_SIZE) encoder.add(new ThrottledPropagator(store, new Matching(store, terms)));

  // With no value to spare, each must be taken.
  const used: number[] = [];
  for (let value = min; value <= max; value++) {
    if (terms.some((term) => term.has(value))) used.push(value);
    encoder.spend(terms.length);
  }
  if (used.length > terms.length) return;
  for (const value of used) encoder.clause(terms.map((term) => encoder.equals(term, value)));
}

/** Posts that a term differs from each of the others, none of which is the same object. */
export function postDiffersFrom(encoder: Encoder, term: Term, others: readonly Term[]): void {
  encoder.encodeValues(term, spanWorthEncoding(others));
  encoder.spend(others.length);
  encoder.add(new ValueElimination(encoder.store, term, others));
}

/** The successors count nodes from 0, and no `Term` object may occur twice (see `postAllDifferent`). */
export function postCircuit(encoder: Encoder, successors: readonly Term[]): void {
  const store = encoder.store;
  for (const successor of successors) encoder.restrict(successor, 0, successors.length - 1);
  if (successors.length < 2 || store.failed) return;
  const directEncoded = encoder.encodeAllValues(successors, MAX_ENCODED_SPAN);
  successors.forEach((successor, node) => {
    encoder.require(not(encoder.equals(successor, node)));
  });
  encoder.add(new NoSubtour(store, successors));
  postAllDifferent(encoder, successors);
  if (directEncoded && successors.length <= MAX_GRAPH_SIZE)
    encoder.add(new ThrottledPropagator(store, new StronglyConnected(store, successors)));
}

/** The successors count nodes from 0, and no `Term` object may occur twice (see `postAllDifferent`). */
export function postSubcircuit(encoder: Encoder, successors: readonly Term[]): void {
  postCycles(encoder, successors, 0, new Subcircuit(encoder.store, successors));
}

/** As `postSubcircuit`. */
export function postRoutes(encoder: Encoder, successors: readonly Term[], { depots, optional }: RoutesRule): void {
  postCycles(encoder, successors, depots, new Routes(encoder.store, successors, depots));
  for (let node = depots; !optional && node < successors.length; node++)
    encoder.require(not(encoder.equals(successors[node], node)));
}

/** Posts that the successors are a permutation, beside a propagator that judges its cycles. */
function postCycles(encoder: Encoder, successors: readonly Term[], depots: number, cycles: Propagator): void {
  const store = encoder.store;
  for (const successor of successors) encoder.restrict(successor, 0, successors.length - 1);
  if (successors.length < 2 || store.failed) return;
  const directEncoded = encoder.encodeAllValues(successors, MAX_ENCODED_SPAN);
  encoder.add(cycles);
  postAllDifferent(encoder, successors);
  if (directEncoded && successors.length <= MAX_GRAPH_SIZE)
    encoder.add(new ThrottledPropagator(store, new Reachability(store, successors, depots)));
}

/**
 * Both lists count positions from 0, and no `Term` object may occur twice (see `postAllDifferent`). Says whether the
 * rule could be posted whole.
 */
export function postInverse(encoder: Encoder, forward: readonly Term[], backward: readonly Term[]): boolean {
  const all = [...forward, ...backward];
  for (const term of all) encoder.restrict(term, 0, forward.length - 1);
  const directEncoded = encoder.encodeAllValues(all, MAX_ENCODED_SPAN);
  postAllDifferent(encoder, forward);
  if (!directEncoded) return false;
  forward.forEach((term, i) => {
    for (let j = 0; j < backward.length; j++) encoder.equate(encoder.equals(term, j), encoder.equals(backward[j], i));
  });
  return true;
}

function spanWorthEncoding(others: readonly Term[]): number {
  return Math.min(MAX_ENCODED_SPAN, Math.max(SMALL_SPAN / 2, SPAN_PER_VARIABLE * others.length));
}

function hasRepeat(encoder: Encoder, terms: readonly Term[]): boolean {
  const offsets = new Map<number, number | Set<number>>();
  return terms.some(({ view, offset }) => {
    encoder.spend(20);
    const known = offsets.get(view);
    if (known === undefined) {
      offsets.set(view, offset);
      return false;
    }
    const set = typeof known === "number" ? new Set([known]) : known;
    offsets.set(view, set);
    return set.size === set.add(offset).size;
  });
}
