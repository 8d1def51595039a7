import { InputError, quote, type Work } from "@puzzled/runtime";
import type { MemoryAccount } from "../../../engine/spec/memory-account.js";
import { COST } from "../costs.js";
import { IntSet } from "../int-set.js";
import {
  type Annotation,
  type Call,
  type Goal,
  isList,
  isTerm,
  type Output,
  type Program,
  type Term,
  UNBOUNDED,
  UnsupportedValue,
  type Value,
  Variable,
} from "../program.js";
import { PLAIN_CONSTRAINT, PLAIN_VARIABLE, plainArguments } from "./plain-items.js";
import { Scanner } from "./scanner.js";
import { ValueReader } from "./values.js";

const BOOLEANS = IntSet.range(0, 1);
const INTEGERS = IntSet.range(-UNBOUNDED, UNBOUNDED);

interface Type {
  readonly isVariable: boolean;
  readonly base: "bool" | "int" | "float" | "set";
  readonly domain: IntSet;
}

const REFUSALS = {
  float: "a float variable, and puzzled solves only for integers and Booleans; scale the numbers to integers",
  set: "a set variable; compile the model with puzzled's solver configuration, which turns sets into Booleans",
};

/** Parses FlatZinc, as the MiniZinc Handbook's "FlatZinc specification" defines it. Items may come in any order. */
export function parseProgram(text: string, memory: MemoryAccount): Work<Program> {
  return new Parser(text, memory).program();
}

class Parser {
  private readonly scanner: Scanner;
  private readonly values: ValueReader;
  private readonly variables: Variable[] = [];
  private readonly calls: Call[] = [];
  private readonly outputs: Output[] = [];

  constructor(
    text: string,
    private readonly memory: MemoryAccount,
  ) {
    this.scanner = new Scanner(text);
    this.values = new ValueReader(this.scanner, memory);
  }

  *program(): Work<Program> {
    const { scanner, variables, calls, outputs } = this;
    let goal: Goal | undefined;
    while (scanner.token !== "end") {
      if (this.memory.sliceIsOver()) yield;
      const { line } = scanner;
      this.memory.charge(COST.item);
      if (scanner.word === "var" ? this.plainVariable(line) : this.plainConstraint(line)) continue;
      if (scanner.acceptWord("constraint")) this.constraint(line);
      else if (scanner.acceptWord("predicate")) this.skipPredicate();
      else if (goal === undefined && scanner.acceptWord("solve")) goal = this.goal(line);
      else if (scanner.acceptWord("array")) this.array(line);
      else this.scalar(line);
      scanner.expect(";");
    }
    if (goal === undefined) throw scanner.unexpected('a solve item, such as "solve satisfy;"');
    return { variables, calls, outputs, goal };
  }

  private plainVariable(line: number): boolean {
    const match = this.scanner.peek(PLAIN_VARIABLE);
    if (match === null) return false;
    const name = match[3];
    const domain = match[1] === undefined ? BOOLEANS : IntSet.range(Number(match[1]) + 0, Number(match[2]) + 0);
    const type: Type = { isVariable: true, base: domain === BOOLEANS ? "bool" : "int", domain };
    this.values.declare(name, this.newVariable(name, type, line), line);
    this.scanner.skip(match);
    return true;
  }

  private plainConstraint(line: number): boolean {
    const { lookUp } = this.values;
    const match = this.scanner.peek(PLAIN_CONSTRAINT);
    if (match === null) return false;
    const words = match[2].split(",");
    const args = plainArguments(words, lookUp);
    if (args === undefined) return false;
    this.memory.charge((words.length + args.length) * COST.term);
    const defined = match[3] === undefined ? undefined : lookUp(match[3]);
    this.calls.push({ name: match[1], args, defines: defined instanceof Variable ? defined : undefined, line });
    this.scanner.skip(match);
    return true;
  }

  private skipPredicate(): void {
    const { scanner } = this;
    for (; scanner.token !== ";" && scanner.token !== "end"; scanner.advance()) this.memory.charge(1);
  }

  private constraint(line: number): void {
    const name = this.scanner.takeName();
    const args = this.values.list("(", ")");
    const defined = find(this.values.annotations(), "defines_var")?.args[0];
    this.calls.push({ name, args, defines: defined instanceof Variable ? defined : undefined, line });
  }

  private goal(line: number): Goal {
    const { scanner } = this;
    const annotations = this.values.annotations();
    if (scanner.acceptWord("satisfy")) return { objective: undefined, annotations, line };
    const direction = (["minimize", "maximize"] as const).find((word) => scanner.acceptWord(word));
    if (direction === undefined) throw scanner.unexpected('"satisfy", "minimize" or "maximize"');
    const term = this.values.value();
    if (!isTerm(term)) throw new InputError("TYPE_ERROR", "the objective must be an integer", { line });
    return { objective: { direction, term }, annotations, line };
  }

  private type(): Type {
    const { scanner } = this;
    const isVariable = scanner.acceptWord("var");
    if (scanner.acceptWord("bool")) return { isVariable, base: "bool", domain: BOOLEANS };
    if (scanner.acceptWord("int")) return { isVariable, base: "int", domain: INTEGERS };
    if (scanner.acceptWord("float")) return { isVariable, base: "float", domain: INTEGERS };
    if (scanner.acceptWord("set")) {
      scanner.expectWord("of");
      if (!scanner.acceptWord("int") && !scanner.acceptWord("float")) this.values.value();
      return { isVariable, base: "set", domain: INTEGERS };
    }
    if (scanner.token !== "integer" && scanner.token !== "float" && scanner.token !== "{") {
      throw scanner.unexpected(isVariable ? "a type or a domain" : "a declaration, a constraint or one solve item");
    }
    const domain = this.values.value();
    if (domain instanceof IntSet) return { isVariable, base: "int", domain };
    if (domain instanceof UnsupportedValue) return { isVariable, base: "float", domain: INTEGERS };
    throw scanner.unexpected('".."');
  }

  /** What every declaration has: `type: name annotations`. */
  private declaration(): { type: Type; name: string; annotations: readonly Annotation[] } {
    const type = this.type();
    this.scanner.expect(":");
    const name = this.scanner.takeName();
    return { type, name, annotations: this.values.annotations() };
  }

  private scalar(line: number): void {
    const { type, name, annotations } = this.declaration();
    const isFree = type.isVariable && this.scanner.token !== "=";
    if (!isFree) this.scanner.expect("=");
    const value = isFree
      ? this.newVariable(name, type, line)
      : this.checkAssigned(this.values.value(), name, type, line);
    this.values.declare(name, value, line);
    if (find(annotations, "output_var") === undefined) return;
    requireIntegral(name, type, line);
    if (isTerm(value))
      this.outputs.push({ name, isBoolean: type.base === "bool", indexSets: undefined, terms: [value] });
  }

  private array(line: number): void {
    const { scanner } = this;
    scanner.expect("[");
    if (scanner.token !== "integer" || scanner.integer !== 1) throw scanner.unexpected("an index set that starts at 1");
    scanner.advance();
    scanner.expect("..");
    const length = Math.max(0, scanner.takeInteger());
    scanner.expect("]");
    scanner.expectWord("of");
    const { type, name, annotations } = this.declaration();
    const entries = this.entries(name, type, length, line);
    this.values.declare(name, entries, line);

    const output = find(annotations, "output_array");
    if (output !== undefined && length > 0) requireIntegral(name, type, line);
    if (output === undefined || !entries.every(isTerm)) return;
    const [indexSets] = output.args;
    const isShape = isList(indexSets) && indexSets.every((set) => set instanceof IntSet);
    if (!isShape || indexSets.length === 0 || indexSets.reduce((size, set) => size * set.size, 1) !== length) {
      const message = `output_array must list index sets that span the ${length} entries of ${quote(name)}`;
      throw new InputError("TYPE_ERROR", message, { line, value: name });
    }
    this.outputs.push({ name, isBoolean: type.base === "bool", indexSets, terms: entries });
  }

  private entries(name: string, type: Type, length: number, line: number): readonly Value[] {
    if (type.isVariable && this.scanner.token !== "=") {
      this.memory.checkVariables(this.variables.length + length);
      return Array.from({ length }, (_, i) => this.newVariable(`${name}[${i + 1}]`, type, line));
    }
    this.scanner.expect("=");
    const entries = this.values.value();
    if (!isList(entries) || entries.length !== length) {
      const found = isList(entries) ? entries.length : "no list";
      const message = `${quote(name)} is declared with ${length} entries, but is given ${found}`;
      throw new InputError("TYPE_ERROR", message, { line, value: found, expected: length });
    }
    for (const entry of entries) this.checkAssigned(entry, name, type, line);
    return entries;
  }

  private newVariable(name: string, type: Type, line: number): Term {
    requireIntegral(name, type, line);
    this.memory.checkVariables(this.variables.length + 1);
    this.memory.charge(COST.variable);
    const variable = new Variable(this.variables.length, name, type.domain, type.base === "bool", line);
    this.variables.push(variable);
    return variable;
  }

  /** Checks an assigned value against the declared type. A declared domain becomes a constraint on it. */
  private checkAssigned(value: Value, name: string, type: Type, line: number): Value {
    if (!hasType(value, type)) {
      const expected = `${type.isVariable ? "var " : ""}${type.base}`;
      const message = `the value given to ${quote(name)} does not have its type, ${expected}`;
      throw new InputError("TYPE_ERROR", message, { line, expected });
    }
    if (type.base === "int" && type.domain !== INTEGERS) {
      this.calls.push({ name: "set_in", args: [value, type.domain], defines: undefined, line });
    }
    return value;
  }
}

/**
 * Refuses a float or set variable. It is called only for one that must be searched or printed, since MiniZinc also
 * declares empty arrays of these types.
 */
function requireIntegral(name: string, { isVariable, base }: Type, line: number): void {
  if (isVariable && (base === "float" || base === "set"))
    throw new InputError("UNSUPPORTED", `${quote(name)} is ${REFUSALS[base]}`, { line, value: name });
}

function hasType(value: Value, { isVariable, base }: Type): boolean {
  if (value instanceof Variable) return isVariable && value.isBoolean === (base === "bool");
  if (typeof value === "number") return base === "bool" ? value === 0 || value === 1 : base !== "set";
  return value instanceof IntSet
    ? base === "set"
    : value instanceof UnsupportedValue && (base === "float" || base === "set");
}

function find(annotations: readonly Annotation[], name: string): Annotation | undefined {
  return annotations.find((annotation) => annotation.name === name);
}
