/** The global constraints that the solver library in `minizinc/` passes on without decomposing them. */
import { automatonOf } from "../../../engine/model/constraints/regular.js";
import { sortedSet } from "../../../engine/model/domain.js";
import { MAX_VALUE, type Rule } from "../../../engine/model/types.js";
import { overflow, requireOneEach } from "../../../engine/model/validate.js";
import { product } from "../../../engine/spec/fold.js";
import { asConstants, fitsInt32 } from "../constants.js";
import { IntSet } from "../int-set.js";
import { type Term, UNBOUNDED } from "../program.js";
import { splitOffset } from "./lowering.js";
import { type Meaning, type Operands, type Predicate, predicate } from "./meaning.js";

const NATURALS = IntSet.range(0, UNBOUNDED);

/** `amounts` are the terms that cannot be negative. */
function globalRule(rule: (operands: Operands) => Rule, amounts: readonly Term[] = []): Meaning {
  return { form: "global", rule, narrows: amounts.map((term) => [term, NATURALS]) };
}

function variablesFor(terms: readonly Term[], operands: Operands): Int32Array {
  return Int32Array.from(terms, (term) => operands.variableFor(operands.at(term)));
}

function int32(value: number): number {
  if (!fitsInt32(value)) throw overflow("a constant here", Math.abs(value), MAX_VALUE);
  return value;
}

function packed(constants: readonly number[]): Int32Array {
  return asConstants(constants) ?? Int32Array.from(constants, int32);
}

const IMPOSSIBLE: Rule = { kind: "expression", expression: { op: "constant", value: 0 } };

const allDifferent = predicate(["ints"], (terms) =>
  globalRule((operands) => {
    const parts = terms.map((term) => splitOffset(operands.at(term)));
    const offsets = Int32Array.from(parts, ({ offset }) => offset);
    return {
      kind: "allDifferent",
      variables: Int32Array.from(parts, ({ base }) => operands.variableFor(base)),
      offsets: offsets.some((offset) => offset !== 0) ? offsets : undefined,
    };
  }),
);

const cardinality = predicate(["ints", "constants", "constants", "constants"], (terms, cover, least, most) =>
  globalRule((operands) => {
    requireOneEach(least, "lower bounds", cover, "values");
    requireOneEach(most, "upper bounds", cover, "values");
    // A value that is listed twice must meet both pairs of bounds.
    const bounds = new Map<number, { min: number; max: number }>();
    cover.forEach((value, i) => {
      const { min, max } = bounds.get(value) ?? { min: 0, max: terms.length };
      bounds.set(int32(value), { min: Math.max(min, least[i]), max: Math.min(max, most[i]) });
    });
    if ([...bounds.values()].some(({ min, max }) => min > max)) return IMPOSSIBLE;
    return {
      kind: "cardinality",
      variables: variablesFor(terms, operands),
      values: Int32Array.from(bounds.keys()),
      min: Int32Array.from(bounds.values(), ({ min }) => min),
      max: Int32Array.from(bounds.values(), ({ max }) => max),
    };
  }),
);

const count = predicate(["ints", "constant", "constant", "constant"], (terms, value, least, most) =>
  globalRule((operands) => {
    const [min, max] = [Math.max(0, least), Math.min(most, terms.length)];
    if (min > max) return IMPOSSIBLE;
    return { kind: "count", variables: variablesFor(terms, operands), values: Int32Array.of(int32(value)), min, max };
  }),
);

export const GLOBALS: Readonly<Record<string, Predicate>> = {
  fzn_all_different_int: allDifferent,
  all_different_int: allDifferent,
  fzn_global_cardinality_low_up: cardinality,
  puzzled_count: count,

  puzzled_table: predicate(["ints", "constants"], (terms, rows) =>
    globalRule((operands) => ({
      kind: "table",
      variables: variablesFor(terms, operands),
      tuples: packed(rows),
      allowed: true,
    })),
  ),

  puzzled_circuit: predicate(["ints", "constant"], (terms, first) =>
    globalRule((operands) => ({ kind: "circuit", variables: variablesFor(terms, operands), first: int32(first) })),
  ),

  puzzled_subcircuit: predicate(["ints", "constant"], (terms, first) =>
    globalRule((operands) => ({ kind: "subcircuit", variables: variablesFor(terms, operands), first: int32(first) })),
  ),

  puzzled_routes: predicate(["ints", "constant", "constant", "constant"], (terms, first, depots, optional) =>
    globalRule((operands) => ({
      kind: "routes",
      variables: variablesFor(terms, operands),
      first: int32(first),
      depots,
      optional: optional !== 0,
    })),
  ),

  puzzled_regular: predicate(["ints", "constants", "constant", "set"], (terms, rows, start, accepting) =>
    globalRule((operands) => {
      const transitions = packed(rows);
      const states = sortedSet([start, ...new Set(transitions.filter((_, i) => i % 3 === 2))]);
      const automaton = automatonOf(
        transitions,
        int32(start),
        states.filter((state) => !accepting.within(state, state).isEmpty),
      );
      return { kind: "regular", variables: variablesFor(terms, operands), ...automaton };
    }),
  ),

  puzzled_bin_packing: predicate(["ints", "constant", "constants", "ints"], (bins, first, sizes, capacities) =>
    globalRule((operands) => ({
      kind: "binPacking",
      variables: variablesFor(bins, operands),
      first: int32(first),
      sizes: packed(sizes),
      capacities: variablesFor(capacities, operands),
    })),
  ),

  puzzled_tasks: predicate(
    ["ints", "ints", "bools", "constants", "constants"],
    (starts, durations, present, families, times) =>
      globalRule((operands) => {
        requireOneEach(present, "conditions", durations, "durations");
        const { at } = operands;
        const familyCount = Math.round(Math.sqrt(times.length));
        return {
          kind: "disjunctive",
          starts: variablesFor(starts, operands),
          durations: Int32Array.from(durations, (duration, i) =>
            operands.variableFor(product(at(duration), at(present[i]))),
          ),
          setups: times.length > 0 ? { families: packed(families), familyCount, times: packed(times) } : undefined,
        };
      }, durations),
  ),

  /** Each list comes with its own first index, which is the least value in the other. */
  puzzled_inverse: predicate(["ints", "constant", "ints", "constant"], (f, fFirst, g, gFirst) =>
    globalRule((operands) => ({
      kind: "inverse",
      variables: variablesFor(f, operands),
      first: int32(gFirst),
      inverse: variablesFor(g, operands),
      inverseFirst: int32(fFirst),
    })),
  ),

  fzn_cumulative: predicate(["ints", "ints", "ints", "int"], (starts, durations, demands, capacity) =>
    globalRule(
      (operands) => ({
        kind: "cumulative",
        starts: variablesFor(starts, operands),
        durations: variablesFor(durations, operands),
        demands: variablesFor(demands, operands),
        capacity: operands.variableFor(operands.at(capacity)),
      }),
      [...durations, ...demands, capacity],
    ),
  ),

  fzn_disjunctive: predicate(["ints", "ints"], (starts, durations) =>
    globalRule(
      (operands) => ({
        kind: "disjunctive",
        starts: variablesFor(starts, operands),
        durations: variablesFor(durations, operands),
      }),
      durations,
    ),
  ),
};
