import type { Work } from "@puzzled/runtime";
import { evaluate } from "../../model/evaluate.js";
import { variablesIn } from "../../model/scope.js";
import type { Expression } from "../../model/types.js";
import { monotonicityOf, type Term, termsOf } from "../decoding/analysis.js";
import { asCondition } from "../decoding/inlined-model.js";
import type { ArcConditions } from "./arc-conditions.js";
import type { ArcSums } from "./arc-sums.js";
import type { Dimension } from "./dimensions.js";
import type { Quantities } from "./quantities.js";

/** A customer whose value in a dimension is above `due` costs `fixed`, and `rate` for each unit above it. */
export interface LatePenalty {
  readonly due: number;
  readonly fixed: number;
  readonly rate: number;
}

export interface RouteCosts {
  /** Each arc's cost. The arc from a customer to itself stands for skipping it. */
  readonly costs: Float64Array;
  /** For each dimension that has any, each node's penalties. */
  readonly latePenalties: readonly (readonly LatePenalty[][] | undefined)[];
  /** Whether the cost is a maximum over the routes, such as the time at which the last one ends. */
  readonly isBottleneck: boolean;
}

export function penaltyAt(penalties: readonly LatePenalty[], value: number): number {
  let total = 0;
  for (let i = 0; i < penalties.length; i++)
    if (value > penalties[i].due) total += penalties[i].fixed + penalties[i].rate * (value - penalties[i].due);
  return total;
}

/**
 * Reads the terms of the cost that depend on one arc, and those that depend on one customer's time or load. Where other
 * terms depend on a dimension, such as the times at which routes end, its transits stand in for them as arc costs.
 */
export function* readCosts(
  conditions: ArcConditions,
  quantities: Quantities,
  sums: ArcSums,
  dimensions: readonly Dimension[],
): Work<RouteCosts> {
  const { inlined, encoding, meter } = conditions;
  const { quantityOf, nodeOf } = quantities;
  const costs = new Float64Array(encoding.size ** 2);
  const latePenalties = dimensions.map((): LatePenalty[][] | undefined => undefined);
  const values = inlined.model.min.slice();
  const unread: Term[] = [];
  let hasArcCosts = false;
  for (const term of [...termsOf(inlined.cost).flatMap(withoutFloor), ...softTerms(conditions)]) {
    const driver = sums.driverOf(term);
    hasArcCosts ||= driver !== undefined;
    if (driver !== undefined) {
      yield* sums.addTerm(term, driver, costs);
      continue;
    }
    const late = asLatePenalty(term, conditions, quantities, values);
    const index = dimensions.findIndex(
      ({ quantity, sign }) => late && quantity === quantityOf[late.variable] && sign === 1,
    );
    if (late && index >= 0 && !dimensions[index].resetsAt(nodeOf[late.variable])) {
      latePenalties[index] ??= Array.from({ length: encoding.size }, () => []);
      latePenalties[index][nodeOf[late.variable]].push(late.penalty);
    } else if (term.expression.op !== "constant") unread.push(term);
    if (meter.spend(200)) yield;
  }

  const rest: Expression = { op: "max", operands: unread.map(({ expression }) => expression) };
  const dependence = monotonicityOf(rest, quantityOf.length);
  for (const dimension of dimensions.filter(({ sign }) => sign === 1)) {
    const isOwn = (variable: number): boolean => quantityOf[variable] === dimension.quantity;
    const linear = unread.find(
      ({ coefficient, expression }) => coefficient > 0 && expression.op === "variable" && isOwn(expression.variable),
    );
    const matters = !inlined.model.objective || dependence.some((flags, variable) => flags !== 0 && isOwn(variable));
    const weight = linear?.coefficient ?? Number(matters && !hasArcCosts);
    if (weight === 0) continue;
    yield* meter.inRanges(costs.length, (from, to) => {
      for (let arc = from; arc < to; arc++) costs[arc] += weight * dimension.increaseAlong(arc);
    });
  }
  return {
    costs,
    latePenalties,
    isBottleneck: !hasArcCosts && unread.length === 1 && unread[0].expression.op === "max",
  };
}

/** `total >= Σ legs`, with `total` minimised, is inlined as `max(least total, Σ legs)`. Its terms are the legs. */
function withoutFloor(term: Term): Term[] {
  const { expression, coefficient } = term;
  const parts =
    expression.op === "max" || expression.op === "min" ? expression.operands.filter(({ op }) => op !== "constant") : [];
  const terms = parts.length === 1 ? termsOf(parts[0], coefficient) : [];
  return terms.length > 2 ? terms : [term];
}

function softTerms({ inlined }: ArcConditions): Term[] {
  return inlined.otherConstraints.flatMap((constraint) => {
    const operand = constraint.weight > 0 ? asCondition(constraint) : undefined;
    return operand ? [{ coefficient: constraint.weight, expression: { op: "not", operand } }] : [];
  });
}

/**
 * Fits a penalty to a term that rises with one variable, such as `5 * max(0, time[i] - 90)`. The term may also be a
 * variable `late[i]` that must be at least `time[i] - 90`. `values` is scratch.
 */
function asLatePenalty(
  { coefficient, expression }: Term,
  { evaluator, differences }: ArcConditions,
  { quantityOf }: Quantities,
  values: Int32Array,
): { variable: number; penalty: LatePenalty } | undefined {
  const [variable, another] = variablesIn(expression);
  if (variable === undefined || another !== undefined) return undefined;
  const [low, high] = [evaluator.low[variable], evaluator.high[variable]];
  if (quantityOf[variable] < 0) {
    const link =
      expression.op === "variable" &&
      coefficient > 0 &&
      differences.find(({ from, to }) => to === variable && quantityOf[from] >= 0);
    return link ? { variable: link.from, penalty: { due: low - link.gap, fixed: 0, rate: coefficient } } : undefined;
  }
  const costAt = (value: number): number => {
    values[variable] = value;
    return coefficient * evaluate(expression, values);
  };
  const base = costAt(low);
  if (!(costAt(high) > base)) return undefined;
  let due = low;
  for (let late = high; late - due > 1; ) {
    const middle = Math.floor((due + late) / 2);
    if (costAt(middle) > base) late = middle;
    else due = middle;
  }
  const rate = due + 1 < high ? Math.max(0, costAt(due + 2) - costAt(due + 1)) : 0;
  return { variable, penalty: { due, fixed: costAt(due + 1) - base - rate, rate } };
}
