import type { ConstraintKindSpecs } from "../model/constraints/index.js";
import type { ExpressionText, Numbers, VariableList } from "../model/constraints/kind.js";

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

export interface RuleSpecs extends ConstraintKindSpecs {
  /** A condition that must be true. */
  readonly expression: string;
  /** `items[index] == value`, counting from 0. */
  readonly element: { readonly index: ExpressionText; readonly items: VariableList; readonly value: ExpressionText };
}
