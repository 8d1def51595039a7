import type { Work } from "@puzzled/runtime";
import { isCondition } from "../../model/bounds.js";
import { rangesOf } from "../../model/domain.js";
import { sum } from "../../model/expressions.js";
import { childrenOf } from "../../model/scope.js";
import type { Comparison, Definition, Expression, Model } from "../../model/types.js";
import { constantForm, isZero, type LinearForm, type NetworkBuilder, ZERO } from "./network-builder.js";
import {
  arithmetic,
  distanceToRanges,
  element,
  extreme,
  type Lowered,
  lookup,
  type SharedList,
  sharedElement,
  sharedList,
} from "./operators.js";

/**
 * A condition's violation is measured through the definitions of its variables, down to this depth. If `b` is defined
 * as `x ≤ 3` and x is 7, then requiring `b` has the violation 4, and not just 1.
 */
const MAX_INLINED_DEPTH = 24;

/** The work of building one operator. */
const NODE_WORK = 250;

/** A sum with this many operands is built an operand at a time. */
const LONG_SUM = 256;

/** A longer sum is built as a sum of partial sums, so that no one step takes long. */
const MAX_TERMS = 16_384;

/** An `element` that can select this many operands is told only of changes to the one that it selects. */
const LONG_LIST = 12;

type Test =
  | Extract<Expression, { op: "in" }>
  | { readonly op: Comparison; readonly left: Expression; readonly right: Expression };

/** The range of `left − right` in which each comparison holds. `ne` holds outside it. */
const DIFFERENCES: Record<Comparison, readonly [number, number]> = {
  eq: [0, 0],
  ne: [0, 0],
  lt: [-Infinity, -1],
  le: [-Infinity, 0],
};

/** A variable against a constant. There are often very many, and the building shares them without help. */
function isSimpleTest(condition: Expression): boolean {
  return "left" in condition && condition.left.op === "variable" && condition.right.op === "constant";
}

/** Turns expressions into invariants. Shared parts are built once. */
export class ExpressionLowering {
  private readonly derived = new Map<number, LinearForm>();
  private readonly conditions = new Map<number, Expression>();
  private readonly values = new Map<Expression, Lowered>();
  private readonly lists = new Map<readonly Expression[], SharedList | undefined>();
  private readonly distances = [new Map<Expression, LinearForm>(), new Map<Expression, LinearForm>()];

  constructor(
    private readonly model: Model,
    private readonly builder: NetworkBuilder,
  ) {}

  isDerived(variable: number): boolean {
    return this.derived.has(variable);
  }

  variable(variable: number): LinearForm {
    return this.derived.get(variable) ?? this.builder.formOf(variable);
  }

  /**
   * Builds the operands of long sums at or near the root, so that building the whole expression then holds the thread
   * only briefly.
   */
  *prepare(expression: Expression, depth = 3): Work {
    if (expression.op === "sum" && expression.operands.length > MAX_TERMS) return yield* this.buildInParts(expression);
    const children = childrenOf(expression);
    for (const child of children) {
      if (expression.op === "sum" && children.length >= LONG_SUM) {
        this.value(child);
        if (this.builder.state.meter.spend(NODE_WORK)) yield;
      } else if (depth > 1 && child.op !== "variable" && child.op !== "constant") yield* this.prepare(child, depth - 1);
    }
  }

  private *buildInParts(whole: Extract<Expression, { op: "sum" }>): Work {
    const parts: Expression[] = [];
    for (let from = 0; from < whole.operands.length; from += MAX_TERMS) {
      const part = sum(whole.operands.slice(from, from + MAX_TERMS), whole.coefficients.slice(from, from + MAX_TERMS));
      yield* this.prepare(part);
      this.builder.shared(this.value(part).value);
      parts.push(part);
    }
    this.values.set(
      whole,
      this.lower({ op: "sum", operands: parts, coefficients: parts.map(() => 1), constant: whole.constant }),
    );
  }

  /** Builds a derived variable, and returns what must be zero for its definition to hold. */
  define({ variable, expression }: Definition): LinearForm[] {
    const { model, builder } = this;
    const [min, max] = [model.min[variable], model.max[variable]];
    const { value: whole, undefinedness } = this.value(expression);
    if (min === max && (min === 0 || min === 1) && isCondition(expression, model)) {
      this.derived.set(variable, constantForm(min));
      return this.requirements(expression, min === 1);
    }
    const value = min === max ? whole : builder.shared(whole);
    this.derived.set(variable, builder.clamped(value, min, max));
    if (isCondition(expression, model) && min === 0 && max === 1) this.conditions.set(variable, expression);
    const set = model.setIndex[variable];
    return [
      undefinedness,
      set < 0 ? builder.distance(value, min, max) : distanceToRanges(builder, value, rangesOf(model.sets[set])),
    ];
  }

  /** What must be zero for a condition to have the wanted truth, with conjunctions taken apart. */
  requirements(condition: Expression, wanted: boolean): LinearForm[] {
    if (condition.op === "not") return this.requirements(condition.operand, !wanted);
    if (condition.op === (wanted ? "and" : "or")) {
      return (condition.operands as readonly Expression[]).flatMap((operand) => this.requirements(operand, wanted));
    }
    return [this.distance(condition, wanted, 0)];
  }

  value(expression: Expression): Lowered {
    if (expression.op === "constant") return { value: constantForm(expression.value), undefinedness: ZERO };
    if (expression.op === "variable") return { value: this.variable(expression.variable), undefinedness: ZERO };
    const known = this.values.get(expression);
    if (known)
      return { value: this.builder.shared(known.value), undefinedness: this.builder.shared(known.undefinedness) };
    const lowered = this.lower(expression);
    this.values.set(expression, lowered);
    this.builder.state.meter.steps += NODE_WORK;
    return lowered;
  }

  private lower(expression: Exclude<Expression, { op: "constant" | "variable" }>): Lowered {
    const { builder } = this;
    switch (expression.op) {
      case "sum":
        return this.strict(expression.operands, (forms) =>
          builder.add(forms, expression.coefficients, expression.constant),
        );
      case "abs":
        return this.strict([expression.operand], ([form]) => builder.distance(form, 0, 0));
      case "min":
      case "max":
        return this.strict(expression.operands, (forms) => extreme(builder, forms, expression.op === "max" ? 1 : -1));
      case "mul":
      case "div":
      case "mod":
      case "pow": {
        const operands = [this.value(expression.left), this.value(expression.right)];
        const result = arithmetic(builder, { ...expression, op: expression.op }, operands[0].value, operands[1].value);
        return this.withUndefinedness(result, operands);
      }
      case "if":
        return element(builder, this.value(expression.test).value, 0, [
          this.value(expression.ifFalse),
          this.value(expression.ifTrue),
        ]);
      case "element": {
        const index = this.value(expression.index);
        return this.withUndefinedness(this.select(builder.shared(index.value), expression.first, expression.operands), [
          index,
        ]);
      }
      case "lookup": {
        const index = this.value(expression.index);
        return this.withUndefinedness(
          lookup(builder, builder.shared(index.value), expression.first, expression.values),
          [index],
        );
      }
      case "not":
        return this.strict([expression.operand], (forms) => builder.add(forms, [-1], 1));
      case "and":
      case "or": {
        const low = expression.op === "and" ? expression.operands.length : 1;
        return this.strict(expression.operands, (forms) =>
          builder.read(builder.add(forms), { readout: "inside", low, high: Infinity }),
        );
      }
      default:
        return { value: this.truth(expression as Test), undefinedness: ZERO };
    }
  }

  /** A long list is built once for all the elements that select from it. */
  private select(index: LinearForm, first: number, operands: readonly Expression[]): Lowered {
    const { builder, lists } = this;
    const options = (): Lowered[] => {
      builder.state.meter.steps += 8 * operands.length;
      return operands.map((operand) => this.value(operand));
    };
    const isLong = Math.min(operands.length, index.max - index.min) >= LONG_LIST;
    if (isLong && !lists.has(operands)) lists.set(operands, sharedList(builder, options()));
    const list = isLong ? lists.get(operands) : undefined;
    return list ? sharedElement(builder, index, first, list) : element(builder, index, first, options());
  }

  /** Applies an operator that is undefined whenever one of its operands is. */
  private strict(operands: readonly Expression[], apply: (forms: LinearForm[]) => LinearForm): Lowered {
    const lowered = operands.map((operand) => this.value(operand));
    return this.withUndefinedness({ value: apply(lowered.map(({ value }) => value)), undefinedness: ZERO }, lowered);
  }

  private withUndefinedness(result: Lowered, operands: readonly Lowered[]): Lowered {
    const parts = [result, ...operands]
      .map(({ undefinedness }) => undefinedness)
      .filter((undefinedness) => !isZero(undefinedness));
    return { value: result.value, undefinedness: parts.length === 0 ? ZERO : this.builder.add(parts) };
  }

  /** A test, as a number that must lie in a range (or for `ne`, outside it) and be defined. */
  private subjectOf(test: Test): Lowered & { low: number; high: number } {
    const { builder } = this;
    if (test.op !== "in") {
      const [low, high] = DIFFERENCES[test.op];
      return { ...this.strict([test.left, test.right], (sides) => builder.add(sides, [1, -1])), low, high };
    }
    const { value, undefinedness } = this.value(test.operand);
    if (test.ranges.length === 2) return { value, undefinedness, low: test.ranges[0], high: test.ranges[1] };
    return { value: distanceToRanges(builder, value, test.ranges), undefinedness, low: -Infinity, high: 0 };
  }

  private truth(test: Test): LinearForm {
    const { builder } = this;
    const { value, undefinedness, low, high } = this.subjectOf(test);
    const holds = builder.read(value, { readout: test.op === "ne" ? "outside" : "inside", low, high });
    return isZero(undefinedness)
      ? holds
      : builder.read(builder.add([holds, undefinedness], [1, -1]), { readout: "inside", low: 1, high: 1 });
  }

  /** Zero when a condition has the wanted truth, and otherwise a measure of how much must change. */
  private distance(condition: Expression, wanted: boolean, depth: number): LinearForm {
    const memo = this.distances[Number(wanted)];
    const known = memo.get(condition);
    if (known) return this.builder.shared(known);
    const form = this.violationOf(condition, wanted, depth + 1);
    if (!isSimpleTest(condition)) memo.set(condition, form);
    this.builder.state.meter.steps += NODE_WORK;
    return form;
  }

  private violationOf(condition: Expression, wanted: boolean, depth: number): LinearForm {
    const { builder, model } = this;
    switch (condition.op) {
      case "not":
        return this.distance(condition.operand, !wanted, depth);
      case "and":
      case "or": {
        const parts = condition.operands.map((operand) => this.distance(operand, wanted, depth));
        return (condition.op === "and") === wanted ? builder.add(parts) : this.nearest(parts);
      }
      case "eq":
      case "ne":
      case "lt":
      case "le": {
        const { op, left, right } = condition;
        if (op !== "le" || !isCondition(left, model) || !isCondition(right, model))
          return this.violationOfTest({ op, left, right }, wanted);
        const parts = [this.distance(left, !wanted, depth), this.distance(right, wanted, depth)];
        return wanted ? this.nearest(parts) : builder.add(parts);
      }
      case "in":
        return this.violationOfTest(condition, wanted);
      default: {
        const definition = condition.op === "variable" ? this.conditions.get(condition.variable) : undefined;
        if (definition && depth < MAX_INLINED_DEPTH) return this.distance(definition, wanted, depth);
        const { value } = this.value(condition);
        return wanted ? builder.add([value], [-1], 1) : value;
      }
    }
  }

  private violationOfTest(test: Test, wanted: boolean): LinearForm {
    const { builder } = this;
    const { value, undefinedness, low, high } = this.subjectOf(test);
    let gap: LinearForm;
    if (wanted && test.op === "eq" && (followsLink(test.left) || followsLink(test.right)))
      gap = builder.read(value, { readout: "outside", low, high });
    else if (wanted !== (test.op === "ne")) gap = builder.distance(value, low, high);
    else if (low === -Infinity) gap = builder.distance(value, high + 1, Infinity);
    else gap = builder.read(value, { readout: "inside", low, high });
    if (isZero(undefinedness)) return gap;
    return wanted
      ? builder.add([gap, undefinedness])
      : this.nearest([gap, builder.distance(undefinedness, 1, Infinity)]);
  }

  /** The least of some distances: how far it is to make any one of them zero. */
  private nearest(distances: readonly LinearForm[]): LinearForm {
    const { builder } = this;
    const open = distances.filter((form) => form.min === 0);
    if (open.some(isZero)) return ZERO;
    if (open.some((form) => form.max > 1)) return extreme(builder, open, -1);
    return builder.distance(builder.add(open), -Infinity, open.length - 1);
  }
}

/**
 * Whether an expression has the form `x[x[i]]`. The entries of such a list name positions, so one that is numerically
 * close to the wanted value is no better than any other.
 */
function followsLink(expression: Expression): boolean {
  if (expression.op !== "element" || expression.index.op !== "variable") return false;
  const { variable } = expression.index;
  return expression.operands.some((operand) => operand.op === "variable" && operand.variable === variable);
}
