/** What a kind of constraint must define. `index.ts` lists the kinds. */
import type { ValidationContext } from "../validate.js";

/** The meaning of a kind of rule in the flat model. */
export interface RuleKind<R> {
  /** The variables that the rule mentions, perhaps with repeats. The list may be the rule's own. */
  variables(rule: R): Int32Array;
  /** How many of its variables must all differ, or 0. The complete search's effort grows with the square of this. */
  distinctCount(rule: R): number;
  /** Throws an InputError unless the rule keeps the promises in its type's comment, which the searches rely on. */
  validate(rule: R, context: ValidationContext): void;
  /**
   * For the checker: how far an assignment is from keeping the rule, and 0 exactly when it holds. It works from scratch
   * and uses no code of the searches, so that it can vouch for their answers.
   */
  violation(rule: R, values: Int32Array): number;
}

/** A kind of rule that a model's author writes as an object of type `Spec`. */
export interface ConstraintKind<R, Spec> extends RuleKind<R> {
  readonly fields: readonly (keyof Spec & string)[];
  /** Turns the author's fields into one flat rule, or several that must all hold. */
  read(spec: RuleFields<keyof Spec & string>): R | R[];
}

/** The fields of one rule in an untrusted model. Each method throws an InputError that names the field at fault. */
export interface RuleFields<Name extends string> {
  has(name: Name): boolean;
  /** The field as it was given. */
  raw(name: Name): unknown;
  /** A list of variables. An entry that is a number or a formula gets an anonymous variable. */
  variables(name: Name): Int32Array;
  /** As `variables`, but an entry such as `x + 3` gives `x`, and the shift 3 under its position. */
  shiftedVariables(name: Name): { variables: Int32Array; shifts: ReadonlyMap<number, number> };
  /** As `variables`, but each entry is 0 wherever its condition in the list `conditions` is false. That list is optional. */
  variablesOrZero(name: Name, conditions: Name): Int32Array;
  /** A variable that equals one expression. */
  variable(name: Name): number;
  /** A variable that is fixed to a value. */
  constant(value: number): number;
  /** A number, or an expression of constants. */
  integer(name: Name, min?: number, max?: number): number;
  /** Numbers, or expressions of constants, in one flat list. An absent field gives an empty one. */
  integers(name: Name, min?: number, max?: number): Int32Array;
  /** As `integers`, for numbers up to ±(2^53 - 1). */
  safeIntegers(name: Name): Float64Array;
  /** Refuses a list of numbers that is written in rows of another width. */
  requireRowsOf(name: Name, width: number): void;
  /** False if the field is absent. */
  boolean(name: Name): boolean;
  /** Accounts for memory that the rule is about to take. */
  reserve(bytes: number): void;
  /** An error at a field, or without `name` at the rule. */
  error(message: string, name?: Name, expected?: string): Error;
  /** The error for a field that is missing or holds the wrong thing. */
  mismatch(name: Name, expected: string): Error;
}

/** Such as `2 * x + cost[y]`. */
export type ExpressionText = string | number;

/** Expressions that each give one entry or many, such as `x`, `cell[*][2]` or `cell[i][i] for i in 0..8`. */
export type VariableList = ExpressionText | readonly ExpressionText[];

/** Integers, flat or in rows. Expressions of constants may stand for them, such as `demand` or `cover[d]`. */
export type Numbers = string | ArrayLike<number> | readonly (number | Numbers)[];
