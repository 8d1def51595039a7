import { decodeText } from "@puzzled/text";
import { type Allowance, MemoryAccount } from "../../engine/spec/memory-account.js";
import { parseProgram } from "./syntax/parser.js";
import { type Translation, translate } from "./translate/translate.js";

/** Reads a FlatZinc file, however it was saved. Throws an InputError that gives the line, or `Interrupted`. */
export function readFlatZinc(file: Uint8Array | string, allowance: Allowance = {}): Translation {
  const memory = new MemoryAccount(allowance);
  const text = decodeText(file, { maxBytes: memory.limits.maxFileBytes });
  return translate(parseProgram(text, memory), memory);
}
