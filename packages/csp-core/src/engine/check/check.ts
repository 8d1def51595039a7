import { inDomain } from "../model/domain.js";
import { evaluate } from "../model/evaluate.js";
import { constraintName, variableName } from "../model/names.js";
import type { Model } from "../model/types.js";
import { violationOf } from "./violation.js";

/** A constraint, domain or definition that an assignment breaks. */
export interface Violation {
  readonly name: string;
  /** How far it is from holding, at least 1: the gap of a sum, the repeats in an all-different, and so on. */
  readonly amount: number;
  /** What it adds to the cost if it is soft, and 0 if it is hard. */
  readonly weight: number;
}

/** What the checker finds out about one assignment. */
export interface Verdict {
  /** Whether the assignment is a solution. It may still break soft constraints. */
  readonly feasible: boolean;
  /** The sum of the amounts by which hard rules are broken. */
  readonly conflicts: number;
  /** Undefined when the model has no objective, or the objective has no value here. */
  readonly objective: number | undefined;
  /** The weights of the broken soft constraints, added up. */
  readonly penalty: number;
  /** The penalty plus the objective, which is negated when maximising. Lower is better. */
  readonly cost: number;
  /** Up to MAX_LISTED_VIOLATIONS of what is broken, hard rules first. */
  readonly violations: readonly Violation[];
  /** How many are broken in all. */
  readonly violationCount: number;
}

export const MAX_LISTED_VIOLATIONS = 1000;

/** Judges an assignment, which has a value for each of the model's variables, by code apart from the searches. */
export function check(model: Model, values: Int32Array): Verdict {
  const hard: Violation[] = [];
  const soft: Violation[] = [];
  let conflicts = 0;
  let penalty = 0;
  let violationCount = 0;
  const record = (name: () => string, amount: number, weight: number): void => {
    const list = weight > 0 ? soft : hard;
    if (list.length < MAX_LISTED_VIOLATIONS) list.push({ name: name(), amount, weight });
    if (weight === 0) conflicts += amount;
    penalty += weight;
    violationCount++;
  };

  for (const variable of outsideDomains(model, values)) {
    record(() => `domain of ${variableName(model.arrays, variable)}`, 1, 0);
  }
  for (const { variable, expression } of model.definitions) {
    const gap = Math.abs(evaluate(expression, values) - values[variable]);
    if (gap === 0) continue;
    record(() => `definition of ${variableName(model.arrays, variable)}`, Number.isSafeInteger(gap) ? gap : 1, 0);
  }
  model.constraints.forEach((constraint, index) => {
    const amount = violationOf(constraint, values);
    if (amount > 0) record(() => constraintName(model, index), amount, constraint.weight);
  });

  let objective = model.objective && evaluate(model.objective.expression, values);
  if (Number.isNaN(objective)) {
    record(() => "objective", 1, 0);
    objective = undefined;
  }
  const cost = penalty + (model.objective?.direction === "maximize" ? -1 : 1) * (objective ?? 0);
  const violations = [...hard, ...soft].slice(0, MAX_LISTED_VIOLATIONS);
  return { feasible: conflicts === 0, conflicts, objective, penalty, cost, violations, violationCount };
}

/** Whether some solutions can cost more than others. */
export function isOptimization(model: Model): boolean {
  return model.objective !== undefined || model.constraints.some((constraint) => constraint.weight > 0);
}

function outsideDomains(model: Model, values: Int32Array): number[] {
  const outside: number[] = [];
  for (let variable = 0; variable < model.variableCount; variable++) {
    if (!inDomain(model, variable, values[variable])) outside.push(variable);
  }
  return outside;
}
