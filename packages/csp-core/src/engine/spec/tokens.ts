import { InputError, quote } from "@puzzled/runtime";

export const KEYWORDS: ReadonlySet<string> = new Set([
  "and",
  "or",
  "xor",
  "not",
  "in",
  "for",
  "where",
  "true",
  "false",
]);

export const NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;

const TOKEN = /\s*(\d+(?:\.\d+)?|[\p{L}_][\p{L}\p{N}_]*|<->|->|\.\.|[=!<>]=|&&|\|\||\*\*|\S|$)/uy;

/** Other spellings of operators, which come from other languages and from typeset pages. */
const SYNONYMS = new Map([
  ["=", "=="],
  ["&&", "and"],
  ["||", "or"],
  ["**", "^"],
  ["≠", "!="],
  ["≤", "<="],
  ["≥", ">="],
  ["−", "-"],
  ["×", "*"],
]);

/** The tokens of an expression, one at a time. */
export class Tokens {
  /** The token that comes next, or "" at the end. */
  next = "";
  private position = 0;
  private end = 0;

  constructor(private readonly text: string) {
    this.take();
  }

  take(): string {
    const taken = this.next;
    TOKEN.lastIndex = this.end;
    const token = TOKEN.exec(this.text)?.[1] ?? "";
    this.end = TOKEN.lastIndex;
    this.position = this.end - token.length;
    this.next = SYNONYMS.get(token) ?? token;
    return taken;
  }

  /** Takes the next token if it is the given one. */
  accept(token: string): boolean {
    if (this.next !== token) return false;
    this.take();
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.unexpected(token === "" ? "an operator or the end" : quote(token));
  }

  unexpected(expected: string): InputError {
    const value = this.next === "" ? "the end" : quote(this.text.slice(this.position, this.end));
    const message = `found ${value} at character ${this.position + 1} of ${quote(this.text)}; expected ${expected}`;
    return new InputError("BAD_EXPRESSION", message, { value, expected });
  }
}
