import { boundsOf, isCondition, magnitude } from "../../model/bounds.js";
import { type Expression, MAX_VALUE, type Model } from "../../model/types.js";
import { FALSE, type Literal, not, TRUE } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { type Range, UNBOUNDED } from "../propagators/product.js";
import {
  absolute,
  divideWithRemainder,
  maximum,
  minimum,
  multiply,
  parityOf,
  productOf,
  raise,
  SAFE,
} from "./arithmetic.js";
import { combine, constantSum, difference, sumOf, termOf } from "./combine.js";
import type { Encoder } from "./encoder.js";
import { type Guarded, guardDivisor, guardIndex } from "./guards.js";
import { atMostZero, isZero, postAtMostZero, postNonZero, postZero } from "./linear.js";
import { postWithin, within } from "./membership.js";
import type { Selections } from "./selections.js";
import { exactRange, negate, type Sum, shift } from "./sum.js";

/** An expression's value. Where it is not defined, the sum takes some value that the model's variables determine. */
interface Value {
  readonly sum: Sum;
  readonly defined: Literal;
}

/** The operands of an `element` or `if`, and if any may be undefined, a term for each that says whether it is defined. */
interface Selectable {
  readonly terms: readonly Term[];
  readonly defined: readonly Term[] | undefined;
}

/** The work of flattening one operand, which also accounts for the memory of its term and of that term's negation. */
const SELECTABLE_TICKS = 120;

type Binary = Extract<Expression, { left: Expression }>;

/** Flattens expressions into terms and literals. A node that is shared is flattened once. */
export class Expressions {
  private readonly terms: (Term | undefined)[];
  /** Variables derived from a condition get a term only if one is asked for. */
  private readonly literals = new Map<number, Literal>();
  private readonly values = new Map<Expression, Value>();
  private readonly selectables = new Map<readonly Expression[], Selectable>();
  private readonly conditions = new Map<Expression, Literal>();

  constructor(
    private readonly encoder: Encoder,
    private readonly selections: Selections,
    private readonly model: Model,
  ) {
    this.terms = new Array(model.variableCount).fill(undefined);
  }

  /** Creates a free variable, or a derived one from its expression. */
  declare(variable: number, expression?: Expression): void {
    const { encoder, model } = this;
    const range = { min: model.min[variable], max: model.max[variable] };
    if (expression === undefined) this.terms[variable] = encoder.newTerm(range.min, range.max);
    else if (expression.op !== "variable" && isCondition(expression, model) && range.min >= 0 && range.max <= 1) {
      if (range.min === range.max) this.require(expression, range.min === 1);
      this.literals.set(variable, range.min < range.max ? this.condition(expression) : range.min === 1 ? TRUE : FALSE);
    } else this.terms[variable] = termOf(encoder, this.value(expression, true, range).sum, range);
    if (model.setIndex[variable] >= 0)
      encoder.restrictTo(this.variable(variable), model.sets[model.setIndex[variable]]);
  }

  variable(variable: number): Term {
    this.terms[variable] ??= this.encoder.indicator(this.literals.get(variable) ?? FALSE);
    return this.terms[variable];
  }

  /** The value of an expression that is required to be defined. */
  sum(expression: Expression): Sum {
    return this.value(expression, true).sum;
  }

  /** Posts that a condition is true, or that it is false. */
  require(expression: Expression, truth: boolean): void {
    const encoder = this.encoder;
    const signed = (literal: Literal): Literal => (truth ? literal : not(literal));
    switch (expression.op) {
      case "not":
        this.require(expression.operand, !truth);
        return;
      case "and":
      case "or":
        if ((expression.op === "and") === truth)
          for (const operand of expression.operands) this.require(operand, truth);
        else encoder.clause(expression.operands.map((operand) => signed(this.condition(operand))));
        return;
      case "eq":
      case "ne":
      case "le":
      case "lt": {
        const { sum, defined } = this.compare(expression, truth);
        if (expression.op === "le" || expression.op === "lt")
          postAtMostZero(encoder, truth ? sum : shift(negate(sum), 1), defined);
        else if ((expression.op === "eq") === truth) postZero(encoder, sum, defined);
        else postNonZero(encoder, sum, defined);
        return;
      }
      case "in":
        if (truth) postWithin(encoder, termOf(encoder, this.sum(expression.operand)), expression.ranges);
        else encoder.require(not(this.condition(expression)));
        return;
      default:
        encoder.require(signed(this.condition(expression)));
    }
  }

  condition(expression: Expression): Literal {
    if (expression.op === "variable")
      return this.literals.get(expression.variable) ?? this.variable(expression.variable).atLeast(1);
    if (expression.op === "not") return not(this.condition(expression.operand));
    const literal = this.conditions.get(expression) ?? this.flattenCondition(expression);
    this.conditions.set(expression, literal);
    return literal;
  }

  private flattenCondition(expression: Expression): Literal {
    const encoder = this.encoder;
    switch (expression.op) {
      case "and":
      case "or":
        return encoder[expression.op](expression.operands.map((operand) => this.condition(operand)));
      case "eq":
      case "ne":
      case "le":
      case "lt": {
        const direct = this.valueTest(expression);
        if (direct) return direct;
        const { sum, defined } = this.compare(expression, false);
        const holds =
          expression.op === "le" || expression.op === "lt" ? atMostZero(encoder, sum) : isZero(encoder, sum);
        const signed = expression.op === "ne" ? not(holds) : holds;
        return defined === TRUE ? signed : encoder.and([defined, signed]);
      }
      case "in": {
        const { sum, defined } = this.value(expression.operand, false);
        return encoder.and([defined, within(encoder, termOf(encoder, sum), expression.ranges)]);
      }
      default:
        return termOf(encoder, this.sum(expression)).atLeast(1);
    }
  }

  /** A short cut for the commonest condition by far: a variable that is, or is not, equal to a constant. */
  private valueTest({ op, left, right }: Binary): Literal | undefined {
    if ((op !== "eq" && op !== "ne") || left.op !== "variable" || right.op !== "constant") return undefined;
    this.encoder.spend(60);
    const equal = this.encoder.equals(this.variable(left.variable), right.value);
    return op === "eq" ? equal : not(equal);
  }

  /** The sum that a comparison compares with 0. A product that outgrows the other side is clamped just beyond it. */
  private compare({ op, left, right }: Binary, required: boolean): Value {
    const { encoder, model } = this;
    const size = (side: Expression): number =>
      side.op === "mul" || side.op === "pow" ? magnitude(boundsOf(side, model)) : 0;
    const swapped = size(left) > size(right);
    const larger = swapped ? left : right;
    const first = this.value(swapped ? right : left, required);
    let second: Value;
    if ((larger.op === "mul" || larger.op === "pow") && size(larger) > MAX_VALUE) {
      const range = exactRange(encoder.store, first.sum);
      second =
        required && op === "eq"
          ? this.value(larger, true, range)
          : this.clamped(larger, required, { min: range.min - 1, max: range.max + 1 });
    } else second = this.value(larger, required);
    const minuend = swapped ? second : first;
    const subtrahend = swapped ? first : second;
    return {
      sum: difference(encoder, minuend.sum, subtrahend.sum, op === "lt" ? 1 : 0),
      defined: this.allDefined([first, second]),
    };
  }

  /** If `required`, the expression must be defined, and the caller may promise to keep it `inside` a range. */
  private value(expression: Expression, required: boolean, inside: Range = SAFE): Value {
    if (expression.op === "constant") return { sum: constantSum(expression.value), defined: TRUE };
    if (expression.op === "variable") return { sum: sumOf(this.variable(expression.variable)), defined: TRUE };
    if (expression.op === "pow" && inside !== SAFE)
      return this.clamped(expression, true, { min: inside.min - 1, max: inside.max + 1 });
    const value = this.values.get(expression) ?? this.flatten(expression, required, inside);
    this.values.set(expression, value);
    if (!required) return value;
    this.encoder.require(value.defined);
    return { sum: value.sum, defined: TRUE };
  }

  private flatten(expression: Expression, required: boolean, inside: Range): Value {
    const encoder = this.encoder;
    const each = (operands: readonly Expression[]): Value[] => operands.map((operand) => this.value(operand, required));
    const made = (term: Term, parts: readonly Pick<Value, "defined">[]): Value => ({
      sum: sumOf(term),
      defined: this.allDefined(parts),
    });
    switch (expression.op) {
      case "sum": {
        const parts = each(expression.operands);
        const sum = combine(
          encoder,
          parts.map((part) => part.sum),
          expression.coefficients,
          expression.constant,
        );
        return { sum, defined: this.allDefined(parts) };
      }
      case "mul": {
        const parts = each([expression.left, expression.right]);
        return { sum: productOf(encoder, parts[0].sum, parts[1].sum, inside), defined: this.allDefined(parts) };
      }
      case "pow":
        return this.clamped(expression, required, SAFE);
      case "div":
      case "mod": {
        const [dividend, divisor] = each([expression.left, expression.right]);
        const byTwo = expression.op === "mod" && divisor.sum.views.length === 0 && divisor.sum.constant === 2;
        const parity = byTwo ? parityOf(encoder, dividend.sum) : undefined;
        if (parity) return made(parity, [dividend, divisor]);
        const safe = guardDivisor(encoder, termOf(encoder, divisor.sum), required);
        const { quotient, remainder } = divideWithRemainder(encoder, termOf(encoder, dividend.sum), safe.term);
        return made(expression.op === "div" ? quotient : remainder, [dividend, divisor, safe]);
      }
      case "abs": {
        const parts = each([expression.operand]);
        return made(absolute(encoder, termOf(encoder, parts[0].sum)), parts);
      }
      case "min":
      case "max": {
        const parts = each(expression.operands);
        const terms = parts.map((part) => termOf(encoder, part.sum));
        return made((expression.op === "min" ? minimum : maximum)(encoder, terms), parts);
      }
      case "if":
        return this.select(encoder.indicator(this.condition(expression.test)), TRUE, [
          expression.ifFalse,
          expression.ifTrue,
        ]);
      case "element": {
        const { term, defined } = this.position(
          expression.index,
          expression.first,
          expression.operands.length,
          required,
        );
        return this.select(term, defined, expression.operands);
      }
      case "lookup": {
        const { term, defined } = this.position(expression.index, expression.first, expression.values.length, required);
        return { sum: sumOf(this.selections.lookup(term, expression.values)), defined };
      }
      default:
        return { sum: sumOf(encoder.indicator(this.condition(expression))), defined: TRUE };
    }
  }

  /** A `mul` or `pow` whose value is clamped to a range. */
  private clamped(expression: Binary, required: boolean, clamp: Range): Value {
    const encoder = this.encoder;
    const parts = [this.value(expression.left, required), this.value(expression.right, required)];
    const [left, right] = parts.map((part) => termOf(encoder, part.sum));
    if (expression.op === "mul")
      return { sum: sumOf(multiply(encoder, left, right, UNBOUNDED, clamp)), defined: this.allDefined(parts) };
    const legal = right.min >= 0 ? TRUE : encoder.or([not(encoder.equals(left, 0)), right.atLeast(0)]);
    if (required) encoder.require(legal);
    return { sum: sumOf(raise(encoder, left, right, clamp)), defined: this.allDefined([...parts, { defined: legal }]) };
  }

  private select(index: Term, indexDefined: Literal, operands: readonly Expression[]): Value {
    const encoder = this.encoder;
    const { terms, defined } = this.selectable(operands);
    const result = this.selections.element(index, terms);
    if (defined === undefined) return { sum: sumOf(result), defined: indexDefined };
    const chosenDefined = this.selections.element(index, defined);
    return { sum: sumOf(result), defined: encoder.and([indexDefined, chosenDefined.atLeast(1)]) };
  }

  /** Flattens a list once, however many elements pick from it. */
  private selectable(operands: readonly Expression[]): Selectable {
    const encoder = this.encoder;
    let list = this.selectables.get(operands);
    if (list === undefined) {
      encoder.spend(SELECTABLE_TICKS * operands.length);
      const parts = operands.map((operand) => this.value(operand, false));
      const terms = parts.map((part) => termOf(encoder, part.sum));
      const isTotal = parts.every((part) => part.defined === TRUE);
      list = { terms, defined: isTotal ? undefined : parts.map((part) => encoder.indicator(part.defined)) };
      this.selectables.set(operands, list);
    }
    return list;
  }

  private position(index: Expression, first: number, length: number, required: boolean): Guarded {
    const encoder = this.encoder;
    const value = this.value(index, required);
    const range = { min: first, max: first + length - 1 };
    const { term, defined } = guardIndex(encoder, termOf(encoder, value.sum, required ? range : undefined), range);
    return { term: term.plus(-first), defined: encoder.and([value.defined, defined]) };
  }

  private allDefined(parts: readonly Pick<Value, "defined">[]): Literal {
    return parts.every((part) => part.defined === TRUE) ? TRUE : this.encoder.and(parts.map((part) => part.defined));
  }
}
