import { inDomain } from "../model/domain.js";
import { evaluate } from "../model/evaluate.js";
import { definitionsByVariable } from "../model/linear-form.js";
import { childrenOf } from "../model/scope.js";
import type { Expression, Model } from "../model/types.js";

/** An expression that reads at most two free variables, directly or through derived ones. */
export interface SmallFunction {
  /** The free variables that are not fixed, in ascending order. */
  readonly inputs: readonly number[];
  /** The work of one call of `at`. */
  readonly work: number;
  /** NaN where the expression is undefined, or where these inputs can be part of no solution. */
  at(first: number, second?: number): number;
}

/** A function of one variable is tabulated if the variable has at most this many values. */
export const MAX_TABULATED = 512;
const MAX_INPUTS = 2;
/** A function is not tabulated if it has more nodes than this. */
const MAX_NODES = 400;

/** Finds out which parts of a model are functions of one or two variables, so that they can be tabulated. */
export class Dependencies {
  readonly definitions: readonly (Expression | undefined)[];
  private readonly values: Int32Array;

  constructor(private readonly model: Model) {
    this.definitions = definitionsByVariable(model);
    this.values = model.min.slice();
  }

  functionOf(expression: Expression): SmallFunction | undefined {
    const { model, definitions, values } = this;
    const inputs: number[] = [];
    /** The derived variables that it reads, each after those that it is derived from. */
    const derived: { variable: number; definition: Expression }[] = [];
    let nodes = 0;
    const visit = (node: Expression): boolean => {
      if (++nodes > MAX_NODES) return false;
      if (node.op !== "variable") return childrenOf(node).every(visit);
      const { variable } = node;
      const definition = definitions[variable];
      if (model.min[variable] === model.max[variable] || inputs.includes(variable)) return true;
      if (definition === undefined) return inputs.push(variable) <= MAX_INPUTS;
      if (derived.some((other) => other.variable === variable)) return true;
      if (!visit(definition)) return false;
      derived.push({ variable, definition });
      return true;
    };
    if (!visit(expression)) return undefined;
    inputs.sort((a, b) => a - b);
    return {
      inputs,
      work: nodes >> 1,
      at(first, second = 0) {
        if (inputs.length > 0) values[inputs[0]] = first;
        if (inputs.length > 1) values[inputs[1]] = second;
        for (const { variable, definition } of derived) {
          const value = evaluate(definition, values);
          if (!inDomain(model, variable, value)) return Number.NaN;
          values[variable] = value;
        }
        return evaluate(expression, values);
      },
    };
  }
}
