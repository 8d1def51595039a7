// The fields of a line, in puzzles and placements alike.
import { type ErrorFacts, InputError, quote } from "@puzzled/runtime";
import { isComment, isFence } from "@puzzled/text";

/** What a spreadsheet leaves in a cell that it took for a formula. It is spoilt data, and no comment. */
const SPREADSHEET_ERROR = /^\s*"?#(N\/A|[A-Z/0]+[?!])/;
const TRAILING_COMMENT = /(#(?!N\/A|[A-Z/0]+[?!])|\/\/).*/s;
// biome-ignore lint/suspicious/noControlCharactersInRegex: DOS ends a file with this character.
const FIELD = /[^\s,;"'\u200b\x1a]+/g;
/** Also as numerical programs write them, such as `3.0` and `3e+00`; but `3.000` may mean three thousand. */
const NUMBER = /^(?!\d+\.\d{3}$)\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** Spaces of any kind, commas, semicolons and quotes part the fields. */
export function fieldsOf(line: string): string[] {
  if (isFence(line) || (isComment(line) && !SPREADSHEET_ERROR.test(line))) return [];
  return line.replace(TRAILING_COMMENT, "").match(FIELD) ?? [];
}

/** NaN if the field is anything else. */
export function wholeNumberIn(field: string): number {
  const value = NUMBER.test(field) ? Number(field) : Number.NaN;
  return value % 1 > 0 ? Number.NaN : value;
}

/** A kind of number, as errors speak of it. */
export interface Quantity {
  name: string;
  max: number;
  reason: string;
}

export function checkNumber(field: string, { name, max, reason }: Quantity, origin: ErrorFacts): number {
  const value = wholeNumberIn(field);
  if (value <= max) return value;
  const expected = `a whole number from 0 to ${max}`;
  throw new InputError(reason, `${name} is ${quote(field)}; expected ${expected}`, {
    ...origin,
    value: field.slice(0, 60),
    expected,
  });
}

/** Whether the fields could name columns, and could not be data. */
export function isHeading(fields: string[]): boolean {
  return fields.every((field) => /^\p{L}/u.test(field));
}

export function wrongFieldCount(fields: string[], expected: string, line: number, text: string): InputError {
  const found = `${fields.length} ${fields.length === 1 ? "field" : "fields"}`;
  const facts = { line, value: fields.length, expected };
  return new InputError(
    "WRONG_FIELD_COUNT",
    `found ${found} in ${quote(text.trim(), 120)}; expected ${expected}`,
    facts,
  );
}

/** A line that was passed over, and may have been meant as the header. */
export interface Title {
  line: number;
  text: string;
}

/** With no title to point at, the file was empty. */
export function missingHeader(title: Title | undefined, expected: string): InputError {
  if (!title) return new InputError("EMPTY_FILE", `the file is empty; expected ${expected}`, { expected });
  const found = title.text.trim();
  const facts = { line: title.line, value: found.slice(0, 60), expected };
  return new InputError("BAD_HEADER", `found ${quote(found)}; expected ${expected}`, facts);
}
