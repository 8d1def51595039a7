/** Judges rules from scratch. It shares no code with the searches, so that it can vouch for their answers. */
import type { Bounds } from "../model/bounds.js";
import { includesSorted } from "../model/domain.js";
import { evaluate } from "../model/evaluate.js";
import type {
  AllDifferentRule,
  CardinalityRule,
  CircuitRule,
  FunctionRule,
  InverseRule,
  LinearRule,
  Rule,
  TableRule,
} from "../model/types.js";

/** How far an assignment is from keeping a rule: 0 exactly when the rule holds. */
export function violationOf(rule: Rule, values: Int32Array): number {
  switch (rule.kind) {
    case "allDifferent":
      return repeats(rule, values);
    case "linear":
      return linearGap(rule, values);
    case "notEqual":
      return equalPairs(rule.pairs, values);
    case "table":
      return Number(inTable(rule, values) !== rule.allowed);
    case "count":
      return gap(rule.variables.filter((v) => includesSorted(rule.values, values[v])).length, rule.min, rule.max);
    case "cardinality":
      return cardinalityGap(rule, values);
    case "circuit":
      return nodesOffCircuit(rule, values);
    case "inverse":
      return unreturned(rule, values);
    case "cumulative":
      return peakExcess(
        rule.starts,
        rule.durations,
        (task) => values[rule.demands[task]],
        values[rule.capacity],
        values,
      );
    case "disjunctive":
      return peakExcess(rule.starts, rule.durations, () => 1, 1, values);
    case "expression":
      return Number(evaluate(rule.expression, values) !== 1);
    case "function":
      return callRule(rule, values);
  }
}

function gap(value: number, min: number, max: number): number {
  return Math.max(0, min - value, value - max);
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

// These two loops are functions of their own because V8 then optimises each once, in the middle of its first long run.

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

function linearGap({ variables, coefficients, relation, constant }: LinearRule, values: Int32Array): number {
  let total = 0;
  for (let i = 0; i < variables.length; i++) total += coefficients[i] * values[variables[i]];
  if (relation === "ne") return Number(total === constant);
  return gap(total, relation === "le" ? -Infinity : constant, relation === "ge" ? Infinity : constant);
}

function equalPairs(pairs: Int32Array, values: Int32Array): number {
  let count = 0;
  for (let i = 0; i < pairs.length; i += 2) if (values[pairs[i]] === values[pairs[i + 1]]) count++;
  return count;
}

function inTable({ variables, tuples }: TableRule, values: Int32Array): boolean {
  for (let row = 0; row < tuples.length; row += variables.length) {
    if (variables.every((variable, column) => values[variable] === tuples[row + column])) return true;
  }
  return false;
}

function cardinalityGap(rule: CardinalityRule, values: Int32Array): number {
  const counts = new Map<number, number>();
  for (const variable of rule.variables) counts.set(values[variable], (counts.get(values[variable]) ?? 0) + 1);
  return rule.values.reduce((total, value, i) => total + gap(counts.get(value) ?? 0, rule.min[i], rule.max[i]), 0);
}

/** The nodes that the walk from node 0 misses, plus one if it does not come back. */
function nodesOffCircuit({ variables, first }: CircuitRule, values: Int32Array): number {
  const visited = new Uint8Array(variables.length);
  let missed = variables.length;
  let node = 0;
  while (node >= 0 && node < variables.length && visited[node] === 0) {
    visited[node] = 1;
    missed--;
    node = values[variables[node]] - first;
  }
  return missed + Number(node !== 0);
}

/** The positions that do not get back to themselves through the inverse. */
function unreturned({ variables, first, inverse, inverseFirst }: InverseRule, values: Int32Array): number {
  return variables.filter((variable, i) => {
    const j = values[variable] - first;
    return j < 0 || j >= inverse.length || values[inverse[j]] - inverseFirst !== i;
  }).length;
}

/** How far the load rises above the capacity at its highest. */
function peakExcess(
  starts: Int32Array,
  durations: Int32Array,
  demandOf: (task: number) => number,
  capacity: number,
  values: Int32Array,
): number {
  const changes = new Map<number, number>();
  starts.forEach((variable, task) => {
    const start = values[variable];
    const end = start + values[durations[task]];
    changes.set(start, (changes.get(start) ?? 0) + demandOf(task));
    changes.set(end, (changes.get(end) ?? 0) - demandOf(task));
  });
  let load = 0;
  let peak = 0;
  for (const [, change] of [...changes].sort(([a], [b]) => a - b)) {
    load += change;
    peak = Math.max(peak, load);
  }
  return Math.max(0, peak - capacity);
}

function callRule(rule: FunctionRule, values: Int32Array): number {
  return rule.violation(rule.variables.map((variable) => values[variable]));
}
