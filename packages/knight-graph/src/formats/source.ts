import { InputError } from "@puzzled/runtime";
import { decodeText, type EncodingOption } from "@puzzled/text";
import type { Budget, Options } from "../engine/budget.js";

/** A file's text, or its bytes, gzipped or not. */
export type Source = string | Uint8Array;

/** What every reader accepts. */
export interface ReadOptions extends Options, EncodingOption {
  /** Told how the file was read, wherever the reader had to choose. */
  onWarning?: (message: string) => void;
}

export function warn({ onWarning }: ReadOptions, line: number, message: string): void {
  onWarning?.(`line ${line}: ${message}`);
}

/** `bytesPerCharacter` is the memory that parsing the text will take. */
export function textOf(
  source: Source,
  what: string,
  bytesPerCharacter: number,
  budget: Budget,
  encoding?: string,
): string {
  const reserve = (bytes: number): void => budget.reserve(bytes);
  const text = decodeText(source, { maxBytes: budget.limits.maxFileBytes, encoding, reserve });
  reserve(bytesPerCharacter * text.length);
  if (!/\S/.test(text)) throw new InputError("EMPTY_FILE", `the file is empty; expected ${what}`, { expected: what });
  return text;
}
