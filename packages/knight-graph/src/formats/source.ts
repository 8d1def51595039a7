import { InputError } from "@puzzled/runtime";
import { decodeText, type EncodingOption } from "@puzzled/text";
import { limitsOf, type Options } from "../engine/budget.js";

/** A file's text, or its bytes, gzipped or not. */
export type Source = string | Uint8Array;

/** What every reader accepts. */
export interface ReadOptions extends Options, EncodingOption {
  /** Told how the file was read, wherever the reader had to choose. */
  onWarning?: (message: string) => void;
}

export type Warn = (line: number, message: string) => void;

type Value = string | number;

const MAX_WARNINGS = 20;

/** Passes each warning on once, with the first line that it is about. */
export function warner({ onWarning }: ReadOptions): Warn {
  const said = new Set<string>();
  return (line, message) => {
    if (said.size < MAX_WARNINGS && said.size < said.add(message).size) onWarning?.(`line ${line}: ${message}`);
  };
}

/** `found` is a clause that names `value`, such as "the row has 3 cells". */
export function badLine(reason: string, line: number, found: string, value: Value, expected: string): InputError {
  const facts = { line, value: typeof value === "string" ? value.slice(0, 60) : value, expected };
  return new InputError(reason, `${found}; expected ${expected}`, facts);
}

/** `bytesPerCharacter` is the memory that parsing the text will take. */
export function textOf(source: Source, what: string, bytesPerCharacter: number, options: ReadOptions): string {
  const { encoding, reserve } = options;
  const text = decodeText(source, { maxBytes: limitsOf(options).maxFileBytes, encoding, reserve });
  reserve?.(bytesPerCharacter * text.length);
  if (!/\S/.test(text)) throw new InputError("EMPTY_FILE", `the file is empty; expected ${what}`, { expected: what });
  return text;
}
