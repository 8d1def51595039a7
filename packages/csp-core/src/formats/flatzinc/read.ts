import { type Allowance, MemoryAccount } from "../../engine/spec/memory-account.js";
import { textOf } from "../text-file.js";
import { parseProgram } from "./syntax/parser.js";
import { type Translation, translate } from "./translate/translate.js";

/** Reads a FlatZinc file, however it was saved. Throws an InputError that gives the line, or `Interrupted`. */
export function readFlatZinc(file: Uint8Array | string, allowance: Allowance = {}, encoding?: string): Translation {
  const memory = new MemoryAccount(allowance);
  const text = textOf(file, memory, encoding);
  return translate(parseProgram(text, memory), memory);
}
