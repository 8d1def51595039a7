import { InputError } from "@puzzled/runtime";
import { decodeText } from "@puzzled/text";
import type { Budget } from "../engine/budget.js";

/** A file's text, or its bytes in any common encoding, gzipped or not. */
export type Source = string | Uint8Array;

/** `bytesPerCharacter` is what reading it will take. */
export function textOf(
  source: Source,
  what: string,
  bytesPerCharacter: number,
  budget: Budget,
  encoding?: string,
): string {
  const text = decodeText(source, {
    maxBytes: budget.limits.maxFileBytes,
    encoding,
    reserve: (bytes) => budget.reserve(bytes),
  });
  if (!/\S/.test(text)) throw new InputError("EMPTY_FILE", `the file is empty; expected ${what}`, { expected: what });
  budget.reserve(bytesPerCharacter * text.length);
  return text;
}
