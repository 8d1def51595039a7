/** What the operators and functions of the expression language mean. */
import { InputError, quote } from "@puzzled/runtime";
import { mayBeUndefined, type Ranges } from "../model/bounds.js";
import { rangesOf } from "../model/domain.js";
import { binary, constant } from "../model/expressions.js";
import type { CountWork } from "../model/lists.js";
import { childrenOf } from "../model/scope.js";
import { type Expression, MAX_VALUE } from "../model/types.js";
import { invalidModel, MAX_DEPTH, overflow, tooDeep } from "../model/validate.js";
import type { Range } from "./array-view.js";
import { flatSum, fold, product } from "./fold.js";
import { BYTES, type MemoryAccount } from "./memory-account.js";
import type { Syntax } from "./parse.js";
import { suggestion } from "./suggest.js";

/** What an operator needs to read its operands. `Interpreter` provides it, and says what each method does. */
export interface Scope {
  readonly memory: MemoryAccount;
  readonly ranges: Ranges;
  number(node: Syntax): Expression;
  condition(expression: Expression): Expression;
  entries(node: Syntax): Expression[];
  integers(node: Syntax): Float64Array;
  length(node: Syntax): number;
  range(node: Syntax & { kind: "range" }): Range;
}

const BINARY: Record<string, (left: Expression, right: Expression, countWork: CountWork) => Expression> = {
  "*": product,
  "/": (left, right) => binary("div", left, right),
  "%": (left, right) => binary("mod", left, right),
  "^": (left, right) => binary("pow", left, right),
  "==": (left, right) => binary("eq", left, right),
  "!=": (left, right) => binary("ne", left, right),
  "<": (left, right) => binary("lt", left, right),
  "<=": (left, right) => binary("le", left, right),
  ">": (left, right) => binary("lt", right, left),
  ">=": (left, right) => binary("le", right, left),
  xor: (left, right) => binary("ne", left, right),
  "<->": (left, right) => binary("eq", left, right),
  "->": (left, right) => ({ op: "or", operands: [fold({ op: "not", operand: left }), right] }),
};

const LOGICAL = ["and", "or", "xor", "<->", "->"];

/** The value of operands joined by operators of one precedence. */
export function applyOperators(scope: Scope, nodes: readonly Syntax[], operators: readonly string[]): Expression {
  const [operator] = operators;
  if (operator === "in") return fold({ op: "in", operand: scope.number(nodes[0]), ranges: setOf(scope, nodes[1]) });
  const isLogical = LOGICAL.includes(operator);
  const operands = nodes.map((node) => (isLogical ? scope.condition(scope.number(node)) : scope.number(node)));
  if (operator === "and" || operator === "or") return fold({ op: operator, operands });
  if (operator === "+" || operator === "-")
    return flatSum(operands, [1, ...operators.map((sign) => (sign === "-" ? -1 : 1))], scope.memory.countWork);
  if (operators.length > MAX_DEPTH) throw tooDeep();
  return operands.reduce((left, right, i) => fold(BINARY[operators[i - 1]](left, right, scope.memory.countWork)));
}

function setOf(scope: Scope, node: Syntax): Int32Array {
  const bounded = (value: number): number => {
    if (Math.abs(value) > MAX_VALUE) throw overflow("a member of a set", Math.abs(value), MAX_VALUE);
    return value;
  };
  if (node.kind !== "range") return rangesOf(scope.integers(node).map(bounded), scope.memory.countWork);
  const { min, max } = scope.range(node);
  return min > max ? new Int32Array(0) : Int32Array.of(bounded(min), bounded(max));
}

interface Builtin {
  /** Unset for a function that takes any mix of numbers and lists. */
  readonly arity?: number;
  apply(scope: Scope, parameters: readonly Syntax[]): Expression;
}

const overList = (apply: (operands: Expression[], scope: Scope) => Expression): Builtin => ({
  apply: (scope, items) => apply(scope.entries({ kind: "list", items }), scope),
});

const extreme = (op: "min" | "max"): Builtin =>
  overList((operands) => {
    if (operands.length === 0)
      throw invalidModel(`${op} of an empty list has no value; add one that stands in, as in ${op}(0, list)`);
    return fold({ op, operands });
  });

const connective = (op: "and" | "or"): Builtin =>
  overList((operands, scope) => fold({ op, operands: operands.map((operand) => scope.condition(operand)) }));

const FUNCTIONS = new Map<string, Builtin>([
  ["sum", overList((operands, scope) => flatSum(operands, undefined, scope.memory.countWork))],
  ["min", extreme("min")],
  ["max", extreme("max")],
  ["all", connective("and")],
  ["any", connective("or")],
  ["abs", { arity: 1, apply: (scope, [operand]) => fold({ op: "abs", operand: scope.number(operand) }) }],
  ["if", { arity: 3, apply: choose }],
  ["length", { arity: 1, apply: (scope, [list]) => constant(scope.length(list)) }],
  ["count", { arity: 2, apply: count }],
]);

export function applyFunction(scope: Scope, name: string, parameters: readonly Syntax[]): Expression {
  const builtin = FUNCTIONS.get(name);
  if (builtin === undefined) {
    const expected = [...FUNCTIONS.keys()].join(", ");
    const hint = suggestion(name, FUNCTIONS.keys()) ?? `the functions are ${expected}`;
    throw new InputError("UNKNOWN_NAME", `there is no function ${quote(name)}; ${hint}`, {
      value: quote(name),
      expected,
    });
  }
  if (builtin.arity !== undefined && parameters.length !== builtin.arity) {
    const facts = { value: parameters.length, expected: builtin.arity };
    throw new InputError("BAD_EXPRESSION", `${name} takes ${builtin.arity} arguments, not ${parameters.length}`, facts);
  }
  return builtin.apply(scope, parameters);
}

/** A constant test skips the other branch, which may then hold an index that is out of range. */
function choose(scope: Scope, [condition, ifTrue, ifFalse]: readonly Syntax[]): Expression {
  const test = scope.condition(scope.number(condition));
  if (test.op === "constant") return scope.number(test.value === 1 ? ifTrue : ifFalse);
  return { op: "if", test, ifTrue: scope.number(ifTrue), ifFalse: scope.number(ifFalse) };
}

/** Like every function, it is undefined where an argument is. A comparison alone would be false there, and count as 0. */
function count(scope: Scope, [list, wanted]: readonly Syntax[]): Expression {
  const entries = scope.entries(list);
  const value = scope.number(wanted);
  scope.memory.charge(entries.length * (1 + nodeCount(value)) * BYTES.node);
  const { countWork } = scope.memory;
  // A term with the coefficient 0 adds nothing, but makes the sum undefined where that term is.
  const terms: Expression[] = mayBeUndefined(value, scope.ranges) ? [flatSum([value], [0])] : [];
  for (const entry of entries) {
    countWork(2);
    terms.push(fold(binary("eq", entry, value)));
    if (mayBeUndefined(entry, scope.ranges)) terms.push(flatSum([entry], [0]));
  }
  return flatSum(terms, undefined, countWork);
}

function nodeCount(expression: Expression, depth = 1): number {
  if (depth > MAX_DEPTH) throw tooDeep();
  return childrenOf(expression).reduce((total, child) => total + nodeCount(child, depth + 1), 1);
}
