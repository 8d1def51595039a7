import type { Work } from "@puzzled/runtime";
import { evaluate } from "../../model/evaluate.js";
import { childrenOf } from "../../model/scope.js";
import type { Expression } from "../../model/types.js";
import { directVariables, sumsAtMostZero, type Term } from "../decoding/analysis.js";
import type { ArcConditions } from "./arc-conditions.js";

/** The weights of all the arcs in use add up to at most the limit, as with a tank of fuel or a number of vehicles. */
export interface ArcBudget {
  readonly weights: Float64Array;
  readonly limit: number;
}

const MAX_BUDGETS = 4;

/** Reads sums in which each term depends on one arc as a weight for each arc. */
export class ArcSums {
  /** An assignment in which no arc is used. Other variables have their least values. */
  private readonly values: Int32Array;

  constructor(private readonly conditions: ArcConditions) {
    this.values = conditions.inlined.model.min.slice();
    conditions.encoding.clear(this.values);
  }

  /** The arc variable that a term depends on, if there is exactly one. */
  driverOf({ expression }: Term): number | undefined {
    const drivers = [...directVariables(expression)].filter(
      (variable) => this.conditions.isArcVariable[variable] === 1,
    );
    return drivers.length === 1 ? drivers[0] : undefined;
  }

  /**
   * Adds a term to the weights of its driver's arcs, and returns the part of it that does not depend on them. An arc on
   * which the term is undefined gets NaN.
   */
  *addTerm(term: Term, driver: number, weights: Float64Array): Work<number> {
    const { values } = this;
    const { encoding, meter } = this.conditions;
    const arcs = encoding.arcsOf(driver);
    const idle = values[driver];
    const base = term.coefficient * evaluate(term.expression, values) || 0;
    const set = (variable: number, value: number): void => {
      if (variable === driver) values[variable] = value;
    };
    // A flag that is not set still has a value. A successor always chooses an arc, so its arcs carry the whole term.
    const constant = arcs.length <= 1 ? base : 0;
    for (const arc of arcs) {
      encoding.use(Math.floor(arc / encoding.size), arc % encoding.size, set);
      weights[arc] += term.coefficient * evaluate(term.expression, values) - constant;
    }
    values[driver] = idle;
    if (meter.spend(10 + 3 * arcs.length)) yield;
    return constant;
  }

  *readBudgets(reserve: (bytes: number) => void): Work<ArcBudget[]> {
    const { undriven, evaluator, encoding, meter } = this.conditions;
    const budgets: ArcBudget[] = [];
    for (const condition of undriven) {
      for (const terms of sumsAtMostZero(condition)) {
        if (meter.spend(10 * terms.length)) yield;
        const drivers = terms.map((term) =>
          directVariables(term.expression).size === 1 ? this.driverOf(term) : undefined,
        );
        const isSelfContained = terms.every(
          ({ expression }, i) => drivers[i] === undefined || !readsOthers(expression),
        );
        if (budgets.length === MAX_BUDGETS || !isSelfContained || drivers.filter((d) => d !== undefined).length < 2)
          continue;
        const [least, most] = terms.reduce(
          (totals, { coefficient, expression }, i) => {
            evaluator.bound(expression);
            const ends = [coefficient * evaluator.min, coefficient * evaluator.max].sort((a, b) => a - b);
            return drivers[i] === undefined
              ? [totals[0] + ends[0], totals[1] + ends[0]]
              : [totals[0], totals[1] + ends[1]];
          },
          [0, 0],
        );
        if (most <= 0) continue;
        reserve(8 * encoding.size ** 2);
        const weights = new Float64Array(encoding.size ** 2);
        let limit = -least;
        for (const [i, driver] of drivers.entries())
          if (driver !== undefined) limit -= yield* this.addTerm(terms[i], driver, weights);
        yield* meter.inRanges(weights.length, (from, to) => {
          for (let arc = from; arc < to; arc++) weights[arc] ||= 0;
        });
        budgets.push({ weights, limit });
      }
    }
    return budgets;
  }
}

/** Whether an expression selects among variables, whose values the arc alone does not settle. */
function readsOthers(expression: Expression): boolean {
  if (expression.op === "element" && expression.operands.some(({ op }) => op !== "constant")) return true;
  return expression.op === "element" ? readsOthers(expression.index) : childrenOf(expression).some(readsOthers);
}
