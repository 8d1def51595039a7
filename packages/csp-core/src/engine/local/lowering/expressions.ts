import { isCondition } from "../../model/bounds.js";
import { rangesOf } from "../../model/domain.js";
import { childrenOf } from "../../model/scope.js";
import type { Comparison, Definition, Expression, Model } from "../../model/types.js";
import type { Task } from "../task.js";
import { arithmetic, distanceToRanges, element, extreme, type Lowered, lookup } from "./operators.js";
import { constantForm, type Form, isZero, type Wiring, ZERO } from "./wiring.js";

/** A condition is graded through the definitions of the variables it mentions, down to this depth. */
const MAX_GRADED_DEPTH = 24;

/** The work of wiring one operator. */
const NODE_WORK = 250;

/** A sum with this many operands is wired an operand at a time. */
const LONG_SUM = 256;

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

/** A variable against a constant. There are often very many, and the wiring shares them without help. */
function isSimpleTest(condition: Expression): boolean {
  return "left" in condition && condition.left.op === "variable" && condition.right.op === "constant";
}

/** Turns expressions into gauges. Shared parts are wired once. */
export class ExpressionLowering {
  private readonly derived = new Map<number, Form>();
  private readonly conditions = new Map<number, Expression>();
  private readonly values = new Map<Expression, Lowered>();
  private readonly distances = [new Map<Expression, Form>(), new Map<Expression, Form>()];

  constructor(
    private readonly model: Model,
    private readonly wiring: Wiring,
  ) {}

  isDerived(variable: number): boolean {
    return this.derived.has(variable);
  }

  variable(variable: number): Form {
    return this.derived.get(variable) ?? this.wiring.formOf(variable);
  }

  /**
   * Wires the operands of long sums at or near the root, so that wiring the whole expression then holds the thread only
   * briefly.
   */
  *prepare(expression: Expression, depth = 3): Task {
    const children = childrenOf(expression);
    for (const child of children) {
      if (expression.op === "sum" && children.length >= LONG_SUM) {
        this.value(child);
        yield NODE_WORK;
      } else if (depth > 1 && child.op !== "variable" && child.op !== "constant") yield* this.prepare(child, depth - 1);
    }
  }

  /** Wires a derived variable, and returns what must be zero for its definition to hold. */
  define({ variable, expression }: Definition): Form[] {
    const { model, wiring } = this;
    const [min, max] = [model.min[variable], model.max[variable]];
    const { value: whole, fault } = this.value(expression);
    if (min === max && (min === 0 || min === 1) && isCondition(expression, model)) {
      this.derived.set(variable, constantForm(min));
      return this.requirements(expression, min === 1);
    }
    const value = min === max ? whole : wiring.shared(whole);
    this.derived.set(variable, wiring.clamped(value, min, max));
    if (isCondition(expression, model) && min === 0 && max === 1) this.conditions.set(variable, expression);
    const set = model.setIndex[variable];
    return [
      fault,
      set < 0 ? wiring.distance(value, min, max) : distanceToRanges(wiring, value, rangesOf(model.sets[set])),
    ];
  }

  /** What must be zero for a condition to have the wanted truth, with conjunctions taken apart. */
  requirements(condition: Expression, wanted: boolean): Form[] {
    if (condition.op === "not") return this.requirements(condition.operand, !wanted);
    if (condition.op === (wanted ? "and" : "or")) {
      return (condition.operands as readonly Expression[]).flatMap((operand) => this.requirements(operand, wanted));
    }
    return [this.distance(condition, wanted, 0)];
  }

  value(expression: Expression): Lowered {
    if (expression.op === "constant") return { value: constantForm(expression.value), fault: ZERO };
    if (expression.op === "variable") return { value: this.variable(expression.variable), fault: ZERO };
    const known = this.values.get(expression);
    if (known) return { value: this.wiring.shared(known.value), fault: this.wiring.shared(known.fault) };
    const lowered = this.lower(expression);
    this.values.set(expression, lowered);
    this.wiring.board.work += NODE_WORK;
    return lowered;
  }

  private lower(expression: Exclude<Expression, { op: "constant" | "variable" }>): Lowered {
    const { wiring } = this;
    switch (expression.op) {
      case "sum":
        return this.strict(expression.operands, (forms) =>
          wiring.add(forms, expression.coefficients, expression.constant),
        );
      case "abs":
        return this.strict([expression.operand], ([form]) => wiring.distance(form, 0, 0));
      case "min":
      case "max":
        return this.strict(expression.operands, (forms) => extreme(wiring, forms, expression.op === "max" ? 1 : -1));
      case "mul":
      case "div":
      case "mod":
      case "pow": {
        const operands = [this.value(expression.left), this.value(expression.right)];
        const result = arithmetic(
          wiring,
          this.model,
          { ...expression, op: expression.op },
          operands[0].value,
          operands[1].value,
        );
        return this.withFaults(result, operands);
      }
      case "if":
        return element(wiring, this.value(expression.test).value, 0, [
          this.value(expression.ifFalse),
          this.value(expression.ifTrue),
        ]);
      case "element": {
        const index = this.value(expression.index);
        const options = expression.operands.map((operand) => this.value(operand));
        return this.withFaults(element(wiring, wiring.shared(index.value), expression.first, options), [index]);
      }
      case "lookup": {
        const index = this.value(expression.index);
        return this.withFaults(lookup(wiring, wiring.shared(index.value), expression.first, expression.values), [
          index,
        ]);
      }
      case "not":
        return this.strict([expression.operand], (forms) => wiring.add(forms, [-1], 1));
      case "and":
      case "or": {
        const low = expression.op === "and" ? expression.operands.length : 1;
        return this.strict(expression.operands, (forms) =>
          wiring.read(wiring.add(forms), { readout: "inside", low, high: Infinity }),
        );
      }
      default:
        return { value: this.truth(expression as Test), fault: ZERO };
    }
  }

  /** Applies an operator that is undefined whenever one of its operands is. */
  private strict(operands: readonly Expression[], apply: (forms: Form[]) => Form): Lowered {
    const lowered = operands.map((operand) => this.value(operand));
    return this.withFaults({ value: apply(lowered.map(({ value }) => value)), fault: ZERO }, lowered);
  }

  private withFaults(result: Lowered, operands: readonly Lowered[]): Lowered {
    const faults = [result, ...operands].map(({ fault }) => fault).filter((fault) => !isZero(fault));
    return { value: result.value, fault: faults.length === 0 ? ZERO : this.wiring.add(faults) };
  }

  /** A test, as a number that must lie in a range (or for `ne`, outside it) and be defined. */
  private subjectOf(test: Test): Lowered & { low: number; high: number } {
    const { wiring } = this;
    if (test.op !== "in") {
      const [low, high] = DIFFERENCES[test.op];
      return { ...this.strict([test.left, test.right], (sides) => wiring.add(sides, [1, -1])), low, high };
    }
    const { value, fault } = this.value(test.operand);
    if (test.ranges.length === 2) return { value, fault, low: test.ranges[0], high: test.ranges[1] };
    return { value: distanceToRanges(wiring, value, test.ranges), fault, low: -Infinity, high: 0 };
  }

  private truth(test: Test): Form {
    const { wiring } = this;
    const { value, fault, low, high } = this.subjectOf(test);
    const holds = wiring.read(value, { readout: test.op === "ne" ? "outside" : "inside", low, high });
    return isZero(fault)
      ? holds
      : wiring.read(wiring.add([holds, fault], [1, -1]), { readout: "inside", low: 1, high: 1 });
  }

  /** Zero when a condition has the wanted truth, and otherwise a measure of how much must change. */
  private distance(condition: Expression, wanted: boolean, depth: number): Form {
    const memo = this.distances[Number(wanted)];
    const known = memo.get(condition);
    if (known) return this.wiring.shared(known);
    const form = this.grade(condition, wanted, depth + 1);
    if (!isSimpleTest(condition)) memo.set(condition, form);
    this.wiring.board.work += NODE_WORK;
    return form;
  }

  private grade(condition: Expression, wanted: boolean, depth: number): Form {
    const { wiring, model } = this;
    switch (condition.op) {
      case "not":
        return this.distance(condition.operand, !wanted, depth);
      case "and":
      case "or": {
        const parts = condition.operands.map((operand) => this.distance(operand, wanted, depth));
        return (condition.op === "and") === wanted ? wiring.add(parts) : this.nearest(parts);
      }
      case "eq":
      case "ne":
      case "lt":
      case "le": {
        const { op, left, right } = condition;
        if (op !== "le" || !isCondition(left, model) || !isCondition(right, model))
          return this.gradeTest({ op, left, right }, wanted);
        const parts = [this.distance(left, !wanted, depth), this.distance(right, wanted, depth)];
        return wanted ? this.nearest(parts) : wiring.add(parts);
      }
      case "in":
        return this.gradeTest(condition, wanted);
      default: {
        const definition = condition.op === "variable" ? this.conditions.get(condition.variable) : undefined;
        if (definition && depth < MAX_GRADED_DEPTH) return this.distance(definition, wanted, depth);
        const { value } = this.value(condition);
        return wanted ? wiring.add([value], [-1], 1) : value;
      }
    }
  }

  private gradeTest(test: Test, wanted: boolean): Form {
    const { wiring } = this;
    const { value, fault, low, high } = this.subjectOf(test);
    let gap: Form;
    if (wanted !== (test.op === "ne")) gap = wiring.distance(value, low, high);
    else if (low === -Infinity) gap = wiring.distance(value, high + 1, Infinity);
    else gap = wiring.read(value, { readout: "inside", low, high });
    if (isZero(fault)) return gap;
    return wanted ? wiring.add([gap, fault]) : this.nearest([gap, wiring.distance(fault, 1, Infinity)]);
  }

  /** The least of some distances: how far it is to make any one of them zero. */
  private nearest(distances: readonly Form[]): Form {
    const { wiring } = this;
    const open = distances.filter((form) => form.min === 0);
    if (open.some(isZero)) return ZERO;
    if (open.some((form) => form.max > 1)) return extreme(wiring, open, -1);
    return wiring.distance(wiring.add(open), -Infinity, open.length - 1);
  }
}
