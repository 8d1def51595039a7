/** Finds the predicate that a constraint item calls, and checks the arguments against it. */
import { InputError, quote } from "@puzzled/runtime";
import { binary } from "../../../engine/model/expressions.js";
import type { Expression } from "../../../engine/model/types.js";
import { isTable } from "../constants.js";
import { IntSet } from "../int-set.js";
import { type Call, isList, type Term, UnsupportedValue, type Value, Variable } from "../program.js";
import { BUILTINS, CONNECTIVES } from "./builtins.js";
import { GLOBALS } from "./globals.js";
import { comparison, differenceOf, membership, not } from "./lowering.js";
import type { Kind, Lowering, Meaning, Predicate } from "./meaning.js";

/** The condition under which a builtin holds. */
export function conditionOf(meaning: Meaning, at: Lowering): Expression {
  switch (meaning.form) {
    case "linear":
      return comparison(differenceOf(meaning, at), meaning.relation);
    case "condition":
      return meaning.test(at);
    case "membership":
      return membership(at(meaning.term), meaning.set);
    case "computation":
      return binary("eq", meaning.value(at), at(meaning.result));
    case "global":
      throw new Error("a global constraint has no reified form");
  }
}

/** A form of `base` that takes a Boolean last. */
function withBoolean(base: Predicate, combine: (meaning: Meaning, truth: Term) => Meaning): Predicate {
  return {
    signature: [...base.signature, "bool"],
    meaning: (...args) => combine(base.meaning(...args), args.at(-1) as Term),
  };
}

function reified(meaning: Meaning, result: Term): Meaning {
  return { form: "computation", result, reifies: meaning, value: (at) => conditionOf(meaning, at) };
}

function implied(meaning: Meaning, truth: Term): Meaning {
  return { form: "condition", test: (at) => ({ op: "or", operands: [not(at(truth)), conditionOf(meaning, at)] }) };
}

/** The predicates of one name, which differ in how many arguments they take. */
function overloadsOf(name: string): Predicate[] {
  if (Object.hasOwn(CONNECTIVES, name)) return [CONNECTIVES[name], withBoolean(CONNECTIVES[name], reified)];
  if (Object.hasOwn(BUILTINS, name)) return [BUILTINS[name]];
  if (Object.hasOwn(GLOBALS, name)) return [GLOBALS[name]];
  const [, base = "", suffix] = /^(\w+)_(reif|imp)$/.exec(name) ?? [];
  return Object.hasOwn(BUILTINS, base) ? [withBoolean(BUILTINS[base], suffix === "reif" ? reified : implied)] : [];
}

const known = new Map<string, Predicate[]>();

export function meaningOf({ name, args }: Call): Meaning {
  let overloads = known.get(name);
  if (overloads === undefined) {
    overloads = overloadsOf(name);
    if (overloads.length === 0) throw unknownPredicate(name);
    known.set(name, overloads);
  }
  const predicate = overloads.find(({ signature }) => signature.length === args.length);
  if (predicate === undefined) {
    const expected = overloads.map(({ signature }) => signature.length).join(" or ");
    throw new InputError("TYPE_ERROR", `it has ${args.length} arguments, but takes ${expected}`, {
      value: args.length,
      expected,
    });
  }
  for (let i = 0; i < args.length; i++) checkArgument(args[i], predicate.signature[i], i);
  return predicate.meaning(...args);
}

function unknownPredicate(name: string): InputError {
  const hint = /float/.test(name)
    ? "puzzled solves only for integers and Booleans"
    : "compile the model with puzzled's solver configuration, which puzzled csp minizinc-config prints";
  return new InputError("UNSUPPORTED", `there is no such constraint; ${hint}`, { value: name.slice(0, 60) });
}

const isConstant = (value: Value): boolean => Number.isSafeInteger(value);
/** A Boolean counts as an integer, since `bool2int` adds nothing. */
const isInt = (value: Value): boolean => value instanceof Variable || isConstant(value);
const isBool = (value: Value): boolean => (value instanceof Variable ? value.isBoolean : value === 0 || value === 1);

const KINDS: Record<Kind, { accepts(value: Value): boolean; isList: boolean; expected: string }> = {
  int: { accepts: isInt, isList: false, expected: "an integer" },
  bool: { accepts: isBool, isList: false, expected: "a Boolean" },
  constant: { accepts: isConstant, isList: false, expected: "a fixed integer" },
  set: { accepts: (value) => value instanceof IntSet, isList: false, expected: "a fixed set of integers" },
  ints: { accepts: isInt, isList: true, expected: "an array of integers" },
  bools: { accepts: isBool, isList: true, expected: "an array of Booleans" },
  constants: { accepts: isConstant, isList: true, expected: "an array of fixed integers" },
};

function checkArgument(value: Value, kind: Kind, position: number): void {
  const { accepts, isList: wantsList, expected } = KINDS[kind];
  if (wantsList && kind !== "bools" && isList(value) && isTable(value)) return;
  if (wantsList ? isList(value) && value.every(accepts) : accepts(value)) return;
  const entry = wantsList && isList(value) ? value.find((each) => !accepts(each)) : undefined;
  const found = describe(entry ?? value);
  const message = `argument ${position + 1} ${entry === undefined ? "is" : "holds"} ${found}, but must be ${expected}`;
  throw new InputError("TYPE_ERROR", message, { value: found, expected });
}

function describe(value: Value): string {
  if (typeof value === "number") return Number.isSafeInteger(value) ? `the number ${value}` : "a number beyond ±2^53";
  if (value instanceof Variable) return `the ${value.isBoolean ? "Boolean" : "integer"} variable ${quote(value.name)}`;
  if (value instanceof UnsupportedValue) return value.description;
  return value instanceof IntSet ? "a set" : "an array";
}
