/** Finds bounds for the variables that are declared with none, or with bounds too wide for the model. */
import type { Work } from "@puzzled/runtime";
import { boundsOf } from "../../../engine/model/bounds.js";
import { constant, sum, variable } from "../../../engine/model/expressions.js";
import type { Expression } from "../../../engine/model/types.js";
import type { MemoryAccount } from "../../../engine/spec/memory-account.js";
import { COST } from "../costs.js";
import { differenceOf, type Sum } from "../predicates/lowering.js";
import { type Term, UNBOUNDED } from "../program.js";
import type { Aliases } from "./aliases.js";
import { atItem, type Statement, variablesOfCall } from "./statement.js";

/** Propagation may never reach a fixed point, as in `x < y < x`. Sweeps alternate in direction, so a few are enough. */
const MAX_SWEEPS = 16;
/** A bound above this comes of arithmetic on UNBOUNDED, and says nothing. */
const MAX_TRUSTED = Math.sqrt(UNBOUNDED);

export function* inferBounds(statements: readonly Statement[], aliases: Aliases, memory: MemoryAccount): Work {
  const wide = aliases.variables.map(({ index }) => aliases.isRoot(index) && aliases.isWide(index));
  if (!wide.includes(true)) return;
  const inference = new Inference(aliases, wide);
  const steps: (() => void)[] = [];
  yield* memory.each(statements, 0, (statement) => {
    if (!variablesOfCall(statement.call).some((each) => wide[aliases.rootOf(each)])) return;
    const step = atItem(statement.call, () => inference.stepFor(statement));
    if (step) steps.push(step);
  });
  for (let sweep = 0; sweep < MAX_SWEEPS && inference.takeChanged(); sweep++) {
    yield* memory.each(steps, COST.term, (step) => step());
    steps.reverse();
  }
}

class Inference {
  readonly min: Float64Array;
  readonly max: Float64Array;
  private hasChanged = true;

  constructor(
    private readonly aliases: Aliases,
    private readonly wide: readonly boolean[],
  ) {
    this.min = Float64Array.from(wide, (_, root) => aliases.domainOf(root).min);
    this.max = Float64Array.from(wide, (_, root) => aliases.domainOf(root).max);
  }

  /** Whether a bound has moved since the last call. */
  takeChanged(): boolean {
    const { hasChanged } = this;
    this.hasChanged = false;
    return hasChanged;
  }

  /** A function that propagates bounds through the statement, if it has a form that allows this. */
  stepFor({ meaning }: Statement): (() => void) | undefined {
    if (meaning.form === "linear" && meaning.relation !== "ne") {
      const difference = differenceOf(meaning, this.at);
      return () => {
        this.keepAtMostZero(difference, 1);
        if (meaning.relation === "eq") this.keepAtMostZero(difference, -1);
      };
    }
    if (meaning.form !== "computation") return undefined;
    const [value, result] = [meaning.value(this.at), this.at(meaning.result)];
    return () => {
      const { min, max } = boundsOf(value, this);
      this.narrow(result, min, max);
      this.narrowOperands(value, result);
    };
  }

  private readonly at = (term: Term): Expression => {
    if (typeof term === "number") return constant(term);
    const [root, offset] = [variable(this.aliases.rootOf(term)), this.aliases.offsetOf(term)];
    return offset === 0 ? root : sum([root], [1], offset);
  };

  private narrowOperands(value: Expression, result: Expression): void {
    const { min, max } = boundsOf(result, this);
    if (value.op === "abs") this.narrow(value.operand, -max, max);
    if (value.op === "max") for (const operand of value.operands) this.narrow(operand, -UNBOUNDED, max);
    if (value.op === "min") for (const operand of value.operands) this.narrow(operand, min, UNBOUNDED);
    if (value.op === "mul" && (min > 0 || max < 0)) {
      const reach = Math.max(max, -min);
      for (const factor of [value.left, value.right]) this.narrow(factor, -reach, reach);
    }
  }

  /** Bounds each operand of `sign × total ≤ 0` by what the others leave. */
  private keepAtMostZero(total: Sum, sign: number): void {
    const least = total.operands.map((operand, i) => {
      const [coefficient, { min, max }] = [sign * total.coefficients[i], boundsOf(operand, this)];
      return coefficient * (coefficient > 0 ? min : max);
    });
    // Only exact terms are added up. Rounding could otherwise cut off a solution.
    const inexact = least.flatMap((term, i) => (Number.isSafeInteger(term) ? [] : [i]));
    const exact = least.filter(Number.isSafeInteger);
    if (
      inexact.length > 1 ||
      !Number.isSafeInteger(exact.reduce((a, b) => a + Math.abs(b), Math.abs(total.constant)))
    ) {
      return;
    }
    const floor = exact.reduce((a, b) => a + b, sign * total.constant);
    for (const i of inexact.length === 1 ? inexact : least.keys()) {
      const coefficient = sign * total.coefficients[i];
      const bound = ((inexact.length === 1 ? 0 : least[i]) - floor) / coefficient;
      if (coefficient > 0) this.narrow(total.operands[i], -UNBOUNDED, Math.floor(bound));
      else this.narrow(total.operands[i], Math.ceil(bound), UNBOUNDED);
    }
  }

  private narrow(operand: Expression, min: number, max: number): void {
    if (operand.op !== "variable" || !this.wide[operand.variable]) return;
    const root = operand.variable;
    if (!this.aliases.narrowRoot(root, 0 - outward(-min), outward(max) + 0)) return;
    this.min[root] = this.aliases.domainOf(root).min;
    this.max[root] = this.aliases.domainOf(root).max;
    this.hasChanged = true;
  }
}

/** An upper bound that still holds if it came of rounded arithmetic. */
function outward(max: number): number {
  if (Number.isSafeInteger(max)) return max;
  if (max < 0) return Number.MIN_SAFE_INTEGER;
  return max < MAX_TRUSTED ? 2 * max : UNBOUNDED;
}
