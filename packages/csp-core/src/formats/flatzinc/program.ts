/** A FlatZinc file as the parser leaves it: names are resolved, and false and true are 0 and 1. */
import type { IntSet } from "./int-set.js";

export interface Program {
  readonly variables: readonly Variable[];
  readonly calls: readonly Call[];
  readonly outputs: readonly Output[];
  readonly goal: Goal;
}

/** Stands for the missing bound of a `var int`. Being finite, it keeps interval arithmetic free of NaN. */
export const UNBOUNDED = 1e100;

export class Variable {
  constructor(
    /** Its place in `Program.variables`. */
    readonly index: number,
    readonly name: string,
    readonly domain: IntSet,
    readonly isBoolean: boolean,
    readonly line: number,
  ) {}
}

/** An integer or a Boolean, known or not. */
export type Term = number | Variable;

/** A float, a string or a set of floats. These may be declared and may stand in annotations, but no constraint takes one. */
export class UnsupportedValue {
  /** `value` is a single float's. */
  constructor(
    readonly description: string,
    readonly value?: number,
  ) {}
}

/** A bare word has no arguments. */
export class Annotation {
  constructor(
    readonly name: string,
    readonly args: readonly Value[],
  ) {}
}

export type Value = Term | IntSet | UnsupportedValue | Annotation | readonly Value[];

export interface Call {
  readonly name: string;
  readonly args: readonly Value[];
  /** What its `defines_var` annotation names. */
  readonly defines: Variable | undefined;
  readonly line: number;
}

export interface Output {
  readonly name: string;
  readonly isBoolean: boolean;
  /** One for each dimension of an array. Undefined for a single value. */
  readonly indexSets: readonly IntSet[] | undefined;
  readonly terms: readonly Term[];
}

export interface Goal {
  readonly objective: { readonly direction: "minimize" | "maximize"; readonly term: Term } | undefined;
  readonly annotations: readonly Annotation[];
  readonly line: number;
}

export function isTerm(value: Value): value is Term {
  return typeof value === "number" || value instanceof Variable;
}

export function isList(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}
