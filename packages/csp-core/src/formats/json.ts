/** JSON as people write it, with comments and trailing commas, read within a memory account. */
import { InputError, quote } from "@puzzled/runtime";
import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import type { Path } from "../engine/spec/field.js";
import { BYTES, type MemoryAccount } from "../engine/spec/memory-account.js";

const MAX_JSON_DEPTH = 20;
const JSON_OPTIONS = { allowTrailingComma: true };
/** An entry of a JavaScript array takes 8 bytes, and up to 12 more while the array is copied to grow. */
const LIST_ENTRY_BYTES = 20;
/** An object that is used as a dictionary, with room for its first fields. */
const OBJECT_BYTES = 200;
/** A shorter list takes less memory as a plain array. */
const MIN_PACKED_LENGTH = 64;

type Container = unknown[] | Record<string, unknown>;

/** Collects the 32-bit integers at the start of a list, at four bytes each. */
class IntegerRun {
  length = 0;
  private values = new Int32Array(MIN_PACKED_LENGTH);

  constructor(private readonly memory: MemoryAccount) {}

  push(value: number): void {
    if (this.length === this.values.length) {
      this.memory.charge(0, this.values.byteLength);
      const larger = new Int32Array(2 * this.length);
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }

  /** Empties the run into a typed array, if that is allowed and saves memory, or else into a plain one. */
  take(mayPack: boolean): unknown[] | Int32Array {
    const { length, values } = this;
    this.length = 0;
    if (mayPack && length >= MIN_PACKED_LENGTH) return values.slice(0, length);
    this.memory.charge(0, length * BYTES.entry);
    const list: number[] = new Array(length);
    for (let i = 0; i < length; i++) list[i] = values[i];
    return list;
  }
}

/** With `packsIntegers`, a long list of integers becomes an Int32Array. */
export function parseJson(text: string, memory: MemoryAccount, packsIntegers: boolean): unknown {
  const root: unknown[] = [];
  /** The containers being read, each with its key in its parent. A list is undefined while it holds only the run. */
  const open: { container: Container | undefined; key: string }[] = [{ container: root, key: "" }];
  const run = new IntegerRun(memory);
  let key = "";
  const innermost = (): Container => {
    const level = open[open.length - 1];
    level.container ??= run.take(false) as unknown[];
    return level.container;
  };
  const add = (value: unknown): void => {
    if (typeof value === "number" && value === (value | 0) && open[open.length - 1].container === undefined) {
      memory.charge(BYTES.entry);
      run.push(value);
      return;
    }
    memory.charge(typeof value === "number" ? 2 * BYTES.entry : BYTES.node, LIST_ENTRY_BYTES);
    const parent = innermost();
    if (Array.isArray(parent)) parent.push(value);
    else parent[key] = value;
  };
  const begin = (container: Container | undefined, line: number): void => {
    if (open.length > MAX_JSON_DEPTH) {
      throw new InputError("LIMIT_EXCEEDED", `the JSON is nested more than ${MAX_JSON_DEPTH} deep`, { line: line + 1 });
    }
    if (container !== undefined) memory.charge(0, OBJECT_BYTES);
    innermost();
    open.push({ container, key });
  };
  const end = (): void => {
    const level = open[open.length - 1];
    open.pop();
    key = level.key;
    add(level.container ?? run.take(packsIntegers));
  };
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => begin(Object.create(null), line),
      onArrayBegin: (_offset, _length, line) => begin(undefined, line),
      onObjectEnd: end,
      onArrayEnd: end,
      onLiteralValue: add,
      onObjectProperty(name, _offset, _length, line) {
        if (name in innermost()) {
          throw new InputError("BAD_JSON", `the field ${quote(name)} is given twice`, {
            line: line + 1,
            value: quote(name),
          });
        }
        key = name;
      },
      onError(code, offset, length, line, column) {
        const value =
          length === 0 && offset >= text.length ? "the end of the file" : quote(text.slice(offset, offset + length));
        const expected = expectation(code);
        throw new InputError("BAD_JSON", `found ${value} at column ${column + 1}; expected ${expected}`, {
          line: line + 1,
          value,
          expected,
        });
      },
    },
    JSON_OPTIONS,
  );
  return root[0];
}

const EXPECTATIONS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: "JSON, with names and text in straight double quotes",
  PropertyNameExpected: "a field's name in double quotes",
  ValueExpected: "a value",
  ColonExpected: "a colon",
  CommaExpected: "a comma",
  CloseBraceExpected: "a closing brace",
  CloseBracketExpected: "a closing bracket",
  EndOfFileExpected: "the end of the file",
  UnexpectedEndOfComment: "the comment to be closed",
  UnexpectedEndOfString: "a closing quote on the same line",
};

function expectation(code: ParseErrorCode): string {
  return EXPECTATIONS[printParseErrorCode(code)] ?? "valid JSON";
}

/** The line of the value at a path, or of its nearest ancestor if it is missing. */
export function lineOf(text: string, path: Path, memory: MemoryAccount): number {
  let nearest = { depth: -1, line: 0 };
  const see = (_offset: number, _length: number, line: number, _column: number, pathHere: () => Path): void => {
    memory.countWork(32);
    if (nearest.depth === path.length) return;
    const here = pathHere();
    if (here.length > nearest.depth && here.every((step, i) => step === path[i]))
      nearest = { depth: here.length, line };
  };
  visit(
    text,
    { onObjectBegin: see, onArrayBegin: see, onLiteralValue: (_value, ...place) => see(...place) },
    JSON_OPTIONS,
  );
  return nearest.line + 1;
}
