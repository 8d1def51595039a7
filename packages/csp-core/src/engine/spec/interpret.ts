import { InputError, quote } from "@puzzled/runtime";
import { isCondition } from "../model/bounds.js";
import { binary, constant } from "../model/expressions.js";
import { sizeOf } from "../model/names.js";
import type { Expression, Model } from "../model/types.js";
import { requireCondition, validateExpression } from "../model/validate.js";
import { ArrayView, type Range } from "./array-view.js";
import { flatSum, fold, pick } from "./fold.js";
import { type LoopReader, Loops, type Turns } from "./loops.js";
import { BYTES, type MemoryAccount } from "./memory-account.js";
import { applyFunction, applyOperators } from "./operators.js";
import { type Loop, MAX_NESTING, nestedTooDeep, type Syntax } from "./parse.js";
import { suggestion } from "./suggest.js";

/** Part of a list: one entry, or a whole array of them. */
export type Part = Expression | ArrayView;

/** Gives syntax trees their meaning, as expressions and lists over the names declared so far. */
export class Interpreter implements LoopReader {
  private readonly arrays = new Map<string, ArrayView>();
  readonly loops: Loops;

  constructor(
    private readonly ranges: Pick<Model, "min" | "max">,
    readonly memory: MemoryAccount,
  ) {
    this.loops = new Loops(this, memory);
  }

  declare(array: ArrayView): void {
    this.requireUnused(array.name);
    this.arrays.set(array.name, array);
  }

  number(node: Syntax): Expression {
    const parts = this.parts(node);
    const [part] = parts;
    if (node.kind === "list" || node.kind === "comprehension" || node.kind === "range" || part instanceof ArrayView) {
      const found = part instanceof ArrayView && parts.length === 1 ? `the array ${part.name}` : "a list";
      throw new InputError(
        "BAD_EXPRESSION",
        `found ${found} where one number is needed; index it, or use sum, min or max`,
      );
    }
    return part;
  }

  /** The same truth value as a condition. An entry picked from an array of 0s and 1s needs this. */
  condition(expression: Expression): Expression {
    if (isCondition(expression, this.ranges)) return expression;
    const { min, max } = validateExpression(expression, this.ranges);
    if (min < 0 || max > 1) requireCondition(expression, this.ranges);
    return binary("eq", expression, constant(1));
  }

  range(node: Syntax & { kind: "range" }): Range {
    return { min: this.integer(node.min), max: this.integer(node.max) };
  }

  /** A number that is known before the search. */
  integer(node: Syntax): number {
    return known(this.number(node));
  }

  /** The entries of a list, each known before the search. */
  integers(node: Syntax): number[] {
    const numbers: number[] = [];
    for (const part of this.parts(node)) {
      if (!(part instanceof ArrayView)) numbers.push(known(part));
      else if (part.contents instanceof Int32Array) {
        this.memory.charge(part.size * 3 * BYTES.entry);
        for (const position of part.positions()) numbers.push(part.contents[position]);
      } else for (const entry of this.spread(part)) numbers.push(known(entry));
    }
    return numbers;
  }

  /** The entries of a list, with arrays spread out. A single number is a list of one. */
  entries(node: Syntax): Expression[] {
    return this.parts(node).flatMap((part) => (part instanceof ArrayView ? this.spread(part) : [part]));
  }

  parts(node: Syntax): Part[] {
    this.memory.charge(BYTES.node);
    switch (node.kind) {
      case "number":
        return [constant(node.value)];
      case "name":
        return [this.lookUp(node.name)];
      case "unary": {
        const operand = this.number(node.operand);
        return [
          node.operator === "-" ? flatSum([operand], [-1]) : fold({ op: "not", operand: this.condition(operand) }),
        ];
      }
      case "chain":
        return [applyOperators(this, node.operands, node.operators)];
      case "call":
        return [applyFunction(this, node.name, node.parameters)];
      case "index":
        return [this.index(node)];
      case "range": {
        const { min, max } = this.range(node);
        const length = Math.max(0, max - min + 1);
        this.memory.charge(length * BYTES.node);
        return Array.from({ length }, (_, i) => constant(min + i));
      }
      case "list":
        return node.items.flatMap((item) => this.parts(item));
      case "comprehension": {
        const parts: Part[] = [];
        const { inTrial } = this.memory;
        this.loops.repeat(node.loops, () => {
          const found = this.parts(node.body);
          // A trial that began after this list did must not add to it.
          if (this.memory.inTrial === inTrial) for (const part of found) parts.push(part);
        });
        return parts;
      }
    }
  }

  turnsOf({ name, source }: Loop): Turns {
    this.requireUnused(name);
    if (this.loops.indices.size >= MAX_NESTING) throw nestedTooDeep();
    if (source.kind !== "range") {
      const values = this.integers(source);
      return { length: values.length, at: (position) => values[position] };
    }
    const { min, max } = this.range(source);
    return { length: Math.max(0, max - min + 1), at: (position) => min + position };
  }

  passesFilter({ filter }: Loop): boolean {
    return filter === undefined || known(this.condition(this.number(filter))) === 1;
  }

  private lookUp(name: string): Part {
    const index = this.loops.indices.get(name);
    if (index !== undefined) return constant(index);
    const array = this.arrays.get(name);
    if (array !== undefined) return entryOrView(array);
    const hint =
      suggestion(name, [...this.loops.indices.keys(), ...this.arrays.keys()]) ?? "declare it before it is used";
    throw new InputError("UNKNOWN_NAME", `nothing is named ${quote(name)}; ${hint}`, { value: quote(name) });
  }

  private index(node: Syntax & { kind: "index" }): Part {
    const array = this.arrayOf(node.array);
    const variableIndices: Expression[] = [];
    const view = array.slice(
      node.indices.map((index) => {
        if (index === undefined) return undefined;
        if (index.kind === "range") return this.range(index);
        const expression = this.number(index);
        if (expression.op === "constant") return expression.value;
        variableIndices.push(expression);
        return undefined;
      }),
    );
    if (variableIndices.length === 0) return entryOrView(view);
    if (variableIndices.length < view.axes.length) {
      throw new InputError(
        "BAD_INDEX",
        `a variable index must pick a single entry, so give every index of ${array.name}`,
      );
    }
    return this.pickEntry(view, variableIndices);
  }

  private arrayOf(node: Syntax): ArrayView {
    if (node.kind === "list") {
      const entries = this.entries(node);
      return ArrayView.of("the list", entries, [entries.length]);
    }
    const [part] = this.parts(node);
    if (part instanceof ArrayView) return part;
    throw new InputError(
      "BAD_INDEX",
      `${node.kind === "name" ? node.name : "a number"} is not an array, and takes no index`,
    );
  }

  /** The entry that variable indices select, one for each of the view's axes. */
  private pickEntry(view: ArrayView, indices: readonly Expression[]): Expression {
    const { shape } = view;
    const guarded = indices.map((index, axis): Expression => {
      const { min, max } = validateExpression(index, this.ranges);
      if (axis === 0 || (min >= 0 && max < shape[axis])) return index;
      // Past the end of its row, an index must be undefined, and not run on into the next row.
      return { op: "lookup", index, first: 0, values: Int32Array.from({ length: shape[axis] }, (_, i) => i) };
    });
    const index = flatSum(
      guarded,
      shape.map((_, axis) => sizeOf(shape.slice(axis + 1))),
    );
    const { contents } = view;
    if (!(contents instanceof Int32Array)) return pick(this.spread(view), index);
    this.memory.charge(view.size * BYTES.entry);
    return { op: "lookup", index, first: 0, values: view.positions().map((position) => contents[position]) };
  }

  spread(view: ArrayView): Expression[] {
    this.memory.charge(view.size * BYTES.node);
    return view.entries();
  }

  private requireUnused(name: string): void {
    if (!this.arrays.has(name) && !this.loops.indices.has(name)) return;
    throw new InputError("DUPLICATE_NAME", `the name ${quote(name)} is already in use`, { value: quote(name) });
  }
}

function entryOrView(view: ArrayView): Part {
  return view.axes.length === 0 ? view.first() : view;
}

function known(expression: Expression): number {
  if (expression.op === "constant") return expression.value;
  throw new InputError(
    "BAD_EXPRESSION",
    'this must be known before the search, as ranges, loops, filters, sizes and the set after "in" must, but it is undefined or uses a variable',
  );
}
