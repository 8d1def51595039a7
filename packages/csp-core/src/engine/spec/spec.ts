import type { ConstraintKindSpecs } from "../model/constraints/index.js";
import type { ExpressionText, Numbers, VariableList } from "../model/constraints/kind.js";

/**
 * A model as its author writes it. This is the JSON form of `puzzled.csp.v1.Model`, whose comments say what each field
 * means, with some shorthand: a list of numbers may be nested, a list of variables may be a single entry or hold numbers,
 * and an expression of constants may stand for a number.
 */
export interface ModelSpec {
  /** The version of the format. Default: 1. */
  readonly version?: 1;
  /** Numbers and arrays that the model can use by name, as it does constants. */
  readonly data?: ModelData;
  readonly constants?: readonly ConstantSpec[];
  readonly variables: readonly VariableSpec[];
  readonly constraints?: readonly ConstraintSpec[];
  readonly minimize?: ExpressionText;
  readonly maximize?: ExpressionText;
  /** Values that are given, such as `{ "cell[0][3]": 7 }`. */
  readonly fixed?: Readonly<Record<string, ExpressionText>>;
  /** Where the search begins. Without `variables`, the values are those of an earlier result. */
  readonly start?: { readonly variables?: VariableList; readonly values: Numbers };
  /** Solutions that agree on these variables are counted and listed once. Default: all. */
  readonly distinctOn?: VariableList;
}

/** Integers, true and false, and nested lists of them, by name. A field of another type is an error only if it is used. */
export type ModelData = Readonly<Record<string, unknown>>;

/** A number or an array, from `values`, from an `expression`, or with neither from the data. */
export interface ConstantSpec {
  readonly name: string;
  /** Default: the way that the values are nested. */
  readonly shape?: readonly ExpressionText[];
  readonly values?: number | Numbers;
  /** Computes each entry from the data and from earlier constants. */
  readonly expression?: ExpressionText;
  /** For a computed array, the names by which the expression knows its indices. */
  readonly indices?: readonly string[];
}

/** One variable or an array of them. The domain is `min` and `max`, or `values`; with an `expression` it is optional. */
export interface VariableSpec {
  readonly name: string;
  readonly shape?: readonly ExpressionText[];
  readonly min?: ExpressionText;
  readonly max?: ExpressionText;
  readonly values?: Numbers;
  /** Makes the variable derived: it always equals this expression of earlier variables, and of its own earlier entries. */
  readonly expression?: ExpressionText;
  /** For an array, the names by which the expression and the domain know each entry's indices. */
  readonly indices?: readonly string[];
}

/** Exactly one of the rules in `RuleSpecs`, with an optional name, weight and repetition. */
export interface ConstraintSpec extends Partial<RuleSpecs> {
  readonly name?: string;
  /** Makes the constraint soft: breaking it adds this to the cost, once. An expression that gives 0 drops the rule. */
  readonly weight?: ExpressionText;
  /** Repeats the rule for each combination of indices, such as `["a in 0..8", "b in a+1..8"]`. */
  readonly forEach?: string | readonly string[];
}

export interface RuleSpecs extends ConstraintKindSpecs {
  /** A condition that must be true. */
  readonly expression: string;
  /** `items[index] == value`, counting from 0. */
  readonly element: { readonly index: ExpressionText; readonly items: VariableList; readonly value: ExpressionText };
}
