/**
 * The flat model that the searches and the checker read. `ModelBuilder.build` makes and validates it, and nothing changes
 * it afterwards. Unless it holds a function constraint, it survives `structuredClone`.
 *
 * An assignment is an Int32Array with one value for every variable, derived ones included. It is a *solution* when every
 * value is in its domain, every derived variable equals its definition, every hard constraint holds, and the objective
 * is defined. Its *cost* is the objective (negated when maximising, 0 when absent) plus the weights of the soft
 * constraints it breaks. Lower is better.
 */
export interface Model {
  /** Variables are the integers from 0 up to this count. */
  readonly variableCount: number;
  /** Each variable's least and greatest value, both in its domain and within ±MAX_VALUE. Equal for a fixed variable. */
  readonly min: Int32Array;
  readonly max: Int32Array;
  /** For each variable, its domain's place in `sets`, or -1 when the domain is all of `min..max`. */
  readonly setIndex: Int32Array;
  /** Domains with holes, each ascending without repeats. Variables may share one. */
  readonly sets: readonly Int32Array[];
  /** The derived variables, ordered so that an expression mentions only free variables and earlier definitions. */
  readonly definitions: readonly Definition[];
  readonly constraints: readonly Constraint[];
  readonly objective: Objective | undefined;
  /** A value in the domain, or UNSET, for each variable. Entries of derived variables are UNSET. */
  readonly start: Int32Array | undefined;
  /** Named runs of variables, ascending and disjoint. A variable in none of them is anonymous. */
  readonly arrays: readonly NamedArray[];
  /** Advice to the complete search: take these groups in order, then whatever is still open. */
  readonly branching: readonly Branching[];
  /** Solutions that agree on these variables are counted and listed once. Undefined means every variable. */
  readonly distinctOn: Int32Array | undefined;
}

/** The greatest magnitude of a variable's value. */
export const MAX_VALUE = 0x7fffffff;

/** In `Model.start`, a variable that has no starting value. */
export const UNSET = -0x80000000;

/** Variables `first`, `first + 1`, ... in row-major order. A single variable has the shape `[]`. */
export interface NamedArray {
  readonly name: string;
  readonly first: number;
  readonly shape: readonly number[];
}

/**
 * `variable = expression`, as a hard rule: an assignment is no solution where the expression is undefined or falls outside
 * the variable's domain. In such an assignment the variable holds the result clamped to `min..max` (`min` if undefined).
 */
export interface Definition {
  readonly variable: number;
  readonly expression: Expression;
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

/** Lists of variables may be empty, and may repeat a variable or hold fixed and derived ones, except where stated. */
export type Rule =
  | AllDifferentRule
  | LinearRule
  | NotEqualRule
  | TableRule
  | CountRule
  | CardinalityRule
  | CircuitRule
  | InverseRule
  | CumulativeRule
  | DisjunctiveRule
  | ExpressionRule
  | FunctionRule;

/** The numbers `variables[i] + offsets[i]` all differ. Each stays within ±MAX_VALUE. */
export interface AllDifferentRule {
  readonly kind: "allDifferent";
  readonly variables: Int32Array;
  readonly offsets: Int32Array | undefined;
}

export type Relation = "eq" | "ne" | "le" | "ge";

/**
 * `Σ coefficients[i] × variables[i]  relation  constant`. No variable repeats and no coefficient is zero. The magnitudes of
 * the terms and the constant add up to a safe integer.
 */
export interface LinearRule {
  readonly kind: "linear";
  readonly variables: Int32Array;
  readonly coefficients: Float64Array;
  readonly relation: Relation;
  readonly constant: number;
}

/** Variables `pairs[2i]` and `pairs[2i + 1]` differ, for every i. */
export interface NotEqualRule {
  readonly kind: "notEqual";
  readonly pairs: Int32Array;
}

/** The variables (at least one) spell one of the rows of `tuples` if `allowed`, and none of them otherwise. Rows may repeat. */
export interface TableRule {
  readonly kind: "table";
  readonly variables: Int32Array;
  /** Rows end to end, each as long as `variables`. */
  readonly tuples: Int32Array;
  readonly allowed: boolean;
}

/** Between `min` and `max` of the variables take a value in `values` (ascending, without repeats). */
export interface CountRule {
  readonly kind: "count";
  readonly variables: Int32Array;
  readonly values: Int32Array;
  readonly min: number;
  readonly max: number;
}

/** Between `min[i]` and `max[i]` of the variables equal `values[i]` (no repeats, any order). Other values are free. */
export interface CardinalityRule {
  readonly kind: "cardinality";
  readonly variables: Int32Array;
  readonly values: Int32Array;
  readonly min: Int32Array;
  readonly max: Int32Array;
}

/**
 * Going from node i to node `variables[i] - first` visits every node in one cycle. A value that names no node breaks it.
 * A lone node is its own successor.
 */
export interface CircuitRule {
  readonly kind: "circuit";
  readonly variables: Int32Array;
  readonly first: number;
}

/**
 * Two lists of one length are inverse permutations: `variables[i] - first = j` exactly when `inverse[j] - inverseFirst = i`.
 * A value that names no position breaks it.
 */
export interface InverseRule {
  readonly kind: "inverse";
  readonly variables: Int32Array;
  readonly first: number;
  readonly inverse: Int32Array;
  readonly inverseFirst: number;
}

/**
 * At every time t, the demands of the tasks with `start ≤ t < start + duration` add up to at most the capacity.
 * All four fields name variables. Durations, demands and the capacity have no negative values.
 */
export interface CumulativeRule {
  readonly kind: "cumulative";
  readonly starts: Int32Array;
  readonly durations: Int32Array;
  readonly demands: Int32Array;
  readonly capacity: number;
}

/** No two tasks run at once. Both fields name variables. Durations have no negative values; a task of duration 0 fits anywhere. */
export interface DisjunctiveRule {
  readonly kind: "disjunctive";
  readonly starts: Int32Array;
  readonly durations: Int32Array;
}

/** A condition is true. Element constraints, clauses and reified constraints all take this form. */
export interface ExpressionRule {
  readonly kind: "expression";
  readonly expression: Expression;
}

/**
 * `violation` returns 0 when the rule holds, and otherwise a positive integer that says how far off it is. It receives the
 * values of `variables` in order, in a buffer that the caller may reuse.
 */
export interface FunctionRule {
  readonly kind: "function";
  readonly variables: Int32Array;
  readonly violation: (values: Int32Array) => number;
}

/**
 * An integer expression. True is 1 and false is 0. Nodes may be shared.
 *
 * A *condition* is a comparison, `in`, `not`, `and`, `or`, or a variable or constant whose values lie in 0..1. It is always
 * defined. Operands of `not`, `and` and `or`, the test of `if` and the root of an ExpressionRule are conditions.
 *
 * Division by zero, an index out of range and the like are *undefined*. That spreads upward to the nearest comparison or
 * `in`, which is then false (`ne` too), as in MiniZinc. `if` and `element` depend only on the operand they select.
 *
 * Doubles evaluate every node exactly: validation bounds each value and partial sum by 2^53 - 1. The one exception is a
 * `mul` or `pow` that is the root of a definition, or one side of a comparison whose other side is safe. It may be any size,
 * since rounding it cannot change the outcome.
 */
export type Expression =
  | { readonly op: "constant"; readonly value: number }
  | { readonly op: "variable"; readonly variable: number }
  /** `constant + Σ coefficients[i] × operands[i]`, which also serves for subtraction and negation. */
  | {
      readonly op: "sum";
      readonly operands: readonly Expression[];
      readonly coefficients: readonly number[];
      readonly constant: number;
    }
  | {
      readonly op: Arithmetic | Comparison;
      readonly left: Expression;
      readonly right: Expression;
    }
  | { readonly op: "abs" | "not"; readonly operand: Expression }
  /** `min` and `max` have at least one operand. An empty `and` is true, and an empty `or` is false. */
  | {
      readonly op: "min" | "max" | "and" | "or";
      readonly operands: readonly Expression[];
    }
  | {
      readonly op: "if";
      readonly test: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression;
    }
  /** `operands[index - first]`. There is at least one operand. */
  | {
      readonly op: "element";
      readonly index: Expression;
      readonly first: number;
      readonly operands: readonly Expression[];
    }
  /** `values[index - first]`. There is at least one value. */
  | {
      readonly op: "lookup";
      readonly index: Expression;
      readonly first: number;
      readonly values: Int32Array;
    }
  /** Whether the operand lies in one of the inclusive ranges `ranges[2i]..ranges[2i + 1]`, which ascend and are disjoint. */
  | {
      readonly op: "in";
      readonly operand: Expression;
      readonly ranges: Int32Array;
    };

/**
 * `div` rounds toward zero and `mod` takes the sign of the left operand; both are undefined for a right operand of 0.
 * `pow(0, 0)` is 1, and a negative exponent gives `1 div pow(left, -right)`.
 */
export type Arithmetic = "mul" | "div" | "mod" | "pow";

/** Greater-than is written by swapping the operands. On conditions, `eq` is "exactly when", `ne` is xor and `le` is "implies". */
export type Comparison = "eq" | "ne" | "lt" | "le";
