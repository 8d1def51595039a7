import { constant } from "../../model/expressions.js";
import type { Expression } from "../../model/types.js";
import type { PartialEvaluator } from "./partial-evaluator.js";

/** `constant + Σ coefficients[i] × variables[i] ≤ 0`, over the first `size` terms. With no terms it cannot be met. */
export interface Inequality {
  readonly variables: readonly number[];
  readonly coefficients: readonly number[];
  readonly size: number;
  readonly constant: number;
}

/** `to ≥ from + gap`, between two variables. */
export interface Difference {
  readonly from: number;
  readonly to: number;
  readonly gap: number;
}

export function asDifference({ variables, coefficients, size, constant }: Inequality): Difference | undefined {
  if (size !== 2 || coefficients[0] !== -coefficients[1]) return undefined;
  const from = coefficients[0] > 0 ? 0 : 1;
  return { from: variables[from], to: variables[1 - from], gap: Math.ceil(constant / coefficients[from]) };
}

/** Further terms are replaced by their bounds. */
const MAX_TERMS = 4;

/** The most inequalities that one comparison gives. */
const MAX_ALTERNATIVES = 16;

const ZERO = constant(0);

type Literal = readonly [condition: Expression, truth: boolean];

/**
 * Finds short linear inequalities that a condition implies, under an evaluator's assumptions. This is how structure is
 * found by meaning, whatever the wording. Under `next[3] = 7`, each of these gives `time[3] + 5 − time[7] ≤ 0`:
 *
 *     next[3] == 7 -> time[7] >= time[3] + 5
 *     time[next[3]] == max(opens[next[3]], time[3] + travel[3][next[3]])
 *
 * A part that is not linear is replaced by its bound, so the result may be weaker than the condition.
 */
export class Linearizer implements Inequality {
  readonly variables: number[] = [];
  readonly coefficients: number[] = [];
  size = 0;
  constant = 0;
  /** Which side of an open two-way disjunction to assume, 0 or 1. With -1, such a disjunction implies nothing. */
  branch = -1;
  /** Picks one operand of each `max`, as the digits of a number. `alternatives` counts the ways to pick. */
  private choice = 0;
  private alternatives = 1;

  constructor(readonly evaluator: PartialEvaluator) {}

  /**
   * Calls `visit` with each inequality that follows from a condition's having the given truth. It reuses its argument.
   */
  imply(condition: Expression, visit: (inequality: Inequality) => void, truth = true): void {
    const parts = this.partsOf(condition, truth);
    if (parts?.all) {
      for (const [part, wanted] of parts.literals) this.imply(part, visit, wanted);
    } else if (parts) {
      const open: Literal[] = [];
      if (this.collectOpen(parts.literals, open)) return;
      const chosen = open.length === 1 ? open[0] : open.length === 2 ? open[this.branch] : undefined;
      if (chosen) this.imply(chosen[0], visit, chosen[1]);
      else if (open.length === 0) this.atMost(ZERO, ZERO, -1, visit);
    } else this.implyComparison(condition, visit, truth);
  }

  private implyComparison(condition: Expression, visit: (inequality: Inequality) => void, truth: boolean): void {
    if (condition.op === "le" || condition.op === "lt") {
      const margin = condition.op === "lt" ? -1 : 0;
      if (truth) this.atMost(condition.left, condition.right, margin, visit);
      else this.atMost(condition.right, condition.left, -1 - margin, visit);
    } else if (condition.op === (truth ? "eq" : "ne")) {
      this.atMost(condition.left, condition.right, 0, visit);
      this.atMost(condition.right, condition.left, 0, visit);
    } else if (condition.op === "in" && truth && Number.isNaN(this.evaluator.valueOf(condition.operand))) {
      this.atMost(ZERO, condition.operand, -(condition.ranges[0] ?? 0), visit);
      this.atMost(condition.operand, ZERO, condition.ranges.at(-1) ?? -1, visit);
    } else if (truth) this.atMost(ZERO, condition, -1, visit);
    else this.atMost(condition, ZERO, 0, visit);
  }

  /** A compound condition as literals, of which all must hold, or else at least one. */
  private partsOf(condition: Expression, truth: boolean): { all: boolean; literals: Literal[] } | undefined {
    const { evaluator } = this;
    switch (condition.op) {
      case "not":
        return { all: true, literals: [[condition.operand, !truth]] };
      case "and":
      case "or":
        return {
          all: (condition.op === "and") === truth,
          literals: condition.operands.map((operand) => [operand, truth]),
        };
      case "if":
      case "element": {
        const selected = evaluator.selected(condition);
        return selected && { all: true, literals: [[selected, truth]] };
      }
      case "le":
      case "eq":
      case "ne": {
        const { left, right } = condition;
        if (!evaluator.isCondition(left) || !evaluator.isCondition(right)) return undefined;
        if (condition.op === "le") {
          const antecedent: Literal = [left, !truth];
          return { all: !truth, literals: [antecedent, [right, truth]] };
        }
        const [known, other] = Number.isNaN(evaluator.valueOf(left)) ? [right, left] : [left, right];
        const value = evaluator.valueOf(known);
        if (Number.isNaN(value)) return undefined;
        return { all: true, literals: [[other, (value === 1) === (truth === (condition.op === "eq"))]] };
      }
      default:
        return undefined;
    }
  }

  /** Adds the undecided literals of a disjunction to `open`. Returns true if the disjunction holds already. */
  private collectOpen(literals: readonly Literal[], open: Literal[]): boolean {
    for (const literal of literals) {
      const value = this.evaluator.valueOf(literal[0]);
      if (value === Number(literal[1])) return true;
      if (!Number.isNaN(value)) continue;
      const parts = this.partsOf(...literal);
      if (parts && (!parts.all || parts.literals.length === 1)) {
        if (this.collectOpen(parts.literals, open)) return true;
      } else open.push(literal);
    }
    return false;
  }

  /** Visits what follows from `left − right ≤ limit`. */
  private atMost(left: Expression, right: Expression, limit: number, visit: (inequality: Inequality) => void): void {
    for (let choice = 0, count = 1; choice < count; choice++) {
      this.size = 0;
      this.constant = -limit;
      this.choice = choice;
      this.alternatives = 1;
      this.add(left, 1);
      this.add(right, -1);
      count = Math.min(MAX_ALTERNATIVES, Math.max(count, this.alternatives));
      if (this.size > 0 || this.constant > 0) visit(this);
    }
  }

  /** Adds something that is at most `scale × expression`. */
  private add(expression: Expression, scale: number): void {
    const { evaluator } = this;
    if (expression.op === "variable") {
      const { variable } = expression;
      if (evaluator.low[variable] < evaluator.high[variable] && this.addTerm(variable, scale)) return;
    } else if (expression.op === "sum") {
      const { operands, coefficients } = expression;
      this.constant += scale * expression.constant;
      for (let i = 0; i < operands.length; i++) this.add(operands[i], scale * coefficients[i]);
      return;
    } else if (this.addThrough(expression, scale)) return;
    evaluator.bound(expression);
    this.constant += scale * (scale > 0 ? evaluator.min : evaluator.max);
  }

  /** Handles an operator that the assumptions reduce to one of its operands. Returns false for any other. */
  private addThrough(expression: Expression, scale: number): boolean {
    const { evaluator } = this;
    let operand = evaluator.selected(expression);
    let factor = 1;
    if (expression.op === "mul") {
      factor = evaluator.valueOf(expression.left);
      operand = Number.isNaN(factor) ? expression.left : expression.right;
      if (Number.isNaN(factor)) factor = evaluator.valueOf(expression.right);
    } else if (expression.op === (scale > 0 ? "max" : "min")) {
      const { operands } = expression;
      operand = operands[this.choice % operands.length];
      this.choice = Math.floor(this.choice / operands.length);
      this.alternatives *= operands.length;
    }
    if (operand === undefined || Number.isNaN(factor)) return false;
    if (factor !== 0) this.add(operand, scale * factor);
    return true;
  }

  private addTerm(variable: number, scale: number): boolean {
    const { variables, coefficients } = this;
    let term = 0;
    while (term < this.size && variables[term] !== variable) term++;
    if (term === MAX_TERMS) return false;
    if (term === this.size) {
      variables[this.size] = variable;
      coefficients[this.size++] = 0;
    }
    coefficients[term] += scale;
    if (coefficients[term] === 0) {
      variables[term] = variables[--this.size];
      coefficients[term] = coefficients[this.size];
    }
    return true;
  }
}
