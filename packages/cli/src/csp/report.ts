/** The service's answers in words, and as the JSON that `--json` prints. */

import { Ending, type VariableLayout, type Verdict } from "@puzzled/api/csp";
import { ENDING_CODES, nameOf, valuesByName } from "@puzzled/csp-core/service";
import { printable } from "@puzzled/runtime";
import { warn } from "../shared/index.js";
import type { Problem } from "./options.js";

const MAX_NAMED_VIOLATIONS = 10;

export function warnAll(warnings: readonly string[]): void {
  for (const warning of warnings) warn(warning);
}

/** A clause that says why a search ended before the question was settled. */
export function whyEnded(ending: Ending): string {
  switch (ending) {
    case Ending.TIME_LIMIT:
      return "the time limit ran out";
    case Ending.STEP_LIMIT:
      return "the step budget ran out";
    case Ending.SOLUTION_LIMIT:
      return "--max-solutions was reached";
    case Ending.GAP_LIMIT:
      return "--gap was reached";
    case Ending.GAVE_UP:
      return "the algorithm can do no more with this model";
    default:
      return "the search was stopped";
  }
}

export function endingName(ending: Ending): string | undefined {
  return nameOf(ENDING_CODES, ending);
}

/** Such as `6 colours`, or `objective 12, penalty 3`. Empty when the problem has no costs. */
export function describeCost(problem: Problem, { objective, penalty }: Verdict): string {
  if (problem.kind?.case === "coloring" && objective !== undefined)
    return objective === 1n ? "1 colour" : `${objective} colours`;
  return [objective === undefined ? "" : `objective ${objective}`, penalty === 0n ? "" : `penalty ${penalty}`]
    .filter(Boolean)
    .join(", ");
}

/** Such as `bound 118, gap 2.5%`. Empty when no bound is known. */
export function describeBound({ bound, gap }: { bound?: bigint; gap?: number }): string {
  if (bound === undefined) return "";
  // Rounded up, so that the answer never looks better than is proved.
  return gap === undefined ? `bound ${bound}` : `bound ${bound}, gap ${Math.ceil(gap * 1e4 - 1e-9) / 100}%`;
}

/** One line for each of the first broken rules. */
export function violationLines({ violations, violationCount }: Verdict, max = MAX_NAMED_VIOLATIONS): string[] {
  const lines = violations
    .slice(0, max)
    .map(({ name, amount, weight }) =>
      weight > 0n ? `${printable(name)}: soft, costs ${weight}` : `${printable(name)}: broken by ${amount}`,
    );
  return violationCount > lines.length ? [...lines, `and ${violationCount - lines.length} more`] : lines;
}

export function verdictJson({ objective, penalty, cost, conflicts, violations, violationCount }: Verdict): object {
  return {
    objective: objective === undefined ? undefined : Number(objective),
    penalty: Number(penalty),
    cost: Number(cost),
    conflicts: Number(conflicts),
    violations: violations.map(({ name, amount, weight }) => ({
      name,
      amount: Number(amount),
      weight: Number(weight),
    })),
    violationCount,
  };
}

/** The values, and for a model of the user's own, the same again by name. */
export function valuesJson(problem: Problem, layout: readonly VariableLayout[], values: readonly number[]): object {
  const last = layout.at(-1);
  const declaredCount = last === undefined ? 1 : last.offset + last.shape.reduce((size, length) => size * length, 1);
  if (problem.kind?.case !== "modelFile" || values.length < declaredCount) return { values };
  const arrays = layout.map(({ name, shape, offset }) => ({ name, shape, first: offset }));
  return { values, variables: valuesByName(arrays, values) };
}
