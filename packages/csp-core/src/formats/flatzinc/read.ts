import type { Work } from "@puzzled/runtime";
import { finish } from "../../engine/finish.js";
import { type Allowance, MemoryAccount } from "../../engine/spec/memory-account.js";
import { textOf } from "../text-file.js";
import { parseProgram } from "./syntax/parser.js";
import { type Translation, translate } from "./translate/translate.js";

/** Reads a FlatZinc file, however it was saved. Throws an InputError that gives the line, or `Interrupted`. */
export function readFlatZinc(file: Uint8Array | string, allowance: Allowance = {}): Translation {
  return finish(readingFlatZinc(file, new MemoryAccount(allowance)));
}

/** As `readFlatZinc`, with a pause after each slice of the work. */
export function* readingFlatZinc(
  file: Uint8Array | string,
  memory: MemoryAccount,
  encoding?: string,
): Work<Translation> {
  return yield* translate(yield* parseProgram(textOf(file, memory, encoding), memory), memory);
}
