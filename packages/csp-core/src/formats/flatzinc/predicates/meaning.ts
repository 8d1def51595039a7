/** The five forms to which every FlatZinc predicate is reduced, so that the translation need know no predicate by name. */
import type { Expression, Relation, Rule } from "../../../engine/model/types.js";
import type { IntSet } from "../int-set.js";
import type { Term } from "../program.js";

/** Gives the expression that stands for a term in the model. */
export type Lowering = (term: Term) => Expression;

export interface Operands {
  readonly at: Lowering;
  /** A variable of the model that equals the expression. */
  variableFor(expression: Expression): number;
}

export type Meaning = (Linear | Condition | Membership | Computation | Global) & {
  /** Domains that the constraint implies, and that its translation may rely on. */
  readonly narrows?: readonly (readonly [Term, IntSet])[];
};

/** `Σ coefficients[i] × terms[i]  relation  constant`. Every comparison takes this form. */
export interface Linear {
  readonly form: "linear";
  readonly coefficients: readonly number[];
  readonly terms: readonly Term[];
  readonly relation: Exclude<Relation, "ge">;
  readonly constant: number;
}

export interface Condition {
  readonly form: "condition";
  test(at: Lowering): Expression;
}

export interface Membership {
  readonly form: "membership";
  readonly term: Term;
  readonly set: IntSet;
}

/** `result = value`, which can serve as the result's definition. */
export interface Computation {
  readonly form: "computation";
  readonly result: Term;
  /** For a `_reif` predicate, the constraint whose truth is the value. */
  readonly reifies?: Meaning;
  value(at: Lowering): Expression;
}

export interface Global {
  readonly form: "global";
  rule(operands: Operands): Rule;
}

/** The kinds of argument. `int` and `bool` may be variables; a `constant` may not. */
export interface Kinds {
  int: Term;
  bool: Term;
  constant: number;
  set: IntSet;
  ints: readonly Term[];
  bools: readonly Term[];
  constants: readonly number[];
}

export type Kind = keyof Kinds;

export interface Predicate {
  readonly signature: readonly Kind[];
  /** The arguments have been checked against the signature. */
  meaning(...args: unknown[]): Meaning;
}

export function predicate<const S extends readonly Kind[]>(
  signature: S,
  meaning: (...args: { [I in keyof S]: Kinds[S[I]] }) => Meaning,
): Predicate {
  return { signature, meaning: meaning as Predicate["meaning"] };
}
