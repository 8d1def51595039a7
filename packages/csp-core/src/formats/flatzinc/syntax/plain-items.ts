/**
 * Nearly every line that MiniZinc writes is a plain variable or a plain constraint. A regular expression reads one several
 * times faster than the scanner does before V8 has optimised it, which for most files is never. Whatever is
 * not plain, or is a mistake, is left to the general parser.
 */
import type { Value } from "../program.js";

export const PLAIN_VARIABLE =
  /var (?:bool|(-?\d{1,15})\.\.(-?\d{1,15})): ([A-Za-z_]\w*)(?: ?:: ?(?:var_is_introduced|is_defined_var)){0,2};/y;
/** The arguments are limited in length, so that a match is always quick. */
export const PLAIN_CONSTRAINT =
  /constraint ([A-Za-z_]\w*)\(([\w,[\]-]{1,16384})\)(?::: defines_var\(([A-Za-z_]\w*)\))?;/y;

const INTEGER = /^-?\d{1,15}$/;
const [OPEN, CLOSE, NINE] = Array.from("[]9", (character) => character.charCodeAt(0));

/** Names, integers and flat lists of them, split at the commas. `lookUp` gives undefined for a name that is not declared. */
export function plainArguments(
  words: readonly string[],
  lookUp: (name: string) => Value | undefined,
): Value[] | undefined {
  const args: Value[] = [];
  let list: Value[] | undefined;
  for (let i = 0; i < words.length; i++) {
    let word = words[i];
    if (list === undefined && word.charCodeAt(0) === OPEN) {
      list = [];
      word = word.slice(1);
    }
    const closes = word.charCodeAt(word.length - 1) === CLOSE;
    if (closes) word = word.slice(0, -1);
    if (word !== "" || !closes) {
      // Adding zero turns -0 into 0.
      const value = word.charCodeAt(0) <= NINE && INTEGER.test(word) ? Number(word) + 0 : lookUp(word);
      if (value === undefined) return undefined;
      (list ?? args).push(value);
    }
    if (!closes) continue;
    if (list === undefined) return undefined;
    args.push(list.slice());
    list = undefined;
  }
  return list === undefined ? args.slice() : undefined;
}
