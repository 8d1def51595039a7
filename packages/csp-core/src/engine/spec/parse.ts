/** Turns the text of an expression into a syntax tree. It knows no names. */
import { InputError } from "@puzzled/runtime";
import { requireSafe } from "../model/validate.js";
import { BYTES, type MemoryAccount } from "./memory-account.js";
import { KEYWORDS, NAME, Tokens } from "./tokens.js";

export type Syntax =
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "unary"; readonly operator: "-" | "not"; readonly operand: Syntax }
  /** Operands of one precedence, with an operator between each two. A long sum is thus wide, and not deep. */
  | { readonly kind: "chain"; readonly operands: readonly Syntax[]; readonly operators: readonly string[] }
  | { readonly kind: "range"; readonly min: Syntax; readonly max: Syntax }
  | { readonly kind: "call"; readonly name: string; readonly parameters: readonly Syntax[] }
  /** An index of undefined is `*`. */
  | { readonly kind: "index"; readonly array: Syntax; readonly indices: readonly (Syntax | undefined)[] }
  | { readonly kind: "list"; readonly items: readonly Syntax[] }
  | { readonly kind: "comprehension"; readonly body: Syntax; readonly loops: readonly Loop[] };

/** `name in source where filter`. */
export interface Loop {
  readonly name: string;
  readonly source: Syntax;
  readonly filter: Syntax | undefined;
}

/** How deep brackets, operators and loops may nest in the text. */
export const MAX_NESTING = 100;

/** What an operand takes in the syntax tree, with its lists, beyond what it will take in the model. */
const SYNTAX_BYTES = 192;

const PRECEDENCE = { iff: 1, implies: 2, or: 3, xor: 4, and: 5, compare: 6, range: 7, add: 8, multiply: 9, power: 10 };

const OPERATORS = new Map<string, number>([
  ["<->", PRECEDENCE.iff],
  ["->", PRECEDENCE.implies],
  ["or", PRECEDENCE.or],
  ["xor", PRECEDENCE.xor],
  ["and", PRECEDENCE.and],
  ...["==", "!=", "<", "<=", ">", ">=", "in"].map((operator) => [operator, PRECEDENCE.compare] as const),
  ["..", PRECEDENCE.range],
  ...["+", "-"].map((operator) => [operator, PRECEDENCE.add] as const),
  ...["*", "/", "%"].map((operator) => [operator, PRECEDENCE.multiply] as const),
  ["^", PRECEDENCE.power],
]);

/** Parses an expression, or a list of them that may have loops. */
export function parseExpression(text: string, memory: MemoryAccount): Syntax {
  const items = new Parser(text, memory).items("");
  return items.length === 1 ? items[0] : { kind: "list", items };
}

/** Parses one entry of `forEach`. */
export function parseLoop(text: string, memory: MemoryAccount): Loop {
  const parser = new Parser(text, memory);
  const loop = parser.loop();
  parser.tokens.expect("");
  return loop;
}

export function nestedTooDeep(): InputError {
  const message = `the expression is nested more than ${MAX_NESTING} deep; name its parts as derived variables`;
  return new InputError("LIMIT_EXCEEDED", message, { expected: `a depth of at most ${MAX_NESTING}` });
}

class Parser {
  readonly tokens: Tokens;
  private depth = 0;

  constructor(
    text: string,
    private readonly memory: MemoryAccount,
  ) {
    this.tokens = new Tokens(text);
  }

  /** Entries with commas between them, up to and including the closing token. */
  items(closing: string): Syntax[] {
    const items: Syntax[] = [];
    if (closing !== "" && this.tokens.accept(closing)) return items;
    do {
      const body = this.expression();
      const loops: Loop[] = [];
      while (this.tokens.accept("for")) loops.push(this.loop());
      items.push(loops.length === 0 ? body : { kind: "comprehension", body, loops });
    } while (this.tokens.accept(","));
    this.tokens.expect(closing);
    return items;
  }

  loop(): Loop {
    const name = this.name('the name of an index, as in "i in 0..9"');
    this.tokens.expect("in");
    const source = this.expression(PRECEDENCE.range);
    return { name, source, filter: this.tokens.accept("where") ? this.expression() : undefined };
  }

  /** An expression whose operators bind at least as tightly as `loosest`. */
  private expression(loosest = 0): Syntax {
    if (++this.depth > MAX_NESTING) throw nestedTooDeep();
    this.memory.charge(BYTES.node, SYNTAX_BYTES);
    let left = this.prefixed();
    for (let level = this.level(); level >= loosest; level = this.level()) left = this.chain(left, level);
    this.depth--;
    return left;
  }

  /** The precedence of the next token, or -1 if it is no operator. */
  private level(): number {
    return OPERATORS.get(this.tokens.next) ?? -1;
  }

  private chain(first: Syntax, level: number): Syntax {
    const groupsRightward = level === PRECEDENCE.implies || level === PRECEDENCE.power;
    const standsAlone = level === PRECEDENCE.compare || level === PRECEDENCE.range;
    const operands = [first];
    const operators: string[] = [];
    while (this.level() === level) {
      if (standsAlone && operators.length > 0) throw this.tokens.unexpected('"and" or "or" between two comparisons');
      operators.push(this.tokens.take());
      operands.push(this.expression(groupsRightward ? level : level + 1));
    }
    return level === PRECEDENCE.range
      ? { kind: "range", min: first, max: operands[1] }
      : { kind: "chain", operands, operators };
  }

  private prefixed(): Syntax {
    const { tokens } = this;
    if (tokens.accept("not")) return { kind: "unary", operator: "not", operand: this.expression(PRECEDENCE.compare) };
    if (tokens.accept("!")) return { kind: "unary", operator: "not", operand: this.expression(PRECEDENCE.power) };
    if (tokens.accept("-")) return { kind: "unary", operator: "-", operand: this.expression(PRECEDENCE.power) };
    const array = this.primary();
    const indices: (Syntax | undefined)[] = [];
    while (tokens.accept("[")) {
      do indices.push(tokens.accept("*") ? undefined : this.expression());
      while (tokens.accept(","));
      tokens.expect("]");
    }
    return indices.length === 0 ? array : { kind: "index", array, indices };
  }

  private primary(): Syntax {
    const { tokens } = this;
    if (/^\d/.test(tokens.next)) {
      if (tokens.next.includes(".")) throw tokens.unexpected("an integer; scale fractions up");
      const value = Number(tokens.take());
      requireSafe("a number", value);
      return { kind: "number", value };
    }
    if (tokens.accept("true")) return { kind: "number", value: 1 };
    if (tokens.accept("false")) return { kind: "number", value: 0 };
    if (tokens.accept("[")) return { kind: "list", items: this.items("]") };
    if (tokens.accept("(")) {
      const inner = this.expression();
      tokens.expect(")");
      return inner;
    }
    const name = this.name("a number, a name or a bracket");
    return tokens.accept("(") ? { kind: "call", name, parameters: this.items(")") } : { kind: "name", name };
  }

  private name(expected: string): string {
    if (!NAME.test(this.tokens.next) || KEYWORDS.has(this.tokens.next)) throw this.tokens.unexpected(expected);
    return this.tokens.take();
  }
}
