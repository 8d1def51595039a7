/** JSON as people write it, with comments and trailing commas, read within a memory account. */
import { InputError, quote } from "@puzzled/runtime";
import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import type { Path } from "../engine/spec/field.js";
import { BYTES, type MemoryAccount } from "../engine/spec/memory-account.js";

const MAX_JSON_DEPTH = 20;
const JSON_OPTIONS = { allowTrailingComma: true };
/** An entry of a JavaScript array takes 8 bytes, and half as many again twice over while the array is copied to grow. */
const LIST_ENTRY_BYTES = 20;
/** A list with its header and its first allocation. */
const CONTAINER_BYTES = 200;

export function parseJson(text: string, memory: MemoryAccount): unknown {
  const root: unknown[] = [];
  const open: (unknown[] | Record<string, unknown>)[] = [root];
  let key = "";
  const add = (value: unknown): void => {
    memory.charge(
      typeof value === "number" ? LIST_ENTRY_BYTES : typeof value === "object" ? CONTAINER_BYTES : BYTES.node,
    );
    const parent = open[open.length - 1];
    if (Array.isArray(parent)) parent.push(value);
    else parent[key] = value;
  };
  const begin = (container: unknown[] | Record<string, unknown>, line: number): void => {
    if (open.length > MAX_JSON_DEPTH) {
      throw new InputError("LIMIT_EXCEEDED", `the JSON is nested more than ${MAX_JSON_DEPTH} deep`, { line: line + 1 });
    }
    add(container);
    open.push(container);
  };
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => begin(Object.create(null), line),
      onArrayBegin: (_offset, _length, line) => begin([], line),
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onLiteralValue: add,
      onObjectProperty(name, _offset, _length, line) {
        if (name in open[open.length - 1]) {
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
