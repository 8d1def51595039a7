/** The integer and Boolean builtins of FlatZinc. `resolve.ts` makes the `_reif` and `_imp` form of each. */
import { binary, constant, sum } from "../../../engine/model/expressions.js";
import type { Arithmetic, Expression } from "../../../engine/model/types.js";
import { invalidModel, requireOneEach } from "../../../engine/model/validate.js";
import { IntSet } from "../int-set.js";
import type { Term } from "../program.js";
import { not, selection } from "./lowering.js";
import { type Linear, type Lowering, type Meaning, type Predicate, predicate } from "./meaning.js";

const DIFFERENCE = [1, -1];

function linear(
  coefficients: readonly number[],
  terms: readonly Term[],
  relation: Linear["relation"],
  constant: number,
): Meaning {
  return { form: "linear", coefficients, terms, relation, constant };
}

function compare(kind: "int" | "bool", relation: Linear["relation"], gap = 0): Predicate {
  return predicate([kind, kind], (a, b) => linear(DIFFERENCE, [a, b], relation, gap));
}

function weighted(kind: "ints" | "bools", relation: Linear["relation"]): Predicate {
  return predicate(["constants", kind, "int"], (coefficients, terms, total) => {
    requireOneEach(coefficients, "coefficients", terms, "variables");
    if (typeof total === "number") return linear(coefficients, terms, relation, total);
    return linear([...coefficients, -1], [...terms, total], relation, 0);
  });
}

function condition(test: (at: Lowering) => Expression): Meaning {
  return { form: "condition", test };
}

function computation(result: Term, value: (at: Lowering) => Expression): Meaning {
  return { form: "computation", result, value };
}

function arithmetic(op: Arithmetic): Predicate {
  return predicate(["int", "int", "int"], (a, b, result) => computation(result, (at) => binary(op, at(a), at(b))));
}

function extreme(op: "min" | "max", terms: readonly Term[], result: Term): Meaning {
  if (terms.length === 0) throw invalidModel("the array is empty");
  return computation(result, (at) => ({ op, operands: terms.map(at) }));
}

function element(list: "ints" | "bools", entry: "int" | "bool"): Predicate {
  return predicate(["int", list, entry], (index, terms, result) => ({
    ...computation(result, (at) => selection(index, terms, at)),
    narrows: [[index, IntSet.range(1, terms.length)]],
  }));
}

function parity(operands: readonly Expression[]): Expression {
  if (operands.length === 2) return binary("ne", operands[0], operands[1]);
  return binary("eq", binary("mod", sum(operands), constant(2)), constant(1));
}

/** These may take one more argument, a Boolean that is true exactly when they hold. */
export const CONNECTIVES: Readonly<Record<string, Predicate>> = {
  bool_and: predicate(["bool", "bool"], (a, b) => condition((at) => ({ op: "and", operands: [at(a), at(b)] }))),
  bool_or: predicate(["bool", "bool"], (a, b) => condition((at) => ({ op: "or", operands: [at(a), at(b)] }))),
  bool_xor: compare("bool", "ne"),
  array_bool_and: predicate(["bools"], (terms) => condition((at) => ({ op: "and", operands: terms.map(at) }))),
  array_bool_or: predicate(["bools"], (terms) => condition((at) => ({ op: "or", operands: terms.map(at) }))),
  array_bool_xor: predicate(["bools"], (terms) => condition((at) => parity(terms.map(at)))),
};

export const BUILTINS: Readonly<Record<string, Predicate>> = {
  ...CONNECTIVES,

  int_eq: compare("int", "eq"),
  int_ne: compare("int", "ne"),
  int_le: compare("int", "le"),
  int_lt: compare("int", "le", -1),
  int_ge: predicate(["int", "int"], (a, b) => linear(DIFFERENCE, [b, a], "le", 0)),
  int_gt: predicate(["int", "int"], (a, b) => linear(DIFFERENCE, [b, a], "le", -1)),
  int_lin_eq: weighted("ints", "eq"),
  int_lin_ne: weighted("ints", "ne"),
  int_lin_le: weighted("ints", "le"),
  int_plus: predicate(["int", "int", "int"], (a, b, c) => linear([1, 1, -1], [a, b, c], "eq", 0)),

  int_times: arithmetic("mul"),
  int_div: arithmetic("div"),
  int_mod: arithmetic("mod"),
  int_pow: arithmetic("pow"),
  int_pow_fixed: arithmetic("pow"),
  int_abs: predicate(["int", "int"], (a, result) => computation(result, (at) => ({ op: "abs", operand: at(a) }))),
  int_min: predicate(["int", "int", "int"], (a, b, result) => extreme("min", [a, b], result)),
  int_max: predicate(["int", "int", "int"], (a, b, result) => extreme("max", [a, b], result)),
  array_int_minimum: predicate(["int", "ints"], (result, terms) => extreme("min", terms, result)),
  array_int_maximum: predicate(["int", "ints"], (result, terms) => extreme("max", terms, result)),

  array_int_element: element("ints", "int"),
  array_var_int_element: element("ints", "int"),
  array_bool_element: element("bools", "bool"),
  array_var_bool_element: element("bools", "bool"),

  set_in: predicate(["int", "set"], (term, set) => ({ form: "membership", term, set })),

  bool2int: predicate(["bool", "int"], (a, b) => linear(DIFFERENCE, [a, b], "eq", 0)),
  bool_eq: compare("bool", "eq"),
  bool_ne: compare("bool", "ne"),
  bool_le: compare("bool", "le"),
  bool_lt: compare("bool", "le", -1),
  bool_not: predicate(["bool", "bool"], (a, result) => computation(result, (at) => not(at(a)))),
  bool_lin_eq: weighted("bools", "eq"),
  bool_lin_ne: weighted("bools", "ne"),
  bool_lin_le: weighted("bools", "le"),
  bool_clause: predicate(["bools", "bools"], (positive, negative) =>
    condition((at) => ({ op: "or", operands: positive.map(at).concat(negative.map((term) => not(at(term)))) })),
  ),

  /** From the solver library, for `bin_packing_load`. */
  puzzled_bin_load: predicate(["ints", "constants", "constant", "int"], (bins, sizes, bin, load) => {
    requireOneEach(sizes, "sizes", bins, "items");
    return computation(load, (at) =>
      sum(
        bins.map((term) => binary("eq", at(term), constant(bin))),
        sizes,
      ),
    );
  }),

  /** From the solver library, for if-then-else. */
  puzzled_if: predicate(["bool", "int", "int", "int"], (test, ifTrue, ifFalse, result) =>
    computation(result, (at) => ({ op: "if", test: at(test), ifTrue: at(ifTrue), ifFalse: at(ifFalse) })),
  ),
};
