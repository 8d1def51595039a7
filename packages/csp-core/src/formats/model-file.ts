/** Reads a model from a JSON file, which may have comments, trailing commas and a title above it. */
import { InputError, quote } from "@puzzled/runtime";
import { blankProse } from "@puzzled/text";
import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import type { Model } from "../engine/model/types.js";
import { compileModel } from "../engine/spec/compile.js";
import { FieldError, type Path } from "../engine/spec/field.js";
import { BYTES, type MemoryAccount } from "../engine/spec/memory-account.js";
import type { ModelSpec } from "../engine/spec/spec.js";
import { textOf } from "./text-file.js";

const MAX_JSON_DEPTH = 20;
const JSON_OPTIONS = { allowTrailingComma: true };

/** The file's model, both as written and compiled. An error in either names its line. */
export function readModelFile(
  file: Uint8Array | string,
  memory: MemoryAccount,
  encoding?: string,
): { spec: ModelSpec; model: Model } {
  const text = blankProse(textOf(file, memory, encoding));
  if (text.trim() === "") throw new InputError("EMPTY_FILE", "the file is empty; expected a model in JSON");
  const spec = parseJson(text, memory);
  try {
    return { spec: spec as ModelSpec, model: compileModel(spec, memory) };
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    throw new InputError(error.reason, error.message, { ...error.facts, line: lineOf(text, error.path) });
  }
}

function parseJson(text: string, memory: MemoryAccount): unknown {
  const root: unknown[] = [];
  const open: (unknown[] | Record<string, unknown>)[] = [root];
  let key = "";
  const add = (value: unknown): void => {
    memory.charge(typeof value === "number" ? 2 * BYTES.entry : BYTES.node);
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
function lineOf(text: string, path: Path): number {
  let nearest = { depth: -1, line: 0 };
  const see = (_offset: number, _length: number, line: number, _column: number, pathHere: () => Path): void => {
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
