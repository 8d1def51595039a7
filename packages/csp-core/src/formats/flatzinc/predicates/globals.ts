/** The global constraints that the solver library in `minizinc/` passes on whole. */
import { MAX_VALUE, type Rule } from "../../../engine/model/types.js";
import { overflow, requireOneEach } from "../../../engine/model/validate.js";
import { asConstants, fitsInt32 } from "../constants.js";
import { IntSet } from "../int-set.js";
import { type Term, UNBOUNDED } from "../program.js";
import { splitOffset } from "./lowering.js";
import { type Meaning, type Operands, type Predicate, predicate } from "./meaning.js";

const NATURALS = IntSet.range(0, UNBOUNDED);

/** `amounts` are the terms that cannot be negative. */
function whole(rule: (operands: Operands) => Rule, amounts: readonly Term[] = []): Meaning {
  return { form: "global", rule, narrows: amounts.map((term) => [term, NATURALS]) };
}

function variablesFor(terms: readonly Term[], operands: Operands): Int32Array {
  return Int32Array.from(terms, (term) => operands.variableFor(operands.at(term)));
}

function int32(value: number): number {
  if (!fitsInt32(value)) throw overflow("a constant here", Math.abs(value), MAX_VALUE);
  return value;
}

const IMPOSSIBLE: Rule = { kind: "expression", expression: { op: "constant", value: 0 } };

const allDifferent = predicate(["ints"], (terms) =>
  whole((operands) => {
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
  whole((operands) => {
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
  whole((operands) => {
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
    whole((operands) => ({
      kind: "table",
      variables: variablesFor(terms, operands),
      tuples: asConstants(rows) ?? Int32Array.from(rows, int32),
      allowed: true,
    })),
  ),

  puzzled_circuit: predicate(["ints", "constant"], (terms, first) =>
    whole((operands) => ({ kind: "circuit", variables: variablesFor(terms, operands), first: int32(first) })),
  ),

  /** Each list comes with its own first index, which is the least value in the other. */
  puzzled_inverse: predicate(["ints", "constant", "ints", "constant"], (f, fFirst, g, gFirst) =>
    whole((operands) => ({
      kind: "inverse",
      variables: variablesFor(f, operands),
      first: int32(gFirst),
      inverse: variablesFor(g, operands),
      inverseFirst: int32(fFirst),
    })),
  ),

  fzn_cumulative: predicate(["ints", "ints", "ints", "int"], (starts, durations, demands, capacity) =>
    whole(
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
    whole(
      (operands) => ({
        kind: "disjunctive",
        starts: variablesFor(starts, operands),
        durations: variablesFor(durations, operands),
      }),
      durations,
    ),
  ),
};
