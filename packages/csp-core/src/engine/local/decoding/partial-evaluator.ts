import { type Bounds, boundsFromChildren, isCondition, type Ranges } from "../../model/bounds.js";
import { inRanges } from "../../model/domain.js";
import { evaluate } from "../../model/evaluate.js";
import { childrenOf } from "../../model/scope.js";
import type { Expression } from "../../model/types.js";

/** Stands for an unknown bound. Unlike Infinity, it can be multiplied by zero. */
const HUGE = 2 ** 53;

/** An `element` or a lookup whose index has more values than this is given no bounds, by default. */
const MAX_SCAN = 256;

/**
 * Bounds on expressions while some variables are assumed to have values. Under `next[3] = 7`, for example,
 * `distance[3][next[3]]` has one value and `load[next[3]]` is `load[7]`.
 */
export class PartialEvaluator {
  /** Each variable's bounds, assumptions included. */
  readonly low: Float64Array;
  readonly high: Float64Array;
  /** The result of the last call of `bound`. */
  min = 0;
  max = 0;
  /** The expression nodes visited since `takeWork` was last called. */
  private visits = 0;
  /** Triples of a variable and the bounds that it had before an assumption. */
  private readonly trail: number[] = [];
  private readonly ranges: Ranges;

  constructor(
    { min, max }: Ranges,
    private readonly maxScan = MAX_SCAN,
  ) {
    this.low = Float64Array.from(min);
    this.high = Float64Array.from(max);
    this.ranges = { min, max };
  }

  get assumptions(): number {
    return this.trail.length / 3;
  }

  assume(variable: number, value: number): void {
    this.trail.push(variable, this.low[variable], this.high[variable]);
    this.low[variable] = this.high[variable] = value;
  }

  /** Takes back the latest assumptions, until `count` are left. */
  retract(count = 0): void {
    const { trail, low, high } = this;
    for (let at = trail.length - 3; at >= 3 * count; at -= 3) {
      low[trail[at]] = trail[at + 1];
      high[trail[at]] = trail[at + 2];
    }
    trail.length = 3 * count;
  }

  takeWork(): number {
    const { visits } = this;
    this.visits = 0;
    return 1 + visits;
  }

  isCondition(expression: Expression): boolean {
    return isCondition(expression, this.ranges);
  }

  /** The one value that an expression can have, or NaN. */
  valueOf(expression: Expression): number {
    this.bound(expression);
    return this.min === this.max ? this.min : Number.NaN;
  }

  /** The operand that an `element` or an `if` selects, if the assumptions settle it. */
  selected(expression: Expression): Expression | undefined {
    if (expression.op === "element") return expression.operands[this.valueOf(expression.index) - expression.first];
    if (expression.op !== "if") return undefined;
    const test = this.valueOf(expression.test);
    return test === 1 ? expression.ifTrue : test === 0 ? expression.ifFalse : undefined;
  }

  /**
   * Sets `min` and `max`. The common operators allocate nothing, as they are met once for each arc of a routing model.
   */
  bound(expression: Expression): void {
    this.visits++;
    switch (expression.op) {
      case "constant":
        this.set(expression.value, expression.value);
        break;
      case "variable":
        this.set(this.low[expression.variable], this.high[expression.variable]);
        break;
      case "sum":
        this.boundSum(expression.operands, expression.coefficients, expression.constant);
        break;
      case "eq":
      case "ne":
      case "lt":
      case "le":
        this.boundComparison(expression.op, expression.left, expression.right);
        break;
      case "not":
        this.bound(expression.operand);
        this.set(1 - this.max, 1 - this.min);
        break;
      case "element":
      case "lookup":
        this.boundEntry(expression);
        break;
      case "in": {
        const value = this.valueOf(expression.operand);
        const holds = Number(inRanges(expression.ranges, value));
        this.set(holds, Number.isNaN(value) ? 1 : holds);
        break;
      }
      default:
        this.boundOther(expression);
    }
  }

  private set(min: number, max: number): void {
    this.min = min;
    this.max = max;
  }

  private boundSum(operands: readonly Expression[], coefficients: readonly number[], constant: number): void {
    let min = constant;
    let max = constant;
    for (let i = 0; i < operands.length; i++) {
      this.bound(operands[i]);
      min += coefficients[i] * (coefficients[i] > 0 ? this.min : this.max);
      max += coefficients[i] * (coefficients[i] > 0 ? this.max : this.min);
    }
    this.set(min, max);
  }

  private boundComparison(op: "eq" | "ne" | "lt" | "le", left: Expression, right: Expression): void {
    this.bound(left);
    const { min, max } = this;
    this.bound(right);
    const least = min - this.max + Number(op === "lt");
    const most = max - this.min + Number(op === "lt");
    const isOrder = op === "lt" || op === "le";
    const always = Number(isOrder ? most <= 0 : least === 0 && most === 0);
    const sometimes = Number(least <= 0 && (isOrder || most >= 0));
    if (op === "ne") this.set(1 - sometimes, 1 - always);
    else this.set(always, sometimes);
  }

  private boundEntry(expression: Extract<Expression, { op: "element" | "lookup" }>): void {
    this.bound(expression.index);
    const { length } = expression.op === "lookup" ? expression.values : expression.operands;
    const from = Math.max(0, this.min - expression.first);
    const to = Math.min(length - 1, this.max - expression.first);
    if (!(from <= to && to - from < this.maxScan)) {
      this.set(-HUGE, HUGE);
      return;
    }
    let min = Infinity;
    let max = -Infinity;
    for (let at = from; at <= to; at++) {
      if (expression.op === "lookup") this.set(expression.values[at], expression.values[at]);
      else this.bound(expression.operands[at]);
      min = Math.min(min, this.min);
      max = Math.max(max, this.max);
    }
    this.visits += (to - from) >> 2;
    this.set(min, max);
  }

  private boundOther(expression: Expression): void {
    const selected = this.selected(expression);
    if (selected) {
      this.bound(selected);
      return;
    }
    const children = childrenOf(expression).map((child): Bounds => {
      this.bound(child);
      return { min: this.min, max: this.max };
    });
    const { op } = expression;
    if (op === "and" || op === "or") {
      const holds = (side: keyof Bounds): number =>
        Number(op === "and" ? children.every((child) => child[side] > 0) : children.some((child) => child[side] > 0));
      this.set(holds("min"), holds("max"));
    } else if ((op === "mod" || op === "pow") && children.every(({ min, max }) => min === max)) {
      const [left, right] = children.map(({ min }): Expression => ({ op: "constant", value: min }));
      const value = evaluate({ op, left, right }, []);
      if (Number.isNaN(value)) this.set(-HUGE, HUGE);
      else this.set(value, value);
    } else {
      let next = 0;
      const { min, max } = boundsFromChildren(expression, () => children[next++], this.ranges);
      this.set(Math.max(min, -HUGE), Math.min(max, HUGE));
    }
  }
}
