import type { Work } from "@puzzled/runtime";
import { inDomain } from "../../model/domain.js";
import { evaluate } from "../../model/evaluate.js";
import type { SearchContext } from "../incumbent.js";
import { clamp } from "../numbers.js";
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
      const assignment = values.slice();
      const strays = yield* this.derive(assignment);
      evaluation = { violation: evaluation.violation + strays, cost: evaluation.cost };
      const conflicts = Math.ceil(evaluation.violation);
      if (incumbent.wants(conflicts, evaluation.cost)) incumbent.enter(assignment, conflicts, evaluation.cost);
    }
    this.dueAt = meter.steps + SEARCH_PER_VERIFICATION * (meter.steps - began);
    this.hasFoundSolution ||= evaluation.violation === 0;
    if (Number.isNaN(estimate)) return evaluation;
    if (evaluation.violation > 0) this.confirmsFeasibility = false;
    else if (Number.isNaN(this.offset)) this.offset = evaluation.cost - estimate;
    else if (evaluation.cost !== estimate + this.offset) this.confirmsCost = false;
    return evaluation;
  }

  /** Fills in the derived variables. Returns how many variables are undefined or outside their domains. */
  private *derive(values: Int32Array): Work<number> {
    const { model } = this.inlined;
    const { meter } = this.context;
    let strays = 0;
    yield* meter.inRanges(
      model.definitions.length,
      (from, to) => {
        for (const { variable, expression } of model.definitions.slice(from, to)) {
          const value = evaluate(expression, values);
          if (!inDomain(model, variable, value)) strays++;
          values[variable] = clamp(value || 0, model.min[variable], model.max[variable]);
        }
      },
      4,
    );
    yield* meter.inRanges(
      model.variableCount,
      (from, to) => {
        for (let variable = from; variable < to; variable++) if (!inDomain(model, variable, values[variable])) strays++;
      },
      1,
    );
    return strays;
  }
}
