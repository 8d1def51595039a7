import type { Bounds } from "../bounds.js";
import { MAX_VALUE } from "../domain.js";
import { overflow, requireOneEach } from "../validate.js";
import type { ConstraintKind, ExpressionText, Numbers, VariableList } from "./kind.js";

/** The numbers `variables[i] + offsets[i] + i * offsetStep` all differ. */
export interface AllDifferentSpec {
  readonly variables: VariableList;
  readonly offsets?: Numbers;
  readonly offsetStep?: ExpressionText;
}

/** The numbers `variables[i] + offsets[i]` all differ. Each stays within ±MAX_VALUE. */
export interface AllDifferentRule {
  readonly kind: "allDifferent";
  readonly variables: Int32Array;
  readonly offsets: Int32Array | undefined;
}

export const allDifferent: ConstraintKind<AllDifferentRule, AllDifferentSpec> = {
  fields: ["variables", "offsets", "offsetStep"],

  read(spec) {
    const { variables, shifts } = spec.shiftedVariables("variables");
    const listed = spec.integers("offsets");
    const step = spec.has("offsetStep") ? spec.integer("offsetStep") : 0;
    if (listed.length === 0 && step === 0 && shifts.size === 0)
      return { kind: "allDifferent", variables, offsets: undefined };
    if (listed.length > 0) requireOneEach(listed, "offsets", variables, "variables");
    spec.reserve(variables.byteLength);
    return { kind: "allDifferent", variables, offsets: combineOffsets(variables.length, step, listed, shifts) };
  },

  variables: (rule) => rule.variables,
  distinctCount: (rule) => rule.variables.length,

  validate({ variables, offsets }, { min, max, countWork }) {
    if (offsets === undefined) return;
    requireOneEach(offsets, "offsets", variables, "variables");
    for (let i = 0; i < variables.length; i++) {
      countWork?.(1);
      const reach = Math.max(max[variables[i]] + offsets[i], -min[variables[i]] - offsets[i]);
      if (reach > MAX_VALUE) throw overflow("a variable plus its offset", reach, MAX_VALUE);
    }
  },

  violation: repeats,
};

function combineOffsets(
  count: number,
  step: number,
  listed: Int32Array,
  shifts: ReadonlyMap<number, number>,
): Int32Array {
  const offsets = new Int32Array(count);
  const add = (position: number, amount: number): void => {
    const offset = offsets[position] + amount;
    if (Math.abs(offset) > MAX_VALUE) throw overflow("an offset", Math.abs(offset), MAX_VALUE);
    offsets[position] = offset;
  };
  for (let position = 0; position < count; position++) add(position, position * step);
  for (let position = 0; position < listed.length; position++) add(position, listed[position]);
  for (const [position, amount] of shifts) add(position, amount);
  return offsets;
}

/** The terms that repeat an earlier one. */
function repeats({ variables, offsets }: AllDifferentRule, values: Int32Array): number {
  if (variables.length === 0) return 0;
  const { min, max } = termRange(variables, offsets, values);
  const slots = max - min + 1;
  if (slots <= 16 * variables.length) return repeatsAmong(new Uint8Array(slots), min, variables, offsets, values);
  const terms = Float64Array.from(variables, (variable, i) => values[variable] + (offsets?.[i] ?? 0)).sort();
  return terms.filter((term, i) => i > 0 && term === terms[i - 1]).length;
}

// The two loops below have functions of their own, so that V8 optimises each once, during its first long run.

function termRange(variables: Int32Array, offsets: Int32Array | undefined, values: Int32Array): Bounds {
  const range = { min: values[variables[0]] + (offsets?.[0] ?? 0), max: values[variables[0]] + (offsets?.[0] ?? 0) };
  for (let i = 1; i < variables.length; i++) {
    const term = values[variables[i]] + (offsets === undefined ? 0 : offsets[i]);
    range.min = Math.min(range.min, term);
    range.max = Math.max(range.max, term);
  }
  return range;
}

function repeatsAmong(
  seen: Uint8Array,
  least: number,
  variables: Int32Array,
  offsets: Int32Array | undefined,
  values: Int32Array,
): number {
  let count = 0;
  for (let i = 0; i < variables.length; i++) {
    const slot = values[variables[i]] + (offsets === undefined ? 0 : offsets[i]) - least;
    count += seen[slot];
    seen[slot] = 1;
  }
  return count;
}
