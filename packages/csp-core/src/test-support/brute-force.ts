import { check } from "../engine/check/check.js";
import { domainSize, valueAt } from "../engine/model/domain.js";
import { deriveValues } from "../engine/model/evaluate.js";
import type { Model } from "../engine/model/types.js";

/** Every assignment of the free variables, with the derived ones filled in. Each is a fresh array. */
export function* allAssignments(model: Model): Generator<Int32Array> {
  const derived = new Set(model.definitions.map(({ variable }) => variable));
  const values = new Int32Array(model.variableCount);
  function* from(variable: number): Generator<Int32Array> {
    if (variable === model.variableCount) {
      deriveValues(model, values);
      yield values.slice();
      return;
    }
    for (let rank = 0; rank < (derived.has(variable) ? 1 : domainSize(model, variable)); rank++) {
      values[variable] = valueAt(model, variable, rank);
      yield* from(variable + 1);
    }
  }
  yield* from(0);
}

/** Every solution of a tiny model, and the least cost among them (Infinity when there is none). */
export function bruteForce(model: Model): { solutions: Int32Array[]; bestCost: number } {
  const solutions: Int32Array[] = [];
  let bestCost = Infinity;
  for (const values of allAssignments(model)) {
    const verdict = check(model, values);
    if (!verdict.feasible) continue;
    solutions.push(values);
    bestCost = Math.min(bestCost, verdict.cost);
  }
  return { solutions, bestCost };
}
