import { FALSE, not } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { Connected } from "../propagators/connected.js";
import { Distinct } from "../propagators/distinct.js";
import { HallIntervals } from "../propagators/hall-intervals.js";
import { Matching } from "../propagators/matching.js";
import { NoSubtour } from "../propagators/no-subtour.js";
import { Thrifty } from "../propagators/thrifty.js";
import { type Encoder, MAX_SPELLED_SPAN, SMALL_SPAN } from "./encoder.js";

/** Where values are plentiful, clashes are too rare to repay a flag for each. */
const SPAN_PER_RIVAL = 16;
/** The longest list for the propagators that walk a graph of all its values. */
const MAX_GRAPH_SIZE = 512;
/** The longest list whose bounds can be sorted between two looks at the stop signal. */
const MAX_SORTED_SIZE = 20_000;

/** Every term must be an object of its own. */
export function postAllDifferent(encoder: Encoder, terms: readonly Term[]): void {
  const store = encoder.store;
  if (terms.length < 2) return;
  const spelled = encoder.spellAll(terms, spanWorthSpelling(terms));
  if (hasRepeat(encoder, terms)) encoder.require(FALSE);
  for (const term of terms) encoder.add(new Distinct(store, term, terms));
  if (terms.length === 2) return;
  if (terms.length <= MAX_SORTED_SIZE) {
    encoder.add(new Thrifty(store, new HallIntervals(store, terms)));
    encoder.add(
      new Thrifty(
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
  if (!spelled || max - min >= MAX_SPELLED_SPAN) return;
  if (terms.length <= MAX_GRAPH_SIZE) encoder.add(new Thrifty(store, new Matching(store, terms)));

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
  encoder.spell(term, spanWorthSpelling(others));
  encoder.spend(others.length);
  encoder.add(new Distinct(encoder.store, term, others));
}

/** The successors count nodes from 0, and each must be an object of its own. */
export function postCircuit(encoder: Encoder, successors: readonly Term[]): void {
  const store = encoder.store;
  for (const successor of successors) encoder.restrict(successor, 0, successors.length - 1);
  if (successors.length < 2 || store.failed) return;
  const spelled = encoder.spellAll(successors, MAX_SPELLED_SPAN);
  successors.forEach((successor, node) => {
    encoder.require(not(encoder.equals(successor, node)));
  });
  encoder.add(new NoSubtour(store, successors));
  postAllDifferent(encoder, successors);
  if (spelled && successors.length <= MAX_GRAPH_SIZE) encoder.add(new Thrifty(store, new Connected(store, successors)));
}

/** Both lists count positions from 0, and each term must be an object of its own. Says whether the rule could be posted whole. */
export function postInverse(encoder: Encoder, forward: readonly Term[], backward: readonly Term[]): boolean {
  const all = [...forward, ...backward];
  for (const term of all) encoder.restrict(term, 0, forward.length - 1);
  const spelled = encoder.spellAll(all, MAX_SPELLED_SPAN);
  postAllDifferent(encoder, forward);
  if (!spelled) return false;
  forward.forEach((term, i) => {
    for (let j = 0; j < backward.length; j++) encoder.equate(encoder.equals(term, j), encoder.equals(backward[j], i));
  });
  return true;
}

function spanWorthSpelling(rivals: readonly Term[]): number {
  return Math.min(MAX_SPELLED_SPAN, Math.max(SMALL_SPAN / 2, SPAN_PER_RIVAL * rivals.length));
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
