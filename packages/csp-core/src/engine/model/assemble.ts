import { InputError } from "@puzzled/runtime";
import { type Bounds, magnitude } from "./bounds.js";
import { kindOf } from "./constraints/index.js";
import { type Domain, type Domains, describeDomain, inDomain, lowerBound, sortedSet } from "./domain.js";
import { forEachVariable } from "./expressions.js";
import type { CountWork } from "./lists.js";
import {
  type Branching,
  type Constraint,
  type Definition,
  type Expression,
  type LinearRule,
  MAX_VALUE,
  type Model,
  type NamedArray,
  type Objective,
  type Rule,
  UNSET,
} from "./types.js";
import { invalidModel, overflow, requireSafe, validateExpression } from "./validate.js";

/** A constraint's name and weight. Without a weight it is hard. */
export interface Label {
  readonly name?: string;
  readonly weight?: number;
}

/**
 * Puts a Model together from variable ids and rules, and throws an InputError at the first part that is not valid.
 * Every reader of models ends here. Each part is validated against the current domains, and stays valid because
 * domains only ever narrow.
 */
export class ModelAssembler implements Domains {
  /** These three have spare room past `variableCount`, and are replaced as they grow. */
  min = new Int32Array(0);
  max = new Int32Array(0);
  setIndex = new Int32Array(0);
  readonly sets: Int32Array[] = [];
  variableCount = 0;

  readonly branching: Branching[] = [];
  restarts: Model["restarts"];
  relaxation: Model["relaxation"];
  distinctOn: Int32Array | undefined;

  readonly arrays: NamedArray[] = [];
  private readonly definitions = new Map<number, Definition>();
  /** 1 for each variable that some definition reads, and that therefore can no longer be defined itself. */
  private isInput = new Uint8Array(0);
  private readonly constants = new Map<number, number>();
  private readonly constraints: Constraint[] = [];
  private objective: Objective | undefined;
  private start: Int32Array | undefined;

  constructor(readonly countWork: CountWork = () => {}) {}

  /** Adds `count` variables with one domain, and returns the first one's id. */
  addVariables(count: number, domain: Domain): number {
    const first = this.variableCount;
    const end = first + count;
    const { min, max, setIndex } = this.store(domain);
    if (end > this.min.length) this.grow(Math.max(end, 2 * this.min.length));
    this.min.fill(min, first, end);
    this.countWork(count);
    this.max.fill(max, first, end);
    this.countWork(count);
    this.setIndex.fill(setIndex, first, end);
    this.variableCount = end;
    return first;
  }

  /** Names a run of variables that lies after every run named before. */
  name(array: NamedArray): void {
    this.arrays.push(array);
  }

  /** An anonymous variable fixed to `value`, for a rule that wants a variable. */
  constant(value: number): number {
    const variable = this.constants.get(value) ?? this.addVariables(1, { min: value, max: value });
    this.constants.set(value, variable);
    return variable;
  }

  /** Adds a derived variable. Without a domain it gets the expression's bounds. */
  derive(expression: Expression, domain?: Domain): number {
    const bounds = validateExpression(expression, this, true);
    if (domain === undefined && magnitude(bounds) > MAX_VALUE)
      throw overflow("a variable", magnitude(bounds), MAX_VALUE);
    const variable = this.addVariables(1, domain ?? bounds);
    this.defineWithin(variable, expression, bounds);
    return variable;
  }

  /** Makes an existing variable derived, and narrows its range to what the expression can reach. Define inputs first. */
  define(variable: number, expression: Expression): void {
    this.defineWithin(variable, expression, validateExpression(expression, this, true));
  }

  private defineWithin(variable: number, expression: Expression, bounds: Bounds): void {
    forEachVariable(expression, (input) => {
      this.countWork(1);
      this.isInput[input] = 1;
    });
    if (this.isInput[variable] === 1 || this.definitions.has(variable)) {
      throw invalidModel("a derived variable must be defined once, before any definition uses it");
    }
    this.definitions.set(variable, { variable, expression });
    const min = Math.max(this.min[variable], bounds.min);
    const max = Math.min(this.max[variable], bounds.max);
    // With no overlap the model has no solution. That is for a search to report, so the domain stays.
    if (min <= max && this.setIndex[variable] < 0) this.narrow(variable, min, max);
  }

  /** Narrows a variable to one value, which also replaces any starting value that it has. */
  fix(variable: number, value: number): void {
    this.countWork(1);
    this.requireInDomain(variable, value);
    this.narrow(variable, value, value);
    if (this.start !== undefined) this.startAt(variable, value);
  }

  /** Gives a variable its starting value. It does nothing for a derived variable. */
  startAt(variable: number, value: number): void {
    this.countWork(1);
    if (this.definitions.has(variable)) return;
    this.requireInDomain(variable, value);
    if (this.start === undefined || variable >= this.start.length) this.start = this.startOfLength(this.min.length);
    this.start[variable] = value;
  }

  /** Adds a constraint, and keeps the rule's arrays. A linear rule may come with repeated variables and zero coefficients. */
  add(rule: Rule, { name, weight = 0 }: Label = {}): void {
    kindOf(rule).validate(rule, this);
    if (!Number.isSafeInteger(weight) || weight < 0)
      throw invalidModel(`the weight ${weight} is not a positive integer`);
    // Most constraints of a large model are expressions, and spreading an object takes many times longer than a literal.
    if (rule.kind === "expression")
      this.constraints.push({ kind: "expression", expression: rule.expression, name, weight });
    else
      this.constraints.push(
        Object.assign({}, rule.kind === "linear" ? mergeTerms(rule, this.countWork) : rule, { name, weight }),
      );
  }

  optimize(direction: Objective["direction"], expression: Expression): void {
    validateExpression(expression, this);
    this.objective = { direction, expression };
  }

  /** The finished model, which shares the assembler's storage: make no more calls after this one. */
  build(): Model {
    const { variableCount, objective } = this;
    const penalties = this.constraints.reduce((total, constraint) => total + constraint.weight, 0);
    requireSafe("the cost", penalties + (objective ? magnitude(validateExpression(objective.expression, this)) : 0));
    const start = this.start && this.startOfLength(variableCount);
    if (start !== undefined) for (const variable of this.definitions.keys()) start[variable] = UNSET;
    return {
      variableCount,
      min: this.min.subarray(0, variableCount),
      max: this.max.subarray(0, variableCount),
      setIndex: this.setIndex.subarray(0, variableCount),
      sets: this.sets,
      definitions: [...this.definitions.values()],
      constraints: this.constraints,
      objective,
      start,
      arrays: this.arrays,
      branching: this.branching,
      restarts: this.restarts,
      relaxation: this.relaxation,
      distinctOn: this.distinctOn,
    };
  }

  private store(domain: Domain): { min: number; max: number; setIndex: number } {
    const values = "values" in domain ? domain.values : [domain.min, domain.max];
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      this.countWork(1);
      if (!Number.isInteger(value)) throw invalidModel(`a domain holds integers, not ${value}`);
      if (Math.abs(value) > MAX_VALUE) throw overflow("a variable", Math.abs(value), MAX_VALUE);
    }
    if (!("values" in domain)) {
      if (domain.min > domain.max) throw emptyDomain(`min ${domain.min} is above max ${domain.max}`);
      return { min: domain.min, max: domain.max, setIndex: -1 };
    }
    const set = sortedSet(values, this.countWork);
    if (set.length === 0) throw emptyDomain("it lists no values");
    const [min, max] = [set[0], set[set.length - 1]];
    return { min, max, setIndex: max - min + 1 === set.length ? -1 : this.sets.push(set) - 1 };
  }

  private narrow(variable: number, min: number, max: number): void {
    this.min[variable] = min;
    this.max[variable] = max;
    this.setIndex[variable] = -1;
  }

  private requireInDomain(variable: number, value: number): void {
    if (inDomain(this, variable, value)) return;
    const expected = describeDomain(this, variable);
    throw new InputError("VALUE_OUTSIDE_DOMAIN", `${value} is outside the domain ${expected}`, {
      value: `${value}`,
      expected,
    });
  }

  private startOfLength(length: number): Int32Array {
    const start = new Int32Array(length).fill(UNSET);
    start.set(this.start?.subarray(0, length) ?? []);
    return start;
  }

  private grow(capacity: number): void {
    for (const column of ["min", "max", "setIndex"] as const) {
      const larger = new Int32Array(capacity);
      larger.set(this[column]);
      this[column] = larger;
      this.countWork(capacity);
    }
    const isInput = new Uint8Array(capacity);
    isInput.set(this.isInput);
    this.isInput = isInput;
  }
}

function emptyDomain(cause: string): InputError {
  return new InputError("EMPTY_DOMAIN", `the domain is empty: ${cause}`, { expected: "at least one value" });
}

/** Adds up the coefficients of each variable, and drops those that come to zero. */
function mergeTerms(rule: LinearRule, countWork: CountWork): LinearRule {
  const { variables, coefficients } = rule;
  let isMerged = true;
  for (let i = 0; isMerged && i < variables.length; i++)
    isMerged = coefficients[i] !== 0 && (i === 0 || variables[i] > variables[i - 1]);
  if (isMerged) return rule;

  const distinct = sortedSet(variables, countWork);
  const totals = new Float64Array(distinct.length);
  const ranks = variables.map((variable, i) => {
    countWork(4);
    const rank = lowerBound(distinct, variable);
    totals[rank] += coefficients[i];
    return rank;
  });
  const merged = { variables: new Int32Array(distinct.length), coefficients: new Float64Array(distinct.length) };
  let size = 0;
  for (const rank of ranks) {
    countWork(1);
    if (totals[rank] === 0) continue;
    merged.variables[size] = distinct[rank];
    merged.coefficients[size++] = totals[rank];
    totals[rank] = 0;
  }
  if (size === variables.length) return rule;
  return { ...rule, variables: merged.variables.slice(0, size), coefficients: merged.coefficients.slice(0, size) };
}
