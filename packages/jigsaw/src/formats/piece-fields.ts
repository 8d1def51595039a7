// The checks on one piece, with the errors that name what is wrong. The kernel reads regular lines
// by itself, and leaves every other line to this.
import { type ErrorFacts, InputError, quote } from "@puzzled/runtime";
import type { Piece } from "../engine/puzzle/puzzle.js";
import { checkNumber, type Quantity, wrongFieldCount } from "./fields.js";

export const GREY: Quantity = { name: "the grey", max: 255, reason: "BAD_GREY" };

/** What a typesetter makes of hyphens. */
const TYPESET: Record<string, string> = {
  "\u2010": "-", // hyphen
  "\u2011": "-", // non-breaking hyphen
  "\u2013": "--", // en dash
  "\u2014": "---", // em dash
  "\u2212": "-", // minus sign
};
const ANY_TYPESET = new RegExp(`[${Object.keys(TYPESET).join("")}]`, "g");

export function undoTypesetting(text: string): string {
  return text.replace(ANY_TYPESET, (dash) => TYPESET[dash]);
}

/** Returns the word in plain characters. `rank` counts from zero. */
export function checkWord(given: string, rank: number, wordLength: number, origin: ErrorFacts): string {
  if (given.length === wordLength && !/[^+=-]/.test(given)) return given;
  const word = undoTypesetting(given);
  const name = `word ${rank + 1}, ${quote(given)},`;
  const stray = /[^+=-]/u.exec(word)?.[0];
  if (stray !== undefined) {
    const facts = { ...origin, value: stray, expected: "+, = or -" };
    throw new InputError("BAD_CHARACTER", `${name} holds ${quote(stray)}; expected only +, = and -`, facts);
  }
  if (word.length === wordLength) return word;
  const undone = word === given ? "" : " once its typeset dashes are undone";
  const found = `${word.length} ${word.length === 1 ? "character" : "characters"}${undone}`;
  const facts = { ...origin, value: word.length, expected: wordLength };
  throw new InputError("WRONG_WORD_LENGTH", `${name} has ${found}; expected ${wordLength}`, facts);
}

export function pieceOfFields(fields: string[], wordLength: number, line: number, text: string): Piece {
  if (fields.length !== 5) throw wrongFieldCount(fields, "four words and a grey", line, text);
  const origin = { line };
  return {
    sides: [0, 1, 2, 3].map((rank) => checkWord(fields[rank], rank, wordLength, origin)),
    grey: checkNumber(fields[4], GREY, origin),
  };
}
