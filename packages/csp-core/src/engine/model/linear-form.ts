import type { Expression, Model } from "./types.js";

/** `constant + Σ coefficient × part`, where no part is a constant, a sum, or a variable that is defined as one of those. */
export interface LinearForm {
  readonly constant: number;
  readonly terms: readonly { readonly coefficient: number; readonly part: Expression }[];
}

/** Sums that share sums could expand without end, so past this many nodes a defined variable is left as it is. */
const MAX_EXPANDED_NODES = 1 << 18;

/** Each variable's defining expression, or undefined for a free one. */
export function definitionsByVariable(model: Model): (Expression | undefined)[] {
  const definitions = new Array<Expression | undefined>(model.variableCount).fill(undefined);
  for (const { variable, expression } of model.definitions) definitions[variable] = expression;
  return definitions;
}

/** Multiplies out `factor × expression`, through nested sums and the variables that are defined as sums. */
export function linearFormOf(
  expression: Expression,
  factor: number,
  definitions: readonly (Expression | undefined)[],
): LinearForm {
  const terms: { coefficient: number; part: Expression }[] = [];
  let constant = 0;
  const pending = [{ coefficient: factor, part: expression }];
  for (let at = 0; at < pending.length; at++) {
    const { coefficient, part } = pending[at];
    const definition = part.op === "variable" && at < MAX_EXPANDED_NODES ? definitions[part.variable] : undefined;
    if (part.op === "constant") constant += coefficient * part.value;
    else if (part.op === "sum") {
      constant += coefficient * part.constant;
      part.operands.forEach((operand, i) => {
        pending.push({ coefficient: coefficient * part.coefficients[i], part: operand });
      });
    } else if (definition?.op === "sum" || definition?.op === "variable" || definition?.op === "constant")
      pending.push({ coefficient, part: definition });
    else if (coefficient !== 0) terms.push(pending[at]);
  }
  return { constant, terms };
}

/** The objective as a cost, so negated when maximising. The penalties of soft constraints are not in it. */
export function objectiveForm(model: Model, definitions: readonly (Expression | undefined)[]): LinearForm {
  const { objective } = model;
  if (objective === undefined) return { constant: 0, terms: [] };
  return linearFormOf(objective.expression, objective.direction === "maximize" ? -1 : 1, definitions);
}
