import type { Automaton } from "../../model/constraints/regular.js";
import { lowerBound, rangesOf, sortedSet } from "../../model/domain.js";
import { type Literal, not } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import type { Encoder } from "./encoder.js";
import { within } from "./membership.js";
import type { Tables } from "./tables.js";

/**
 * Gives the automaton a state variable after each term, and ties each step to the transitions with a table. That removes
 * every value which no accepted sequence has, and lets learnt clauses speak of states.
 */
export function postRegular(encoder: Encoder, tables: Tables, terms: readonly Term[], automaton: Automaton): void {
  encoder.restrictTo(lastState(encoder, tables, terms, automaton), automaton.accepting);
}

/** The literal that the automaton accepts. It is run with one more state, in which it ends if it gets stuck. */
export function accepts(encoder: Encoder, tables: Tables, terms: readonly Term[], automaton: Automaton): Literal {
  const { stateCount, transitions } = automaton;
  const alphabet = sortedSet(transitions.filter((_, i) => i % 3 === 1));
  // A symbol is a value's rank in the alphabet. The last symbol stands for all other values.
  const symbolCount = alphabet.length + 1;
  encoder.spend(10 * (stateCount + 1) * symbolCount);
  const rows = new Int32Array(3 * (stateCount + 1) * symbolCount);
  for (let row = 0; 3 * row < rows.length; row++)
    rows.set([Math.floor(row / symbolCount), row % symbolCount, stateCount], 3 * row);
  for (let at = 0; at < transitions.length; at += 3)
    rows[3 * (transitions[at] * symbolCount + lowerBound(alphabet, transitions[at + 1])) + 2] = transitions[at + 2];

  const symbols = terms.map((term) => {
    const symbol = encoder.newTerm(0, alphabet.length);
    const tests = Array.from(alphabet, (value) => encoder.equals(term, value));
    for (const [rank, test] of [...tests, not(encoder.or(tests))].entries())
      encoder.equate(encoder.equals(symbol, rank), test);
    return symbol;
  });
  const last = lastState(encoder, tables, symbols, { ...automaton, stateCount: stateCount + 1, transitions: rows });
  return within(encoder, last, rangesOf(automaton.accepting));
}

function lastState(encoder: Encoder, tables: Tables, terms: readonly Term[], automaton: Automaton): Term {
  let state = encoder.constant(automaton.start);
  for (const term of terms) {
    const next = encoder.newTerm(0, automaton.stateCount - 1);
    tables.post([state, term, next], automaton.transitions);
    state = next;
  }
  return state;
}
