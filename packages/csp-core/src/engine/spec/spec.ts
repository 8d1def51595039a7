/**
 * A model as its author writes it. This is the JSON form of `puzzled.csp.v1.Model`, whose comments say what each field
 * means, with some shorthand: a list of numbers may be nested, and a list of variables may be a single entry or hold numbers.
 */
export interface ModelSpec {
  /** The version of the format. Default: 1. */
  readonly version?: 1;
  readonly constants?: readonly ConstantSpec[];
  readonly variables: readonly VariableSpec[];
  readonly constraints?: readonly ConstraintSpec[];
  readonly minimize?: ExpressionText;
  readonly maximize?: ExpressionText;
  /** Values that are given, such as `{ "cell[0][3]": 7 }`. */
  readonly fixed?: Readonly<Record<string, number>>;
  /** Where the search begins. Without `variables`, the values are those of an earlier result. */
  readonly start?: { readonly variables?: VariableList; readonly values: Numbers };
  /** Solutions that agree on these variables are counted and listed once. Default: all. */
  readonly distinctOn?: VariableList;
}

/** Such as `2 * x + cost[y]`. */
export type ExpressionText = string | number;

/** Expressions that each give one entry or many, such as `x`, `cell[*][2]` or `cell[i][i] for i in 0..8`. */
export type VariableList = ExpressionText | readonly ExpressionText[];

/** Integers, flat or in rows. */
export type Numbers = ArrayLike<number> | readonly Numbers[];

export interface ConstantSpec {
  readonly name: string;
  /** Default: the way that `values` is nested. */
  readonly shape?: readonly number[];
  readonly values: Numbers;
}

/** One variable or an array of them. The domain is `min` and `max`, or `values`; with an `expression` it is optional. */
export interface VariableSpec {
  readonly name: string;
  readonly shape?: readonly number[];
  readonly min?: number;
  readonly max?: number;
  readonly values?: Numbers;
  /** Makes the variable derived: it always equals this expression of variables declared before it. */
  readonly expression?: ExpressionText;
  /** For a derived array, the names by which the expression knows its indices. */
  readonly indices?: readonly string[];
}

/** Exactly one of the rules in `RuleSpecs`, with an optional name, weight and repetition. */
export interface ConstraintSpec extends Partial<RuleSpecs> {
  readonly name?: string;
  /** Makes the constraint soft: breaking it adds this to the cost, once. */
  readonly weight?: number;
  /** Repeats the rule for each combination of indices, such as `["a in 0..8", "b in a+1..8"]`. */
  readonly forEach?: string | readonly string[];
}

export interface RuleSpecs {
  /** A condition that must be true. */
  readonly expression: string;
  /** The numbers `variables[i] + offsets[i] + i * offsetStep` all differ. */
  readonly allDifferent: { readonly variables: VariableList; readonly offsets?: Numbers; readonly offsetStep?: number };
  /** The sum of `coefficients[i] * variables[i]` meets the bounds. The coefficients default to 1. */
  readonly linear: {
    readonly variables: VariableList;
    readonly coefficients?: Numbers;
    readonly notEqualTo?: number;
  } & BoundsSpec;
  /** Each pair of positions in `variables` names two that differ. */
  readonly notEqual: { readonly variables: VariableList; readonly pairs: Numbers };
  /** The variables spell one of the tuples, or none of them if they are `forbidden`. */
  readonly table: { readonly variables: VariableList; readonly tuples: Numbers; readonly forbidden?: boolean };
  /** `items[index] == value`, counting from 0. */
  readonly element: { readonly index: ExpressionText; readonly items: VariableList; readonly value: ExpressionText };
  /** The number of variables that take one of the values meets the bounds. */
  readonly count: { readonly variables: VariableList; readonly values: Numbers } & BoundsSpec;
  /** Between `atLeast[i]` and `atMost[i]` of the variables equal `values[i]`. */
  readonly cardinality: {
    readonly variables: VariableList;
    readonly values: Numbers;
    readonly atLeast?: Numbers;
    readonly atMost?: Numbers;
  };
  /** Going from each node i to node `variables[i]` visits all nodes in one cycle. */
  readonly circuit: { readonly variables: VariableList };
  /** `variables[i] == j` exactly when `inverse[j] == i`. */
  readonly inverse: { readonly variables: VariableList; readonly inverse: VariableList };
  /** The demands of the tasks that run at any one time fit the capacity. */
  readonly cumulative: {
    readonly starts: VariableList;
    readonly durations: VariableList;
    readonly demands: VariableList;
    readonly capacity: ExpressionText;
  };
  /** No two tasks run at the same time. */
  readonly disjunctive: { readonly starts: VariableList; readonly durations: VariableList };
  /** A rule as code. It cannot be sent to a server, and keeps the search on the calling thread. */
  readonly function: FunctionSpec;
}

export interface BoundsSpec {
  readonly equalTo?: number;
  readonly atLeast?: number;
  readonly atMost?: number;
}

/** The function receives the variables' values in a buffer that is reused. Its answer must depend on nothing else. */
export type FunctionSpec =
  | { readonly variables: VariableList; readonly holds: (values: Int32Array) => boolean }
  | {
      readonly variables: VariableList;
      /** 0 when the rule holds, and otherwise how far off it is, which guides a local search better than a yes or no. */
      readonly violation: (values: Int32Array) => number;
    };
