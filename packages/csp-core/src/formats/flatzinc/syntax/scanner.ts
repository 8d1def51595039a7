import { InputError, quote } from "@puzzled/runtime";

/** Punctuation stands for itself. */
export type Token = "word" | "integer" | "float" | "string" | "end" | ".." | "::" | Mark;
type Mark = ":" | ";" | "," | "=" | "(" | ")" | "[" | "]" | "{" | "}";

const MARKS: (Mark | undefined)[] = Array.from({ length: 128 }, (_, code) =>
  [...":;,=()[]{}"].find((mark): mark is Mark => mark.charCodeAt(0) === code),
);
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));
const [NEWLINE, SPACE, QUOTE, PERCENT, STAR, PLUS, MINUS, DOT, SLASH, ZERO, NINE, COLON, BACKSLASH] = Array.from(
  '\n "%*+-./09:\\',
  (character) => character.charCodeAt(0),
);
const NO_BREAK_SPACE = 0xa0;

const WORD = /\w+/y;
const FLOAT = /\d+(?:\.\d+(?:e[-+]?\d+)?|e[-+]?\d+)/iy;
const HEX_OR_OCTAL = /0x[\da-f]+|0o[0-7]+/iy;

function isDigit(code: number): boolean {
  return code >= ZERO && code <= NINE;
}

/** Reads FlatZinc one token at a time. The fields describe the token that has not been taken yet. */
export class Scanner {
  token: Token = "end";
  /** The spelling of a word. */
  word = "";
  /** The value of an integer, rounded if it is beyond 2^53. */
  integer = 0;
  line = 1;
  private start = 0;
  private position = 0;

  constructor(private readonly text: string) {
    this.advance();
  }

  /** The value of a float. */
  get float(): number {
    return Number(this.text.slice(this.start, this.position));
  }

  /** Takes the token if it is this one. */
  accept(token: Token): boolean {
    if (this.token !== token) return false;
    this.advance();
    return true;
  }

  acceptWord(word: string): boolean {
    return this.word === word && this.accept("word");
  }

  expect(token: Token): void {
    if (!this.accept(token)) throw this.unexpected(quote(token));
  }

  expectWord(word: string): void {
    if (!this.acceptWord(word)) throw this.unexpected(quote(word));
  }

  /** Matches a sticky pattern from the start of the token. It takes nothing: `skip` does. */
  peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.start;
    return pattern.exec(this.text);
  }

  /** Takes what `peek` has matched, which must lie on one line. */
  skip(match: RegExpExecArray): void {
    this.position = this.start + match[0].length;
    this.advance();
  }

  takeName(): string {
    const { word } = this;
    if (!this.accept("word")) throw this.unexpected("a name");
    return word;
  }

  takeInteger(): number {
    const { integer } = this;
    if (!this.accept("integer")) throw this.unexpected("an integer");
    return integer;
  }

  unexpected(expected: string): InputError {
    const spelling = this.text.slice(this.start, Math.min(this.position, this.start + 60));
    const found = this.token === "end" ? "the end of the file" : quote(spelling);
    return new InputError("SYNTAX_ERROR", `found ${found}, but expected ${expected}`, {
      line: this.line,
      value: spelling,
      expected,
    });
  }

  advance(): void {
    const { text } = this;
    const start = this.skipBlanks();
    const code = text.charCodeAt(start);
    this.start = start;
    this.position = start + 1;
    if (start >= text.length) this.token = "end";
    else if (isDigit(code)) this.scanNumber(start, 1);
    else if (IN_WORD[code] === 1) this.scanWord(start);
    else if ((code === COLON || code === DOT) && text.charCodeAt(start + 1) === code) {
      this.token = code === DOT ? ".." : "::";
      this.position++;
    } else if ((code === MINUS || code === PLUS) && isDigit(text.charCodeAt(start + 1))) {
      this.scanNumber(start + 1, code === MINUS ? -1 : 1);
    } else if (code === QUOTE) this.scanString(start);
    else {
      const mark = MARKS[code];
      this.token = mark ?? "word";
      if (mark === undefined) throw this.unexpected("FlatZinc; to run a MiniZinc model, pass it to minizinc");
    }
  }

  /** Passes spaces and comments, and returns where the next token starts. */
  private skipBlanks(): number {
    const { text } = this;
    let position = this.position;
    while (position < text.length) {
      const code = text.charCodeAt(position);
      if (code <= SPACE || code === NO_BREAK_SPACE) {
        if (code === NEWLINE) this.line++;
        position++;
      } else if (code === PERCENT) {
        const end = text.indexOf("\n", position);
        position = end < 0 ? text.length : end;
      } else if (code === SLASH && text.charCodeAt(position + 1) === STAR) {
        const end = text.indexOf("*/", position + 2);
        if (end < 0) throw new InputError("SYNTAX_ERROR", 'a comment has no closing "*/"', { line: this.line });
        for (; position < end + 2; position++) if (text.charCodeAt(position) === NEWLINE) this.line++;
      } else break;
    }
    return position;
  }

  private scanWord(start: number): void {
    this.matches(WORD, start);
    this.token = "word";
    this.word = this.text.slice(start, this.position);
  }

  private scanNumber(start: number, sign: number): void {
    const { text } = this;
    let end = start;
    let value = 0;
    for (; isDigit(text.charCodeAt(end)); end++) value = value * 10 + (text.charCodeAt(end) - ZERO);
    this.token = "integer";
    this.position = end;
    const next = text.charCodeAt(end);
    if (IN_WORD[next] === 1 || (next === DOT && isDigit(text.charCodeAt(end + 1)))) {
      if (this.matches(HEX_OR_OCTAL, start)) value = Number(text.slice(start, this.position));
      else if (this.matches(FLOAT, start)) this.token = "float";
    }
    // Adding zero turns -0 into 0.
    this.integer = sign * value + 0;
  }

  private matches(pattern: RegExp, start: number): boolean {
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return false;
    this.position = pattern.lastIndex;
    return true;
  }

  private scanString(start: number): void {
    const { text } = this;
    let end = start + 1;
    for (; text.charCodeAt(end) !== QUOTE; end += text.charCodeAt(end) === BACKSLASH ? 2 : 1) {
      if (end >= text.length || text.charCodeAt(end) === NEWLINE) {
        throw new InputError("SYNTAX_ERROR", "a string has no closing quote", { line: this.line });
      }
    }
    this.token = "string";
    this.position = end + 1;
  }
}
