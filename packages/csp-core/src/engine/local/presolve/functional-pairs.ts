import type { Work, WorkMeter } from "@puzzled/runtime";
import { violationOf } from "../../check/violation.js";
import { domainSize, inDomain, valueAt } from "../../model/domain.js";
import { evaluate } from "../../model/evaluate.js";
import { variable as variableNode } from "../../model/expressions.js";
import { variablesIn, variablesOf } from "../../model/scope.js";
import type { Constraint, Definition, Model } from "../../model/types.js";

/** A constraint is examined only if it has at most this many pairs of values, and reads this many definitions. */
const MAX_PAIRS = 1 << 14;
const MAX_DEFINITIONS = 4;
/** The widest variable that may index a table of partners. */
const MAX_SPAN = 1 << 12;
const MAX_TUPLE_VALUES = 256;
const MAX_WORK = 4_000_000;

/** A constraint's two free variables, and the definitions between them and it, each after its inputs. */
interface Pair {
  readonly free: readonly number[];
  readonly steps: readonly Definition[];
}

/**
 * Finds hard constraints on two variables where each value of one allows at most one value of the other, as
 * `|x - y| = 238` may over sparse domains. No move of one variable keeps such a constraint, so the other is defined as a
 * lookup, and the two move together. The result has the same solutions.
 */
export function* defineFunctionalPairs(model: Model, meter: WorkMeter): Work<Model> {
  const rules = model.constraints.filter(mayBeFunctional);
  if (rules.length === 0) return model;
  const definitions = new Map(model.definitions.map((definition) => [definition.variable, definition]));
  // The variables of a global constraint have moves of their own, which need them to be free.
  const taken = new Uint8Array(model.variableCount);
  for (const rule of model.constraints) {
    if (rule.kind === "expression" || rule.kind === "linear" || rule.kind === "table") continue;
    for (const variable of variablesOf(rule)) taken[variable] = 1;
    if (meter.spend(10)) yield;
  }
  const [min, max, setIndex, sets] = [model.min.slice(), model.max.slice(), model.setIndex.slice(), [...model.sets]];
  const values = model.min.slice();
  const lookups: Definition[] = [];
  const replaced = new Set<Constraint>();
  const began = meter.steps;
  for (const rule of rules) {
    if (meter.steps - began > MAX_WORK) break;
    if (meter.sliceIsOver()) yield;
    const pair = pairOf(rule, model, definitions, meter);
    if (pair === undefined || pair.free.some((variable) => taken[variable] === 1)) continue;
    for (const [key, other] of [pair.free, pair.free.toReversed()]) {
      const partners = yield* partnersOf(rule, pair.steps, key, other, model, values, meter);
      if (partners === undefined) continue;
      const keys = Int32Array.from(partners.keys());
      min[key] = keys[0];
      max[key] = keys[keys.length - 1];
      setIndex[key] = max[key] - min[key] + 1 === keys.length ? -1 : sets.push(keys) - 1;
      const table = new Int32Array(max[key] - min[key] + 1).fill(model.min[other]);
      for (const [value, partner] of partners) table[value - min[key]] = partner;
      const expression = { op: "lookup", index: variableNode(key), first: min[key], values: table } as const;
      lookups.push({ variable: other, expression });
      // The table holds only values of the domain, so its holes need no check.
      setIndex[other] = -1;
      taken[key] = taken[other] = 1;
      replaced.add(rule);
      break;
    }
  }
  if (lookups.length === 0) return model;
  const constraints = model.constraints.filter((rule) => !replaced.has(rule));
  return { ...model, min, max, setIndex, sets, definitions: lookups.concat(model.definitions), constraints };
}

function mayBeFunctional(rule: Constraint): boolean {
  if (rule.weight > 0) return false;
  return rule.kind === "table"
    ? rule.variables.length === 2 && rule.tuples.length <= MAX_TUPLE_VALUES
    : rule.kind === "expression" && rule.expression.op === "eq";
}

function pairOf(
  rule: Constraint,
  model: Model,
  definitions: ReadonlyMap<number, Definition>,
  meter: WorkMeter,
): Pair | undefined {
  const free: number[] = [];
  const steps: Definition[] = [];
  let opened = 0;
  const visit = (variables: Int32Array): boolean => {
    meter.steps += 20 + 4 * variables.length;
    return variables.every((variable) => {
      const definition = definitions.get(variable);
      if (definition !== undefined)
        return ++opened <= MAX_DEFINITIONS && visit(variablesIn(definition.expression)) && steps.push(definition) > 0;
      return model.min[variable] === model.max[variable] || free.includes(variable) || free.push(variable) <= 2;
    });
  };
  if (!visit(variablesOf(rule)) || free.length < 2) return undefined;
  return domainSize(model, free[0]) * domainSize(model, free[1]) <= MAX_PAIRS ? { free, steps } : undefined;
}

/** For each value of `key` that has one, in ascending order, its only partner. Undefined if some value has two, or none has any. */
function* partnersOf(
  rule: Constraint,
  steps: readonly Definition[],
  key: number,
  other: number,
  model: Model,
  values: Int32Array,
  meter: WorkMeter,
): Work<Map<number, number> | undefined> {
  if (model.max[key] - model.min[key] >= MAX_SPAN) return undefined;
  const derive = ({ variable, expression }: Definition): boolean => {
    const value = evaluate(expression, values);
    values[variable] = value;
    return inDomain(model, variable, value);
  };
  const workPerPair = 4 + 4 * steps.length + (rule.kind === "table" ? rule.tuples.length >> 1 : 0);
  const partners = new Map<number, number>();
  for (let rank = 0; rank < domainSize(model, key); rank++) {
    values[key] = valueAt(model, key, rank);
    for (let otherRank = 0; otherRank < domainSize(model, other); otherRank++) {
      values[other] = valueAt(model, other, otherRank);
      if (meter.spend(workPerPair)) yield;
      if (!steps.every(derive) || violationOf(rule, values) > 0) continue;
      if (partners.has(values[key])) return undefined;
      partners.set(values[key], values[other]);
    }
  }
  return partners.size > 0 ? partners : undefined;
}
