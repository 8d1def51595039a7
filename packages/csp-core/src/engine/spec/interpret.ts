import { InputError, quote, type Work } from "@puzzled/runtime";
import { isCondition } from "../model/bounds.js";
import { binary, constant } from "../model/expressions.js";
import { sizeOf } from "../model/names.js";
import type { Expression } from "../model/types.js";
import { requireCondition, type ValidationContext, validateExpression } from "../model/validate.js";
import { ArrayView, RaggedArray, type Range } from "./array-view.js";
import { flatSum, fold, type Selection, select, selectionOf, UNDEFINED } from "./fold.js";
import { type LoopReader, Loops, type LoopValues } from "./loops.js";
import { BYTES, type MemoryAccount } from "./memory-account.js";
import { applyFunction, applyOperators, type Scope } from "./operators.js";
import { type Loop, MAX_NESTING, nestedTooDeep, type Syntax } from "./parse.js";
import { suggestion } from "./suggest.js";

/** Part of a list: one entry, or a whole array of them. */
export type Part = Expression | ArrayView;

/** For each entry of a list: the copies that are made of the list on its way into a sum or a rule. */
const LIST_COPY_BYTES = 32;

/** Gives syntax trees their meaning, as expressions and lists over the names declared so far. */
export class Interpreter implements LoopReader, Scope {
  private readonly arrays = new Map<string, ArrayView | RaggedArray>();
  /** For each field of the data that holds no integers, the error to report if the model uses it. */
  readonly unusable = new Map<string, InputError>();
  private readonly selections = new Map<string, Selection>();
  /** The parts of the comprehensions that `prepare` has run, until `parts` takes them. */
  private readonly prepared = new Map<Syntax, Part[]>();
  readonly loops: Loops;

  constructor(
    readonly ranges: ValidationContext & { readonly variableCount: number },
    readonly memory: MemoryAccount,
  ) {
    this.loops = new Loops(this, memory);
  }

  declare(array: ArrayView | RaggedArray): void {
    this.requireUnused(array.name);
    this.arrays.set(array.name, array);
  }

  /** The expression for a node that must give a single number. */
  number(node: Syntax): Expression {
    const parts = this.parts(node);
    const [part] = parts;
    const isList = node.kind === "list" || node.kind === "comprehension" || node.kind === "range";
    if (isList || part instanceof ArrayView) {
      const found = part instanceof ArrayView && parts.length === 1 ? `the array ${part.name}` : "a list";
      throw new InputError(
        "BAD_EXPRESSION",
        `found ${found} where one number is needed; index it, or use sum, min or max`,
      );
    }
    return part;
  }

  /**
   * Runs the outermost comprehensions of an expression that is about to be read, with pauses, which its recursive
   * reading cannot make. Those in an `if` are left alone, since a branch that is not taken may be invalid.
   */
  *prepare(node: Syntax): Work {
    if (node.kind === "chain") for (const operand of node.operands) yield* this.prepare(operand);
    else if (node.kind === "unary") yield* this.prepare(node.operand);
    else if (node.kind === "call" && node.name !== "if") for (const each of node.parameters) yield* this.prepare(each);
    else if (node.kind === "comprehension") {
      const parts: Part[] = [];
      yield* this.loops.repeating(node.loops, this.collector(node.body, parts));
      this.prepared.set(node, parts);
    }
  }

  /** An expression whose values are 0 and 1, as a condition. `open[x]`, for example, becomes `open[x] == 1`. */
  condition(expression: Expression): Expression {
    this.memory.countWork(1);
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
  integers(node: Syntax): Float64Array {
    const parts = this.parts(node);
    const length = entryCount(parts);
    this.memory.charge(0, 3 * length * BYTES.entry);
    const numbers = new Float64Array(length);
    let count = 0;
    for (const part of parts) {
      this.memory.countWork(1);
      if (!(part instanceof ArrayView)) numbers[count++] = known(part);
      else if (part.contents instanceof Int32Array) {
        const positions = part.positions();
        for (let i = 0; i < positions.length; i++) numbers[count++] = part.contents[positions[i]];
      } else for (const entry of this.spread(part)) numbers[count++] = known(entry);
    }
    return numbers;
  }

  /** The length of an array's first dimension, or the number of entries in a list. */
  length(node: Syntax): number {
    if (node.kind !== "name" && node.kind !== "index") return this.entries(node).length;
    const array = this.arrayOf(node);
    return array instanceof RaggedArray ? array.rows.length : array.axes[0].length;
  }

  /** The entries of a list, with arrays spread out. A single number is a list of one. */
  entries(node: Syntax): Expression[] {
    return this.spreadAll(this.parts(node));
  }

  /** What a node gives, with whole arrays left as views. */
  parts(node: Syntax): Part[] {
    this.memory.charge(BYTES.node);
    switch (node.kind) {
      case "number":
        return [constant(node.value)];
      case "name":
      case "index": {
        const value = this.resolve(node);
        if (!(value instanceof RaggedArray)) return [value];
        const views = value.views();
        this.memory.charge(views.length * BYTES.node);
        return views;
      }
      case "unary": {
        const operand = this.number(node.operand);
        return [
          node.operator === "-"
            ? flatSum([operand], [-1], this.memory.countWork)
            : fold({ op: "not", operand: this.condition(operand) }),
        ];
      }
      case "chain":
        return [applyOperators(this, node.operands, node.operators)];
      case "call":
        return [applyFunction(this, node.name, node.parameters)];
      case "range": {
        const { min, max } = this.range(node);
        const length = Math.max(0, max - min + 1);
        this.memory.charge(length * BYTES.node);
        const values: Expression[] = [];
        for (let i = 0; i < length; i++) {
          this.memory.countWork(1);
          values.push(constant(min + i));
        }
        return values;
      }
      case "list":
        return this.gather(node.items, (item) => this.parts(item));
      case "comprehension": {
        const parts = this.prepared.get(node) ?? [];
        if (!this.prepared.delete(node)) this.loops.repeat(node.loops, this.collector(node.body, parts));
        return parts;
      }
    }
  }

  /** A loop's body that adds to `parts`. If a size forecast starts meanwhile, its trial runs add nothing. */
  private collector(body: Syntax, parts: Part[]): () => void {
    const { inTrial } = this.memory;
    return () => {
      const found = this.parts(body);
      if (this.memory.inTrial === inTrial) for (const part of found) parts.push(part);
    };
  }

  valuesOf({ name, source }: Loop): LoopValues {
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

  private resolve(node: Syntax & { kind: "name" | "index" }): Part | RaggedArray {
    return node.kind === "name" ? this.lookUp(node.name) : this.index(node);
  }

  private lookUp(name: string): Part | RaggedArray {
    const index = this.loops.indices.get(name);
    if (index !== undefined) return constant(index);
    const array = this.arrays.get(name);
    if (array !== undefined) return array instanceof RaggedArray ? array : this.entryOrView(array);
    const hint =
      suggestion(name, [...this.loops.indices.keys(), ...this.arrays.keys()]) ??
      "declare it before it is used, or give it as data";
    throw (
      this.unusable.get(name) ??
      new InputError("UNKNOWN_NAME", `nothing is named ${quote(name)}; ${hint}`, { value: quote(name) })
    );
  }

  private index(node: Syntax & { kind: "index" }): Part | RaggedArray {
    let array = this.arrayOf(node.array);
    let { indices } = node;
    for (; array instanceof RaggedArray; indices = indices.slice(1)) {
      if (indices.length === 0) return array;
      const index = indices[0] && indices[0].kind !== "range" ? this.number(indices[0]) : undefined;
      if (index?.op !== "constant")
        throw new InputError(
          "BAD_INDEX",
          `the rows of ${array.name} differ in length, so only a known number can pick one`,
        );
      array = array.row(index.value);
    }
    const variableIndices: Expression[] = [];
    const view = array.slice(
      indices.map((index) => {
        if (index === undefined) return undefined;
        if (index.kind === "range") return this.range(index);
        const expression = this.number(index);
        if (expression.op === "constant") return expression.value;
        variableIndices.push(expression);
        return undefined;
      }),
    );
    if (variableIndices.length === 0) return this.entryOrView(view);
    if (variableIndices.length < view.axes.length) {
      throw new InputError(
        "BAD_INDEX",
        `a variable index must pick a single entry, so give every index of ${array.name}`,
      );
    }
    return this.pickEntry(view, variableIndices);
  }

  private arrayOf(node: Syntax): ArrayView | RaggedArray {
    if (node.kind === "list") {
      const entries = this.entries(node);
      return ArrayView.of("the list", entries, [entries.length]);
    }
    const part = node.kind === "name" || node.kind === "index" ? this.resolve(node) : this.parts(node)[0];
    if (part instanceof ArrayView || part instanceof RaggedArray) return part;
    throw new InputError(
      "BAD_INDEX",
      `${node.kind === "name" ? node.name : "a number"} is not an array, so it has no index and no length`,
    );
  }

  /** The entry that variable indices select, one for each of the view's axes. */
  private pickEntry(view: ArrayView, indices: readonly Expression[]): Expression {
    if (view.size === 0) return UNDEFINED;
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
    return select(this.selectionFrom(view), index);
  }

  /** The list that a variable index picks from. Every pick from the same entries shares it, however many there are. */
  private selectionFrom(view: ArrayView): Selection {
    const { contents, size, key } = view;
    if (contents !== "variables" && !(contents instanceof Int32Array))
      return selectionOf(this.spread(view), this.memory.countWork);
    // The searches link each pick to every variable that it may read.
    if (contents === "variables") this.memory.charge(size * BYTES.entry);
    let selection = this.selections.get(key);
    if (selection !== undefined) return selection;
    if (contents === "variables") selection = { op: "element", first: 0, operands: this.spread(view) };
    else if (view.isContiguous)
      selection = { op: "lookup", first: 0, values: contents.subarray(view.offset, view.offset + size) };
    else {
      this.memory.charge(size * BYTES.entry);
      selection = { op: "lookup", first: 0, values: view.positions().map((position) => contents[position]) };
    }
    this.memory.charge(0, 4 * BYTES.node);
    if (!this.memory.inTrial) this.selections.set(key, selection);
    return selection;
  }

  spread(view: ArrayView): Expression[] {
    return this.spreadAll([view]);
  }

  /** The entries of some parts, with arrays spread out. */
  spreadAll(parts: readonly Part[]): Expression[] {
    const entries: Expression[] = [];
    for (const part of parts) {
      this.memory.countWork(1);
      if (!(part instanceof ArrayView)) {
        entries.push(part);
        continue;
      }
      this.memory.charge(part.size * BYTES.node, part.size * LIST_COPY_BYTES);
      const positions = part.positions();
      for (let i = 0; i < positions.length; i++) {
        this.memory.countWork(1);
        entries.push(this.declared(part.entryAt(positions[i]), part));
      }
    }
    return entries;
  }

  /** The parts that some items give, end to end. */
  gather<Item>(items: readonly Item[], partsOf: (item: Item) => Part[]): Part[] {
    if (items.length === 1) return partsOf(items[0]);
    const parts: Part[] = [];
    for (const item of items) {
      for (const part of partsOf(item)) {
        this.memory.countWork(1);
        parts.push(part);
      }
    }
    return parts;
  }

  private entryOrView(view: ArrayView): Part {
    return view.axes.length === 0 ? this.declared(view.first(), view) : view;
  }

  /** Refuses an entry of the array being declared, unless it comes before the one whose expression is being read. */
  private declared(entry: Expression, { name }: ArrayView): Expression {
    if (entry.op !== "variable" || entry.variable < this.ranges.variableCount) return entry;
    throw new InputError(
      "BAD_INDEX",
      `an entry of ${name} may use only the entries before it; to pick one of those by a variable, write [${name}[0..i - 1]][x]`,
    );
  }

  private requireUnused(name: string): void {
    if (!this.arrays.has(name) && !this.loops.indices.has(name)) return;
    throw new InputError("DUPLICATE_NAME", `the name ${quote(name)} is already in use`, { value: quote(name) });
  }
}

export function entryCount(parts: readonly Part[]): number {
  return parts.reduce((total, part) => total + (part instanceof ArrayView ? part.size : 1), 0);
}

function known(expression: Expression): number {
  if (expression.op === "constant") return expression.value;
  throw new InputError(
    "BAD_EXPRESSION",
    'this must be known before the search, as ranges, loops, filters, sizes and the set after "in" must, but it is undefined or uses a variable',
  );
}
