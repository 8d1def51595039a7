import { sortedSet } from "../domain.js";
import { invalidModel } from "../validate.js";
import type { ConstraintKind, ExpressionText, Numbers, VariableList } from "./kind.js";

/** A finite automaton reads the variables' values in order, from the state `start`, and ends in an `accepting` state. */
export interface RegularSpec {
  readonly variables: VariableList;
  /** Rows of state, value and next state. A value that has no row in the present state is forbidden there. */
  readonly transitions: Numbers;
  /** Default: 0. */
  readonly start?: ExpressionText;
  /** Default, and if the list is empty: every state. */
  readonly accepting?: Numbers;
}

/** A deterministic finite automaton, whose states are numbered from 0 up to `stateCount`. */
export interface Automaton {
  readonly stateCount: number;
  /** Rows of state, value and next state, end to end. No two rows have the same state and value. */
  readonly transitions: Int32Array;
  readonly start: number;
  /** Ascending, without repeats. */
  readonly accepting: Int32Array;
}

/** The automaton accepts the sequence of the variables' values. */
export interface RegularRule extends Automaton {
  readonly kind: "regular";
  readonly variables: Int32Array;
}

export const regular: ConstraintKind<RegularRule, RegularSpec> = {
  fields: ["variables", "transitions", "start", "accepting"],

  read(spec) {
    const variables = spec.variables("variables");
    if (!spec.has("transitions")) throw spec.mismatch("transitions", "rows of state, value and next state");
    spec.requireRowsOf("transitions", 3);
    const start = spec.has("start") ? spec.integer("start") : 0;
    const accepting = spec.integers("accepting");
    const automaton = automatonOf(spec.integers("transitions"), start, accepting.length > 0 ? accepting : undefined);
    return { kind: "regular", variables, ...automaton };
  },

  variables: (rule) => rule.variables,
  distinctCount: () => 0,
  // `automatonOf` has checked the automaton.
  validate() {},

  /** The values that are left when the automaton gets stuck, or 1 if it ends in a state that does not accept. */
  violation({ variables, transitions, start, accepting }, values) {
    const successors = new Map<string, number>();
    for (let row = 0; row < transitions.length; row += 3)
      successors.set(`${transitions[row]} ${transitions[row + 1]}`, transitions[row + 2]);
    let state = start;
    for (const [position, variable] of variables.entries()) {
      const next = successors.get(`${state} ${values[variable]}`);
      if (next === undefined) return variables.length - position;
      state = next;
    }
    return Number(!accepting.includes(state));
  },
};

/** Numbers the states from 0, drops repeated rows, and refuses rows that disagree. Without `accepting`, all states accept. */
export function automatonOf(rows: ArrayLike<number>, start: number, accepting?: Iterable<number>): Automaton {
  if (rows.length % 3 !== 0)
    throw invalidModel(`the ${rows.length} numbers do not divide into rows of state, value and next state`);
  const numbers = new Map([[start, 0]]);
  const numberOf = (state: number): number => {
    if (!numbers.has(state)) numbers.set(state, numbers.size);
    return numbers.get(state) ?? 0;
  };
  const successors = new Map<string, number>();
  const transitions: number[] = [];
  for (let row = 0; row < rows.length; row += 3) {
    const [state, value, next] = [rows[row], rows[row + 1], rows[row + 2]];
    const known = successors.get(`${state} ${value}`);
    if (known === next) continue;
    if (known !== undefined)
      throw invalidModel(
        `in the state ${state}, the value ${value} leads to both ${known} and ${next}; give one next state`,
      );
    successors.set(`${state} ${value}`, next);
    transitions.push(numberOf(state), value, numberOf(next));
  }
  const accepted = sortedSet([...(accepting ?? numbers.keys())].map(numberOf));
  return { stateCount: numbers.size, transitions: new Int32Array(transitions), start: 0, accepting: accepted };
}
