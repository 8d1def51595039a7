import type { Work, WorkMeter } from "@puzzled/runtime";
import type { Expression } from "../../model/types.js";
import { asDriven, type DrivenCondition, directVariables, sumsAtMostZero, testedValues } from "../decoding/analysis.js";
import type { InlinedModel } from "../decoding/inlined-model.js";
import { asDifference, type Difference, type Inequality, Linearizer } from "../decoding/linearizer.js";
import { PartialEvaluator } from "../decoding/partial-evaluator.js";
import type { ArcEncoding } from "./encoding.js";

/** A model's conditions, sorted by whether they depend on a single arc. */
export class ArcConditions {
  readonly evaluator: PartialEvaluator;
  readonly linearizer: Linearizer;
  readonly isArcVariable: Uint8Array;
  /** The conditions that depend on no arc variable, or on several. */
  readonly undriven: Expression[] = [];
  /** The differences that hold whatever the routes are. */
  readonly differences: Difference[] = [];
  private readonly driven: DrivenCondition[] = [];

  private constructor(
    readonly inlined: InlinedModel,
    readonly encoding: ArcEncoding,
    readonly meter: WorkMeter,
  ) {
    this.evaluator = new PartialEvaluator(inlined.model);
    this.linearizer = new Linearizer(this.evaluator);
    this.isArcVariable = new Uint8Array(inlined.model.variableCount);
    for (const variable of encoding.variables) this.isArcVariable[variable] = 1;
  }

  /** Also narrows the evaluator's bounds by the conditions on one variable, such as time windows. */
  static *create(inlined: InlinedModel, encoding: ArcEncoding, meter: WorkMeter): Work<ArcConditions> {
    const sorted = new ArcConditions(inlined, encoding, meter);
    for (const condition of inlined.conditions) {
      const driven = asDriven(condition, sorted.isArcVariable);
      if (driven) sorted.driven.push(narrowed(driven));
      else if (!encoding.structural.has(condition)) {
        sorted.undriven.push(condition);
        sorted.linearizer.imply(condition, (inequality) => sorted.noteUnconditional(inequality));
      }
      if (meter.spend(20 + Math.ceil(inlined.size / inlined.conditions.length) + sorted.evaluator.takeWork())) yield;
    }
    return sorted;
  }

  /** Visits what each arc implies. With `sampleSize`, a condition is tried on about that many arcs at most. */
  *forEachImplied(visit: (from: number, to: number, inequality: Inequality) => void, sampleSize = Infinity): Work {
    const { encoding, evaluator, linearizer, meter } = this;
    const assume = (variable: number, value: number): void => evaluator.assume(variable, value);
    let from = 0;
    let to = 0;
    const visitArc = (inequality: Inequality): void => visit(from, to, inequality);
    for (const [index, { condition, driver, value }] of this.driven.entries()) {
      const arcs = encoding.arcsOf(driver, value);
      const stride = Math.max(1, Math.floor(arcs.length / sampleSize));
      // Multiplying by a large odd number spreads the samples of similar conditions over all the arcs.
      for (let at = (Math.imul(index, 0x9e3779b1) >>> 8) % stride; at < arcs.length; at += stride) {
        from = Math.floor(arcs[at] / encoding.size);
        to = arcs[at] % encoding.size;
        if (!encoding.allows(from, to)) continue;
        encoding.use(from, to, assume);
        linearizer.imply(condition, visitArc);
        evaluator.retract();
        if (meter.spend(8 + evaluator.takeWork())) yield;
      }
    }
  }

  private noteUnconditional(inequality: Inequality): void {
    const { low, high } = this.evaluator;
    const difference = asDifference(inequality);
    if (difference) this.differences.push(difference);
    const [variable] = inequality.variables;
    if (inequality.size !== 1 || this.isArcVariable[variable] === 1) return;
    const limit = -inequality.constant / inequality.coefficients[0];
    if (inequality.coefficients[0] > 0)
      high[variable] = Math.max(low[variable], Math.min(high[variable], Math.floor(limit)));
    else low[variable] = Math.min(high[variable], Math.max(low[variable], Math.ceil(limit)));
  }
}

/** `time[j] >= time[i] + d - M * (next[i] != j)` is meant for the arc to j alone, so the others need not be tried. */
function narrowed(driven: DrivenCondition): DrivenCondition {
  if (driven.value !== undefined || directVariables(driven.condition).size < 3) return driven;
  const [value, other] = testedValues(driven.condition, driven.driver);
  const isLinear = sumsAtMostZero(driven.condition).some((terms) => terms.length > 3);
  return isLinear && other === undefined && !Number.isNaN(value) ? { ...driven, value } : driven;
}
