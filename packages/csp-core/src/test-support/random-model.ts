/** Seeded tiny models that use every kind of rule and expression, with their awkward cases. */
import { InputError, Random } from "@puzzled/runtime";
import { ModelAssembler } from "../engine/model/assemble.js";
import { isCondition } from "../engine/model/bounds.js";
import { RULE_KINDS as KIND_DEFINITIONS } from "../engine/model/constraints/index.js";
import { automatonOf } from "../engine/model/constraints/regular.js";
import { type Domain, domainSize, rangesOf, sortedSet, valueAt } from "../engine/model/domain.js";
import { binary, constant, variable } from "../engine/model/expressions.js";
import type { Expression, Model, Rule } from "../engine/model/types.js";

export const RULE_KINDS = Object.keys(KIND_DEFINITIONS) as readonly Rule["kind"][];

export interface RandomModelOptions {
  /** The kinds of rule to draw from. Default: all. */
  readonly kinds?: readonly Rule["kind"][];
  /** The most free variables, each with up to 4 values. Default 5. */
  readonly variables?: number;
  /** The most constraints. Default 3. */
  readonly constraints?: number;
  /** Whether it may have derived variables. Default true. */
  readonly derived?: boolean;
  /** Whether it may have soft constraints and an objective. Default true. */
  readonly costs?: boolean;
}

export function randomModel(seed: number, options: RandomModelOptions = {}): Model {
  const random = new Random(seed);
  for (;;) {
    try {
      return new ModelGenerator(random).model(options);
    } catch (error) {
      if (!(error instanceof InputError && error.reason === "OVERFLOW")) throw error;
    }
  }
}

class ModelGenerator {
  private readonly assembler = new ModelAssembler();

  constructor(private readonly random: Random) {}

  model({
    kinds = RULE_KINDS,
    variables = 5,
    constraints = 3,
    derived = true,
    costs = true,
  }: RandomModelOptions): Model {
    const { assembler } = this;
    // Equal domains make permutations, circuits and symmetry likely enough to be tested.
    const shared = this.oneIn(2) ? { min: 0, max: this.between(1, 3) } : undefined;
    const count = this.between(2, variables);
    for (let i = 0; i < count; i++) assembler.addVariables(1, shared ?? this.domain());
    assembler.name({ name: "x", first: 0, shape: [count] });
    while (derived && this.oneIn(3)) assembler.derive(this.number(2), this.oneIn(3) ? this.domain() : undefined);
    for (let left = this.between(1, constraints); left > 0; left--) {
      assembler.add(this.rule(this.pick(kinds)), { weight: costs && this.oneIn(5) ? this.between(1, 5) : 0 });
    }
    if (costs && this.oneIn(3)) assembler.optimize(this.pick(["minimize", "maximize"] as const), this.number(2));
    return assembler.build();
  }

  private domain(): Domain {
    const min = this.between(-2, 2);
    if (this.oneIn(4)) return { values: this.list(this.between(1, 4), () => this.between(-3, 5)) };
    return this.oneIn(5) ? { min: 0, max: 1 } : { min, max: min + this.between(0, 3) };
  }

  private rule(kind: Rule["kind"]): Rule {
    const variables = this.variables(this.between(this.oneIn(20) ? 0 : 2, 4));
    const { length } = variables;
    const numbers = (count: number, min: number, max: number): Int32Array =>
      Int32Array.from(this.list(count, () => this.between(min, max)));
    switch (kind) {
      case "allDifferent":
        return { kind, variables, offsets: this.oneIn(2) ? numbers(length, -2, 2) : undefined };
      case "linear": {
        const relation = this.pick(["eq", "ne", "le", "ge"] as const);
        return {
          kind,
          variables,
          coefficients: Float64Array.from(numbers(length, -3, 3)),
          relation,
          constant: this.between(-3, 5),
        };
      }
      case "notEqual":
        return { kind, pairs: Int32Array.from(this.list(length, () => [...this.variables(2)]).flat()) };
      case "table": {
        const columns = this.variables(this.between(1, 3));
        const rows = this.list(this.between(0, 8), () => Array.from(columns, (column) => this.likelyValue(column)));
        return { kind, variables: columns, tuples: Int32Array.from(rows.flat()), allowed: this.oneIn(2) };
      }
      case "count": {
        const min = this.between(0, 2);
        return {
          kind,
          variables,
          values: sortedSet(numbers(this.between(1, 3), -1, 3)),
          min,
          max: min + this.between(0, 2),
        };
      }
      case "cardinality": {
        const values = sortedSet(numbers(3, -1, 3)).reverse();
        const min = values.map(() => Number(this.oneIn(3)));
        return { kind, variables, values, min, max: min.map((least) => least + this.between(0, 2)) };
      }
      case "routes":
        return {
          kind,
          variables,
          first: Number(this.oneIn(4)),
          depots: this.between(0, length),
          optional: this.oneIn(2),
        };
      case "binPacking":
        return {
          kind,
          variables,
          first: this.between(-1, 1),
          sizes: numbers(length, 0, 3),
          capacities: this.oneIn(4) ? this.variables(2) : this.amounts(this.between(0, 3)),
        };
      case "regular": {
        const rows = this.list(15, (_, i) => (this.oneIn(4) ? [] : [i % 3, (i % 5) - 1, this.between(0, 2)]));
        return {
          kind,
          variables,
          ...automatonOf(rows.flat(), this.between(0, 2), [...numbers(this.between(0, 3), 0, 2)]),
        };
      }
      case "subcircuit":
      case "circuit":
        return { kind, variables, first: Number(this.oneIn(4)) };
      case "inverse": {
        const both = this.variables(2 * this.between(1, 3));
        const half = both.length / 2;
        const [first, inverseFirst] = this.list(2, () => Number(this.oneIn(4)));
        return { kind, variables: both.slice(0, half), first, inverse: both.slice(half), inverseFirst };
      }
      case "cumulative":
        return {
          kind,
          starts: variables,
          durations: this.amounts(length),
          demands: this.amounts(length),
          capacity: this.amounts(1)[0],
        };
      case "disjunctive": {
        const setups = { families: numbers(length, 0, 1), familyCount: 2, times: numbers(4, 0, 2) };
        return { kind, starts: variables, durations: this.amounts(length), setups: this.oneIn(2) ? setups : undefined };
      }
      case "expression":
        return { kind, expression: this.condition(3) };
      case "function": {
        const modulus = this.between(2, 3);
        return {
          kind,
          variables,
          violation: (values) => Math.abs(values.reduce((hash, value) => hash * 5 + value, 1)) % modulus,
        };
      }
    }
  }

  private number(depth: number): Expression {
    if (depth === 0 || this.oneIn(4))
      return this.oneIn(4) ? constant(this.between(-3, 4)) : variable(this.variables(1)[0]);
    const next = (): Expression => this.number(depth - 1);
    const several = (): Expression[] => this.list(this.between(1, 3), next);
    const op = this.pick([
      "sum",
      "sum",
      "mul",
      "div",
      "mod",
      "pow",
      "abs",
      "min",
      "max",
      "if",
      "element",
      "lookup",
      "condition",
    ] as const);
    switch (op) {
      case "sum": {
        const operands = several();
        return { op, operands, coefficients: operands.map(() => this.between(-3, 3)), constant: this.between(-2, 2) };
      }
      case "abs":
        return { op, operand: next() };
      case "min":
      case "max":
        return { op, operands: several() };
      case "if":
        return { op, test: this.condition(depth - 1), ifTrue: next(), ifFalse: next() };
      case "element":
        return { op, index: next(), first: this.between(-1, 1), operands: several() };
      case "lookup":
        return {
          op,
          index: next(),
          first: this.between(-1, 1),
          values: Int32Array.from(this.list(4, () => this.between(-3, 5))),
        };
      case "condition":
        return this.condition(depth - 1);
      default:
        return binary(op, next(), next());
    }
  }

  private condition(depth: number): Expression {
    const leaf = this.number(0);
    if (isCondition(leaf, this.assembler) && this.oneIn(2)) return leaf;
    const below = Math.max(0, depth - 1);
    const op = this.pick(
      depth > 0 && this.oneIn(2) ? (["not", "and", "or"] as const) : (["eq", "ne", "lt", "le", "in"] as const),
    );
    switch (op) {
      case "not":
        return { op, operand: this.condition(below) };
      case "and":
      case "or":
        return { op, operands: this.list(this.between(0, 3), () => this.condition(below)) };
      case "in":
        return {
          op,
          operand: this.number(below),
          ranges: rangesOf(this.list(this.between(0, 5), () => this.between(-3, 5))),
        };
      default:
        return binary(op, this.number(below), this.number(below));
    }
  }

  /** Variables that mostly differ, as long as there are enough. */
  private variables(count: number): Int32Array {
    const chosen: number[] = [];
    const total = this.assembler.variableCount;
    while (chosen.length < count) {
      const candidate = this.between(0, total - 1);
      if (!chosen.includes(candidate) || chosen.length >= total || this.oneIn(12)) chosen.push(candidate);
    }
    return Int32Array.from(chosen);
  }

  /** Variables that cannot be negative, most of them fixed. */
  private amounts(count: number): Int32Array {
    return this.variables(count).map((v) =>
      this.assembler.min[v] >= 0 && this.oneIn(2) ? v : this.assembler.constant(this.between(0, 3)),
    );
  }

  private likelyValue(of: number): number {
    return this.oneIn(8)
      ? this.between(-4, 6)
      : valueAt(this.assembler, of, this.between(0, domainSize(this.assembler, of) - 1));
  }

  private between(min: number, max: number): number {
    return min + this.random.below(max - min + 1);
  }

  private oneIn(count: number): boolean {
    return this.random.below(count) === 0;
  }

  private pick<T>(choices: readonly T[]): T {
    return choices[this.random.below(choices.length)];
  }

  private list<T>(length: number, make: (unused: unknown, index: number) => T): T[] {
    return Array.from({ length }, make);
  }
}
