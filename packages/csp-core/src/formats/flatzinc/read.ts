import { decodeText } from "@puzzled/text";
import { type Allowance, Meter } from "../../engine/spec/meter.js";
import { parseProgram } from "./syntax/parser.js";
import { type Translation, translate } from "./translate/translate.js";

/** Reads a FlatZinc file, however it was saved. Throws an InputError that gives the line, or `Interrupted`. */
export function readFlatZinc(file: Uint8Array | string, allowance: Allowance = {}): Translation {
  const meter = new Meter(allowance);
  const text = decodeText(file, { maxBytes: meter.limits.maxFileBytes });
  return translate(parseProgram(text, meter), meter);
}
