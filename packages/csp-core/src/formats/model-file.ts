/** Reads a model, and the data that goes with it, from JSON files. They may have comments, trailing commas and a title. */
import { InputError, type Work } from "@puzzled/runtime";
import { blankProse } from "@puzzled/text";
import { finish } from "../engine/finish.js";
import type { Model } from "../engine/model/types.js";
import { compilingModel } from "../engine/spec/compile.js";
import { Field, FieldError, type Path } from "../engine/spec/field.js";
import type { MemoryAccount } from "../engine/spec/memory-account.js";
import type { ModelData, ModelSpec } from "../engine/spec/spec.js";
import { lineOf, parseJson } from "./json.js";
import { textOf } from "./text-file.js";

/** A model or its data, as values. An error in it has a path that begins with `root`. */
export interface Document {
  readonly value: unknown;
  readonly root: Path;
  /** The text of its file, if it came from one. */
  readonly text?: string;
}

/** How to read a file. Unless it is `plain`, its long lists of integers become typed arrays, which take less memory. */
interface ParseOptions {
  readonly encoding?: string;
  readonly plain?: boolean;
}

export function parseModelFile(file: Uint8Array | string, memory: MemoryAccount, options: ParseOptions): Document {
  return parseFile(file, [], "a model", memory, options);
}

export function parseDataFile(file: Uint8Array | string, memory: MemoryAccount, options: ParseOptions): Document {
  try {
    return parseFile(file, ["data"], "numbers and lists by name", memory, options);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { line, ...facts } = error.facts;
    throw Object.assign(new InputError(error.reason, `in the data, ${error.message}`, facts), {
      facts: { ...facts, line, field: "data" },
    });
  }
}

/** Compiles a model with its data. An error in a file names its line. */
export function* compileDocuments(model: Document, data: Document | undefined, memory: MemoryAccount): Work<Model> {
  try {
    return yield* compilingModel(model.value, memory, model.root, data && new Field(data.value, data.root));
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    const { root, text } = data?.root.every((step, i) => step === error.path[i]) ? data : model;
    if (text === undefined) throw error;
    const line = lineOf(text, error.path.slice(root.length), memory);
    throw new InputError(error.reason, error.message, { ...error.facts, line });
  }
}

/** The file's model, both as written and compiled. The data, which may be a file's contents too, becomes part of it. */
export function readModelFile(
  file: Uint8Array | string,
  memory: MemoryAccount,
  encoding?: string,
  given?: Uint8Array | string | ModelData,
): { spec: ModelSpec; model: Model } {
  const document = parseModelFile(file, memory, { encoding, plain: true });
  const isFile = typeof given === "string" || given instanceof Uint8Array;
  const data = isFile
    ? parseDataFile(given, memory, { encoding, plain: true })
    : given && { value: given, root: ["data"] };
  const model = finish(compileDocuments(document, data, memory));
  const spec = document.value as ModelSpec;
  return { spec: data ? { ...spec, data: data.value as ModelData } : spec, model };
}

function parseFile(
  file: Uint8Array | string,
  root: Path,
  expected: string,
  memory: MemoryAccount,
  { encoding, plain }: ParseOptions,
): Document {
  const text = blankProse(textOf(file, memory, encoding));
  if (!/\S/.test(text)) throw new InputError("EMPTY_FILE", `the file is empty; expected ${expected} in JSON`);
  return { value: parseJson(text, memory, !plain), root, text };
}
