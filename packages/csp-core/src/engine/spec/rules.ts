/** Reads each kind of rule from its field in a ConstraintSpec. A new kind gets an entry in `RULE_READERS`. */
import { sortedSet } from "../model/domain.js";
import { binary } from "../model/expressions.js";
import { type FunctionRule, MAX_VALUE, type Relation, type Rule } from "../model/types.js";
import { overflow, requireOneEach } from "../model/validate.js";
import type { Field } from "./field.js";
import { pick } from "./fold.js";
import { BYTES } from "./memory-account.js";
import type { SpecReader } from "./reader.js";
import { ruleFor } from "./recognize.js";
import type { RuleSpecs } from "./spec.js";

const MAX_SAFE = Number.MAX_SAFE_INTEGER;

/** Gives two rules for a sum with two bounds, and otherwise one. */
type RuleReader = (field: Field, read: SpecReader) => Rule | Rule[];

export const RULE_READERS: Record<keyof RuleSpecs, RuleReader> = {
  expression: (field, read) => ruleFor(read.scope.condition(read.expression(field))),

  allDifferent(field, read) {
    const spec = field.fields(["variables", "offsets", "offsetStep"]);
    const shifts = new Map<number, number>();
    const variables = read.idsOf(read.parts(spec.variables), (entry, position) => {
      // An entry such as `x + 3` is an offset, and needs no variable of its own.
      if (entry.op !== "sum" || entry.operands.length !== 1 || entry.coefficients[0] !== 1)
        return read.variableFor(entry);
      shifts.set(position, entry.constant);
      return read.variableFor(entry.operands[0]);
    });
    const listed = read.integers(spec.offsets);
    const step = spec.offsetStep.present ? spec.offsetStep.integer() : 0;
    if (listed.length === 0 && step === 0 && shifts.size === 0)
      return { kind: "allDifferent", variables, offsets: undefined };
    if (listed.length > 0) requireOneEach(listed, "offsets", variables, "variables");
    read.memory.charge(variables.length * BYTES.entry);
    return { kind: "allDifferent", variables, offsets: combineOffsets(variables.length, step, listed, shifts) };
  },

  linear(field, read) {
    const spec = field.fields(["variables", "coefficients", "equalTo", "notEqualTo", "atLeast", "atMost"]);
    const variables = read.variables(spec.variables);
    const listed = read.integers(spec.coefficients, -MAX_SAFE, MAX_SAFE);
    read.memory.charge(variables.length * Float64Array.BYTES_PER_ELEMENT);
    const coefficients = listed.length > 0 ? Float64Array.from(listed) : new Float64Array(variables.length).fill(1);
    const bounds = readBounds(
      field,
      { eq: spec.equalTo, ne: spec.notEqualTo, ge: spec.atLeast, le: spec.atMost },
      -MAX_SAFE,
      MAX_SAFE,
    );
    return [...bounds].map(([relation, constant]) => ({ kind: "linear", variables, coefficients, relation, constant }));
  },

  notEqual(field, read) {
    const spec = field.fields(["variables", "pairs"]);
    const variables = read.variables(spec.variables);
    requireRowsOf(2, spec.pairs);
    const positions = Int32Array.from(read.integers(spec.pairs, 0, variables.length - 1));
    return { kind: "notEqual", pairs: positions.map((position) => variables[position]) };
  },

  table(field, read) {
    const spec = field.fields(["variables", "tuples", "forbidden"]);
    const variables = read.variables(spec.variables);
    requireRowsOf(variables.length, spec.tuples);
    return {
      kind: "table",
      variables,
      tuples: Int32Array.from(read.integers(spec.tuples)),
      allowed: !spec.forbidden.boolean(),
    };
  },

  element(field, read) {
    const spec = field.fields(["index", "items", "value"]);
    const picked = pick(read.entries(spec.items), read.expression(spec.index));
    return { kind: "expression", expression: binary("eq", picked, read.expression(spec.value)) };
  },

  count(field, read) {
    const spec = field.fields(["variables", "values", "equalTo", "atLeast", "atMost"]);
    const variables = read.variables(spec.variables);
    const values = sortedSet(countedValues(spec.values, read));
    const bounds = readBounds(field, { eq: spec.equalTo, ge: spec.atLeast, le: spec.atMost }, 0, MAX_VALUE);
    const min = bounds.get("eq") ?? bounds.get("ge") ?? 0;
    return {
      kind: "count",
      variables,
      values,
      min,
      max: bounds.get("eq") ?? bounds.get("le") ?? Math.max(min, variables.length),
    };
  },

  cardinality(field, read) {
    const spec = field.fields(["variables", "values", "atLeast", "atMost"]);
    const variables = read.variables(spec.variables);
    const values = Int32Array.from(countedValues(spec.values, read));
    const [least, most] = [read.integers(spec.atLeast, 0), read.integers(spec.atMost, 0)];
    if (least.length + most.length === 0) throw field.error("no bound is given; expected atLeast, atMost or both");
    const min = least.length > 0 ? Int32Array.from(least) : new Int32Array(values.length);
    const max = most.length > 0 ? Int32Array.from(most) : min.map((bound) => Math.max(bound, variables.length));
    const crossed = min.findIndex((bound, i) => bound > max[i]);
    if (crossed >= 0)
      throw field.error(`for the value ${values[crossed]}, atLeast ${min[crossed]} is above atMost ${max[crossed]}`);
    return { kind: "cardinality", variables, values, min, max };
  },

  circuit: (field, read) => ({
    kind: "circuit",
    variables: read.variables(field.fields(["variables"]).variables),
    first: 0,
  }),

  inverse(field, read) {
    const spec = field.fields(["variables", "inverse"]);
    return {
      kind: "inverse",
      variables: read.variables(spec.variables),
      first: 0,
      inverse: read.variables(spec.inverse),
      inverseFirst: 0,
    };
  },

  cumulative(field, read) {
    const spec = field.fields(["starts", "durations", "demands", "capacity"]);
    const [starts, durations, demands] = [spec.starts, spec.durations, spec.demands].map((list) =>
      read.variables(list),
    );
    return {
      kind: "cumulative",
      starts,
      durations,
      demands,
      capacity: read.variableFor(read.expression(spec.capacity)),
    };
  },

  disjunctive(field, read) {
    const spec = field.fields(["starts", "durations"]);
    return { kind: "disjunctive", starts: read.variables(spec.starts), durations: read.variables(spec.durations) };
  },

  function(field, read) {
    const spec = field.fields(["variables", "holds", "violation"]);
    if (spec.holds.present && spec.violation.present) throw field.error("give either holds or violation, not both");
    const violation = spec.violation.present ? guardViolation(spec.violation) : guardTest(spec.holds);
    return { kind: "function", variables: read.variables(spec.variables), violation };
  },
};

function combineOffsets(
  count: number,
  step: number,
  listed: readonly number[],
  shifts: ReadonlyMap<number, number>,
): Int32Array {
  const offsets = new Int32Array(count);
  const add = (position: number, amount: number): void => {
    const offset = offsets[position] + amount;
    if (Math.abs(offset) > MAX_VALUE) throw overflow("an offset", Math.abs(offset), MAX_VALUE);
    offsets[position] = offset;
  };
  for (let position = 0; position < count; position++) add(position, position * step);
  for (const [position, amount] of [...listed.entries(), ...shifts]) add(position, amount);
  return offsets;
}

/** The bounds that are set: one of any kind, or a lower and an upper one. */
function readBounds(
  rule: Field,
  fields: Partial<Record<Relation, Field>>,
  min: number,
  max: number,
): Map<Relation, number> {
  const all = Object.entries(fields) as [Relation, Field][];
  const bounds = new Map(
    all.filter(([, field]) => field.present).map(([relation, field]) => [relation, field.integer(min, max)]),
  );
  const [least, most] = [bounds.get("ge"), bounds.get("le")];
  if (bounds.size !== (least !== undefined && most !== undefined ? 2 : 1)) {
    const expected = `one of ${all.map(([, field]) => field.path.at(-1)).join(", ")}, or both atLeast and atMost`;
    throw rule.error(`${bounds.size} bounds are given; expected ${expected}`, { expected });
  }
  if (least !== undefined && most !== undefined && least > most)
    throw rule.error(`atLeast ${least} is above atMost ${most}`);
  return bounds;
}

function countedValues(field: Field, read: SpecReader): number[] {
  const values = read.integers(field);
  if (values.length === 0) throw field.error("no values are listed; expected at least one to count");
  return values;
}

function requireRowsOf(width: number, field: Field): void {
  const [, found] = field.nesting();
  if (found !== undefined && found !== width) throw field.error(`each row has ${found} entries; expected ${width}`);
}

function callable(field: Field): (values: Int32Array) => unknown {
  if (typeof field.value !== "function") throw field.mismatch("a function, which only the library can take");
  return field.value as (values: Int32Array) => unknown;
}

function guardTest(field: Field): FunctionRule["violation"] {
  const holds = callable(field);
  return (values) => {
    const answer = holds(values);
    if (typeof answer !== "boolean")
      throw field.error(`the function returned ${String(answer)}; expected true or false`);
    return answer ? 0 : 1;
  };
}

function guardViolation(field: Field): FunctionRule["violation"] {
  const violation = callable(field);
  return (values) => {
    const amount = violation(values);
    if (typeof amount !== "number" || !(amount >= 0)) {
      throw field.error(`the function returned ${String(amount)}; expected a number that is 0 or more`);
    }
    return Math.min(Math.ceil(amount), MAX_VALUE);
  };
}
