import type { Work } from "@puzzled/runtime";
import { ModelAssembler } from "../model/assemble.js";
import { concatenate } from "../model/scope.js";
import { type Expression, MAX_VALUE } from "../model/types.js";
import { ArrayView } from "./array-view.js";
import { Field, isFormula } from "./field.js";
import { readIntegers } from "./integers.js";
import { entryCount, Interpreter, type Part } from "./interpret.js";
import { BYTES, type MemoryAccount } from "./memory-account.js";
import { parseExpression, type Syntax } from "./parse.js";

const MAX_REMEMBERED_TEXTS = 1000;

/** Reads the fields of a ModelSpec that hold expressions, lists of variables and lists of numbers. */
export class SpecReader {
  readonly assembler: ModelAssembler;
  readonly scope: Interpreter;
  /** Syntax trees by their text, so that a rule under `forEach` is parsed once. */
  private readonly parsed = new Map<string, Syntax>();

  constructor(readonly memory: MemoryAccount) {
    this.assembler = new ModelAssembler(memory.countWork);
    this.scope = new Interpreter(this.assembler, memory);
  }

  expression(field: Field): Expression {
    return field.blame(() => this.scope.number(this.syntax(field)));
  }

  /** Does most of the work of `expression`, with pauses. Call that next. The field must lie within no loop. */
  *prepare(field: Field): Work {
    if (field.present) yield* field.blaming(this.scope.prepare(field.blame(() => this.syntax(field))));
  }

  entries(list: Field): Expression[] {
    return list.blame(() => this.scope.spreadAll(this.parts(list)));
  }

  parts(list: Field): Part[] {
    return this.scope.gather(this.itemsOf(list), (item) => item.blame(() => this.scope.parts(this.syntax(item))));
  }

  /** A list of variables. An entry that is a number or a formula gets an anonymous variable. */
  variables(list: Field): Int32Array {
    return list.blame(() => this.idsOf(this.parts(list), (entry) => this.variableFor(entry)));
  }

  /** A list of variables that must all be declared ones. */
  declaredVariables(list: Field): Int32Array {
    return list.blame(() =>
      this.idsOf(this.parts(list), (entry) => {
        if (entry.op !== "variable") throw list.error("found a number or a formula; expected only variables");
        return entry.variable;
      }),
    );
  }

  /** One id for each entry, by `idOf`, except that arrays of variables are copied in bulk. */
  idsOf(parts: readonly Part[], idOf: (entry: Expression, position: number) => number): Int32Array {
    this.memory.charge(entryCount(parts) * BYTES.entry);
    const lists: Int32Array[] = [];
    let singles: number[] = [];
    let position = 0;
    for (const part of parts) {
      if (part instanceof ArrayView && part.contents === "variables") {
        if (singles.length > 0) lists.push(new Int32Array(singles));
        singles = [];
        lists.push(part.positions());
        position += part.size;
      } else {
        for (const entry of part instanceof ArrayView ? this.scope.spread(part) : [part]) {
          this.memory.countWork(1);
          singles.push(idOf(entry, position++));
        }
      }
    }
    return concatenate(singles.length > 0 ? [...lists, new Int32Array(singles)] : lists);
  }

  /** A variable that equals the entry. Anonymous ones come after all the declared ones. */
  variableFor(entry: Expression): number {
    if (entry.op === "variable") return entry.variable;
    this.memory.checkVariables(this.assembler.variableCount + 1);
    this.memory.charge(BYTES.variable + BYTES.node);
    if (this.memory.inTrial) return 0;
    return entry.op === "constant" ? this.assembler.constant(entry.value) : this.assembler.derive(entry);
  }

  /** A number, or an expression of constants. */
  integer(field: Field, min = -MAX_VALUE, max = MAX_VALUE): number {
    if (!isFormula(field.value)) return field.integer(min, max);
    const value = field.blame(() => this.scope.integer(this.syntax(field)));
    return new Field(value, field).integer(min, max);
  }

  /** A list of numbers, which may come in rows. An expression of constants stands for its entries. */
  integers(list: Field, min?: number, max?: number): Int32Array {
    return readIntegers(list, Int32Array, this.memory, { min, max, expand: this.expand });
  }

  /** As `integers`, for numbers up to ±(2^53 - 1). */
  safeIntegers(list: Field): Float64Array {
    const max = Number.MAX_SAFE_INTEGER;
    return readIntegers(list, Float64Array, this.memory, { min: -max, max, expand: this.expand });
  }

  private readonly expand = (entry: Field): ArrayLike<number> | undefined =>
    isFormula(entry.value) ? entry.blame(() => this.scope.integers(this.syntax(entry))) : undefined;

  /** The length of each dimension of a list of numbers, or of the one array that an expression names. */
  shapeOf(list: Field): number[] {
    const items = list.nesting()[0] === 1 || isFormula(list.value) ? list.items() : [];
    if (!isFormula(items[0]?.value)) return list.nesting();
    const parts = this.parts(list);
    return parts.length === 1 && parts[0] instanceof ArrayView ? parts[0].shape : [];
  }

  private itemsOf(list: Field): Field[] {
    if (!list.present) throw list.mismatch("a list of variables");
    this.memory.charge(0, (list.nesting()[0] ?? 0) * BYTES.node);
    return list.items();
  }

  private syntax(field: Field): Syntax {
    const { value } = field;
    if (typeof value === "number")
      return { kind: "number", value: field.integer(-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER) };
    if (typeof value !== "string") throw field.mismatch("an expression");
    if (this.parsed.size >= MAX_REMEMBERED_TEXTS) this.parsed.clear();
    const syntax = this.parsed.get(value) ?? parseExpression(value, this.memory);
    this.parsed.set(value, syntax);
    return syntax;
  }
}
