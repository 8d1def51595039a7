import type { Work } from "@puzzled/runtime";
import { check } from "../../check/check.js";
import { deriveValues } from "../../model/evaluate.js";
import type { SearchContext } from "../incumbent.js";
import type { Completion, Evaluation } from "./completion.js";
import type { InlinedModel } from "./inlined-model.js";

/** A search that can wait does this much work of its own for each unit that verification takes. */
const SEARCH_PER_VERIFICATION = 12;

/**
 * Judges what a search for routes or schedules finds against the whole model, and records new best solutions. Those
 * searches work on a simplified problem, which may lack side constraints and parts of the cost. The verifier notices
 * when it does, so a simplification can waste time but never gives a wrong answer.
 */
export class Verifier {
  /** Whether everything that the search held to be feasible has been so. */
  confirmsFeasibility = true;
  /** Whether the true cost has always been the search's estimate plus `offset`. */
  confirmsCost: boolean;
  offset = Number.NaN;
  hasFoundSolution = false;
  private dueAt = 0;

  constructor(
    private readonly inlined: InlinedModel,
    private readonly completion: Completion,
    private readonly context: SearchContext,
  ) {
    this.confirmsCost = inlined.otherConstraints.every(({ weight }) => weight === 0);
  }

  /** Whether the search has done enough since the last verification to pay for another. */
  get isDue(): boolean {
    return this.context.meter.steps >= this.dueAt;
  }

  /** `values` holds the decision variables, and is completed in place. `estimate` is NaN if the search has none. */
  *verify(values: Int32Array, estimate: number): Work<Evaluation> {
    const { incumbent, meter } = this.context;
    const began = meter.steps;
    let evaluation = yield* this.completion.complete(values);
    if (incumbent.best === undefined || (evaluation.violation === 0 && evaluation.cost < incumbent.bound)) {
      const { model, size } = this.inlined;
      const assignment = values.slice();
      deriveValues(model, assignment);
      const { conflicts, cost } = check(model, assignment);
      meter.steps += size + model.variableCount;
      if (incumbent.wants(conflicts, cost)) incumbent.enter(assignment, conflicts, cost);
      evaluation = { violation: conflicts === 0 ? 0 : evaluation.violation || 1, cost };
    }
    this.dueAt = meter.steps + SEARCH_PER_VERIFICATION * (meter.steps - began);
    this.hasFoundSolution ||= evaluation.violation === 0;
    if (Number.isNaN(estimate)) return evaluation;
    if (evaluation.violation > 0) this.confirmsFeasibility = false;
    else if (Number.isNaN(this.offset)) this.offset = evaluation.cost - estimate;
    else if (evaluation.cost !== estimate + this.offset) this.confirmsCost = false;
    return evaluation;
  }
}
