import { InputError, quote } from "@puzzled/runtime";
import { MAX_DEPTH } from "../../../engine/model/validate.js";
import type { MemoryAccount } from "../../../engine/spec/memory-account.js";
import { isTable } from "../constants.js";
import { COST } from "../costs.js";
import { IntSet } from "../int-set.js";
import { Annotation, isList, UnsupportedValue, type Value, Variable } from "../program.js";
import type { Scanner, Token } from "./scanner.js";

const FLOAT_SET = new UnsupportedValue("a set of floats");
const STRING = new UnsupportedValue("a string");
const NONE: readonly never[] = [];

/** Reads FlatZinc's expressions and annotations, and holds the names declared so far. */
export class ValueReader {
  private readonly names = new Map<string, Value>([
    ["false", 0],
    ["true", 1],
  ]);
  /** Inside an annotation, a word need not have been declared. */
  private isInAnnotation = false;
  private depth = 0;

  constructor(
    private readonly scanner: Scanner,
    private readonly memory: MemoryAccount,
  ) {}

  declare(name: string, value: Value, line: number): void {
    const { size } = this.names;
    if (this.names.set(name, value).size > size) return;
    throw new InputError("DUPLICATE_NAME", `${quote(name)} is declared twice`, { line, value: name });
  }

  /** What a name stands for, with its use charged to the memory account. */
  readonly lookUp = (name: string): Value | undefined => {
    const value = this.names.get(name);
    if (value instanceof IntSet) this.memory.charge(value.ranges.length * COST.term);
    else if (isList(value)) this.memory.charge(value.length * (isTable(value) ? COST.tableEntry : COST.term));
    return value;
  };

  value(): Value {
    const { scanner } = this;
    switch (scanner.token) {
      case "word":
        return this.named();
      case "integer": {
        const integer = scanner.takeInteger();
        return scanner.accept("..") ? IntSet.range(integer, scanner.takeInteger()) : integer;
      }
      case "float": {
        const value = scanner.float;
        scanner.advance();
        if (!scanner.accept("..")) return new UnsupportedValue("a float", value);
        if (!scanner.accept("float")) throw scanner.unexpected("a float");
        return FLOAT_SET;
      }
      case "string":
        scanner.advance();
        return STRING;
      case "[":
        return this.list("[", "]");
      case "{":
        return this.set();
      default:
        throw scanner.unexpected("a value");
    }
  }

  /** Values with commas between them, and perhaps after the last. */
  list(open: Token, close: Token): Value[] {
    const { scanner } = this;
    scanner.expect(open);
    if (++this.depth > MAX_DEPTH) {
      throw new InputError("LIMIT_EXCEEDED", `brackets are nested more than ${MAX_DEPTH} deep`, { line: scanner.line });
    }
    const values: Value[] = [];
    while (!scanner.accept(close)) {
      this.memory.charge(COST.term);
      values.push(this.value());
      if (!scanner.accept(",") && scanner.token !== close) throw scanner.unexpected(`"," or ${quote(close)}`);
    }
    this.depth--;
    // A copy has no spare capacity, which for short lists is most of their memory.
    return values.slice();
  }

  annotations(): readonly Annotation[] {
    if (this.scanner.token !== "::") return NONE;
    const annotations: Annotation[] = [];
    this.isInAnnotation = true;
    while (this.scanner.accept("::")) {
      // A name here is the annotation's own, even if a variable shares it.
      if (!this.scanner.accept("string")) annotations.push(this.annotation(this.scanner.takeName()));
    }
    this.isInAnnotation = false;
    return annotations;
  }

  private annotation(name: string): Annotation {
    return new Annotation(name, this.scanner.token === "(" ? this.list("(", ")") : NONE);
  }

  private named(): Value {
    const { scanner } = this;
    const { line } = scanner;
    const name = scanner.takeName();
    const value = this.names.get(name);
    if (this.isInAnnotation && (value === undefined || scanner.token === "(")) return this.annotation(name);
    if (value === undefined) {
      throw new InputError("UNKNOWN_NAME", `${quote(name)} has not been declared`, { line, value: name });
    }
    if (value instanceof Variable) return value;
    if (!isList(value) || !scanner.accept("[")) return this.lookUp(name) ?? value;
    if (scanner.token !== "integer" || scanner.integer < 1 || scanner.integer > value.length) {
      throw scanner.unexpected(`an index of ${quote(name)}, from 1 to ${value.length}`);
    }
    const index = scanner.takeInteger();
    scanner.expect("]");
    return value[index - 1];
  }

  private set(): Value {
    const { line } = this.scanner;
    const members = this.list("{", "}");
    if (members.every((member) => typeof member === "number")) return IntSet.of(members);
    if (members.every((member) => member instanceof UnsupportedValue && member.value !== undefined)) return FLOAT_SET;
    throw new InputError("SYNTAX_ERROR", "a set in braces may only list numbers", { line });
  }
}
