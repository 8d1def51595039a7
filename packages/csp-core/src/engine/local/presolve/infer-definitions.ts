import type { Work, WorkMeter } from "@puzzled/runtime";
import { domainSize } from "../../model/domain.js";
import { constant, sum, variable as variableNode } from "../../model/expressions.js";
import { variablesIn, variablesOf } from "../../model/scope.js";
import type { Constraint, Definition, Expression, LinearRule, Model } from "../../model/types.js";

/** The most variables that one check for a cycle visits before it assumes there is one. */
const MAX_VISITS = 20_000;

/** Constraints whose variables are better moved than derived. */
const STRUCTURAL: ReadonlySet<Constraint["kind"]> = new Set([
  "circuit",
  "subcircuit",
  "routes",
  "inverse",
  "allDifferent",
]);

/**
 * Turns constraints that really define a variable into definitions, so that the search need not stumble on the one
 * value that keeps them: `total = Σ …`, `y = table[x]`, and a makespan that is only ever asked to be at least each end.
 * The result has the same variables and the same least cost, and its solutions are solutions of the model.
 * The variables in `keptFree` are never defined.
 */
export function* inferDefinitions(model: Model, meter: WorkMeter, keptFree: readonly Int32Array[] = []): Work<Model> {
  const inference = new Inference(model, meter, new Set(keptFree.flatMap((list) => [...list])));
  for (const definition of model.definitions) {
    inference.define(definition);
    if (meter.spend(1)) yield;
  }
  const used = new Set<Constraint>();
  for (const rule of model.constraints) {
    if (rule.weight === 0 && inference.defineBy(rule)) used.add(rule);
    if (meter.spend(1)) yield;
  }
  for (const rule of yield* inference.defineBottleneck(used)) used.add(rule);
  if (used.size === 0) return model;
  return {
    ...model,
    definitions: inference.inOrder(),
    constraints: model.constraints.filter((rule) => !used.has(rule)),
  };
}

class Inference {
  private readonly definitions = new Map<number, Definition>();
  private readonly inputs = new Map<number, Int32Array>();
  /** The variables that some definition reads. */
  private readonly read = new Set<number>();
  private structural: Uint8Array | undefined;

  constructor(
    private readonly model: Model,
    private readonly meter: WorkMeter,
    private readonly keptFree: ReadonlySet<number>,
  ) {}

  /** Tries to read a hard constraint as a definition. */
  defineBy(rule: Constraint): boolean {
    if (rule.kind === "linear" && rule.relation === "eq") {
      this.meter.steps += rule.variables.length;
      const term = this.widestTerm(rule);
      return term >= 0 && this.tryDefining(rule.variables[term], () => solveFor(rule, term));
    }
    if (rule.kind !== "expression" || rule.expression.op !== "eq") return false;
    const { left, right } = rule.expression;
    return (
      (left.op === "variable" && this.tryDefining(left.variable, () => right)) ||
      (right.op === "variable" && this.tryDefining(right.variable, () => left))
    );
  }

  /** Defines a free objective variable that inequalities only push one way. Returns those constraints. */
  *defineBottleneck(used: ReadonlySet<Constraint>): Work<Constraint[]> {
    const { objective, constraints, min, max } = this.model;
    if (objective?.expression.op !== "variable") return [];
    const { variable } = objective.expression;
    if (this.read.has(variable) || this.model.setIndex[variable] >= 0) return [];
    const sign = objective.direction === "minimize" ? 1 : -1;
    const rules: Constraint[] = [];
    const operands = [constant(sign === 1 ? min[variable] : max[variable])];
    for (const rule of constraints) {
      const variables = variablesOf(rule);
      if (this.meter.spend(10 + variables.length)) yield;
      if (!variables.includes(variable)) continue;
      const bound = used.has(rule) || rule.weight > 0 ? undefined : boundFrom(rule, variable, sign);
      if (bound === undefined) return [];
      rules.push(rule);
      operands.push(bound);
    }
    return rules.length > 0 && this.tryDefining(variable, () => ({ op: sign === 1 ? "max" : "min", operands }))
      ? rules
      : [];
  }

  /** Every definition, after those of its inputs. */
  inOrder(): Definition[] {
    const ordered: Definition[] = [];
    const state = new Map<number, "opened" | "listed">();
    const stack = [...this.definitions.keys()].reverse();
    while (stack.length > 0) {
      const variable = stack[stack.length - 1];
      const definition = this.definitions.get(variable);
      if (definition && !state.has(variable)) {
        state.set(variable, "opened");
        for (const input of this.inputs.get(variable) ?? []) if (!state.has(input)) stack.push(input);
        continue;
      }
      stack.pop();
      if (definition && state.get(variable) === "opened") ordered.push(definition);
      state.set(variable, "listed");
    }
    return ordered;
  }

  /** The term with a coefficient of ±1 that can take up more than any other term can change by, or -1. */
  private widestTerm({ variables, coefficients }: LinearRule): number {
    let widest = -1;
    let greatest = 0;
    let ties = 0;
    for (let term = 0; term < variables.length; term++) {
      const reach = Math.abs(coefficients[term]) * (domainSize(this.model, variables[term]) - 1);
      if (reach < greatest || this.definitions.has(variables[term]) || this.keptFree.has(variables[term])) continue;
      ties = reach === greatest ? ties + 1 : 1;
      if (ties === 1) widest = term;
      greatest = reach;
    }
    // Of two variables that are tied to each other, either will do.
    if (ties === 2 && variables.length === 2) widest = this.isStructural(variables[0]) ? 1 : 0;
    else if (ties !== 1) return -1;
    return Math.abs(coefficients[widest]) === 1 ? widest : -1;
  }

  private tryDefining(variable: number, makeExpression: () => Expression): boolean {
    const { min, max } = this.model;
    if (min[variable] === max[variable] || this.definitions.has(variable) || this.isStructural(variable)) return false;
    if (this.keptFree.has(variable)) return false;
    const expression = makeExpression();
    if (this.dependsOn(variablesIn(expression), variable)) return false;
    this.define({ variable, expression });
    return true;
  }

  /** Whether a variable is in a circuit or an inverse, or in an all-different that leaves few values to spare. */
  private isStructural(variable: number): boolean {
    if (this.structural === undefined) {
      this.structural = new Uint8Array(this.model.variableCount);
      for (const rule of this.model.constraints) {
        if (!STRUCTURAL.has(rule.kind)) continue;
        const members = variablesOf(rule);
        let [lowest, highest] = [Infinity, -Infinity];
        for (const member of members) {
          lowest = Math.min(lowest, this.model.min[member]);
          highest = Math.max(highest, this.model.max[member]);
        }
        if (rule.kind === "allDifferent" && highest - lowest >= 1.25 * members.length) continue;
        for (const member of members) this.structural[member] = 1;
      }
    }
    return this.structural[variable] === 1;
  }

  private dependsOn(variables: Int32Array, target: number): boolean {
    if (!this.read.has(target)) return variables.includes(target);
    const seen = new Set(variables);
    for (const variable of seen) {
      if (variable === target || seen.size > MAX_VISITS) return true;
      for (const input of this.inputs.get(variable) ?? []) seen.add(input);
      this.meter.steps += 4;
    }
    return false;
  }

  define(definition: Definition): void {
    const inputs = variablesIn(definition.expression);
    this.definitions.set(definition.variable, definition);
    this.inputs.set(definition.variable, inputs);
    for (const input of inputs) this.read.add(input);
    this.meter.steps += 20 + 4 * inputs.length;
  }
}

/** What a constraint says a variable is at least (if `sign` is 1) or at most (if it is -1), if it says just that. */
function boundFrom(rule: Constraint, variable: number, sign: 1 | -1): Expression | undefined {
  if (rule.kind === "expression" && rule.expression.op === "le") {
    const { left, right } = rule.expression;
    const [bound, bounded] = sign === 1 ? [left, right] : [right, left];
    return bounded.op === "variable" && bounded.variable === variable ? bound : undefined;
  }
  if (rule.kind !== "linear" || rule.relation === "eq" || rule.relation === "ne") return undefined;
  const term = rule.variables.indexOf(variable);
  return rule.coefficients[term] === (rule.relation === "ge" ? sign : -sign) ? solveFor(rule, term) : undefined;
}

/** The value at which a term, whose coefficient is ±1, makes the two sides of a linear constraint equal. */
function solveFor({ variables, coefficients, constant: total }: LinearRule, term: number): Expression {
  const sign = coefficients[term];
  const others = [...variables.keys()].filter((other) => other !== term);
  const operands = others.map((other) => variableNode(variables[other]));
  const weights = others.map((other) => -sign * coefficients[other]);
  return total === 0 && weights.length === 1 && weights[0] === 1
    ? operands[0]
    : sum(operands, weights, sign * total + 0);
}
