import type { Rule } from "./constraints/index.js";
import type { Domains } from "./domain.js";
import type { Definition, Expression } from "./expressions.js";

export type { AllDifferentRule } from "./constraints/all-different.js";
export type { BinPackingRule } from "./constraints/bin-packing.js";
export type { CardinalityRule } from "./constraints/cardinality.js";
export type { CircuitRule } from "./constraints/circuit.js";
export type { CountRule } from "./constraints/count.js";
export type { CumulativeRule } from "./constraints/cumulative.js";
export type { DisjunctiveRule, Setups } from "./constraints/disjunctive.js";
export type { ExpressionRule } from "./constraints/expression.js";
export type { FunctionRule } from "./constraints/function.js";
export type { Rule } from "./constraints/index.js";
export type { InverseRule } from "./constraints/inverse.js";
export type { LinearRule } from "./constraints/linear.js";
export type { NotEqualRule } from "./constraints/not-equal.js";
export type { RegularRule } from "./constraints/regular.js";
export type { Relation } from "./constraints/relations.js";
export type { RoutesRule } from "./constraints/routes.js";
export type { SubcircuitRule } from "./constraints/subcircuit.js";
export type { TableRule } from "./constraints/table.js";
export { MAX_VALUE } from "./domain.js";
export type { Arithmetic, Comparison, Definition, Expression } from "./expressions.js";

/**
 * The flat model that the searches and the checker read. `ModelAssembler.build` makes and validates it, and nothing changes
 * it afterwards. Unless it holds a function constraint, it survives `structuredClone`.
 *
 * An assignment is an Int32Array with one value for every variable, derived ones included. It is a *solution* when every
 * value is in its domain, every derived variable equals its definition, every hard constraint holds, and the objective
 * is defined. Its *cost* is the objective (negated when maximising, 0 when absent) plus the weights of the soft
 * constraints it breaks. Lower is better.
 */
export interface Model extends Domains {
  /** Variables are the integers from 0 up to this count. */
  readonly variableCount: number;
  /** The derived variables, ordered so that an expression mentions only free variables and earlier definitions. */
  readonly definitions: readonly Definition[];
  readonly constraints: readonly Constraint[];
  readonly objective: Objective | undefined;
  /** A value in the domain, or UNSET, for each variable. Entries of derived variables are UNSET. */
  readonly start: Int32Array | undefined;
  /** Named runs of variables, ascending and disjoint. A variable in none of them is anonymous. */
  readonly arrays: readonly NamedArray[];
  /** Search annotations: the complete search branches on these groups in order, then on the variables that are left. */
  readonly branching: readonly Branching[];
  /** MiniZinc's restart annotation. Default: the search chooses. */
  readonly restarts?: RestartPolicy;
  /** MiniZinc's `relax_and_reconstruct`: a neighbourhood that keeps each of these variables with the given probability. */
  readonly relaxation?: { readonly variables: Int32Array; readonly keptPercent: number };
  /** Solutions that agree on these variables are counted and listed once. Undefined means every variable. */
  readonly distinctOn: Int32Array | undefined;
}

/** In `Model.start`, a variable that has no starting value. */
export const UNSET = -0x80000000;

/** Variables `first`, `first + 1`, ... in row-major order. A single variable has the shape `[]`. */
export interface NamedArray {
  readonly name: string;
  readonly first: number;
  readonly shape: readonly number[];
}

export interface Objective {
  readonly direction: "minimize" | "maximize";
  readonly expression: Expression;
}

export interface Branching {
  readonly variables: Int32Array;
  readonly variableOrder: VariableOrder;
  readonly valueOrder: ValueOrder;
}

/** How many failures run number n, from 1, may last: `scale`, times n, luby(n) or `base` to the power n - 1. */
export type RestartPolicy =
  | { readonly kind: "none" }
  | { readonly kind: "constant" | "linear" | "luby"; readonly scale: number }
  | { readonly kind: "geometric"; readonly scale: number; readonly base: number };

/** Which open variable to branch on. Ties go to the earliest. `smallest` and `largest` look at values, the rest at domain sizes. */
export type VariableOrder = "input" | "firstFail" | "antiFirstFail" | "smallest" | "largest" | "weightedDegree";

/** What to try first. `split` is the lower half of the domain and `reverseSplit` the upper. */
export type ValueOrder = "min" | "max" | "median" | "random" | "split" | "reverseSplit";

/** A rule with its name and weight. */
export type Constraint = Rule & {
  readonly name: string | undefined;
  /** 0 for a hard constraint. A soft one adds this positive integer to the cost, once, however badly it is broken. */
  readonly weight: number;
};
