import type { Random } from "@puzzled/runtime";
import { variablesIn, variablesOf } from "../../model/scope.js";
import type { Model } from "../../model/types.js";
import { groupByKey, type Lists, type Spend } from "../kernel/lists.js";
import type { Memory } from "../kernel/memory.js";

/** A constraint on more variables than this ties them only loosely, and a walk crosses it that much less often. */
const TIGHT_SCOPE = 12;
const MAX_TRIES = 4;

/** Which variables share a constraint or a definition. Fixed variables are left out, since they connect nothing. */
export class ConstraintGraph {
  private readonly scopes: Lists;
  private readonly constraintsOf: Lists;

  constructor(model: Model, memory: Memory, spend: Spend) {
    const byConstraint: number[] = [];
    const byVariable: number[] = [];
    let count = 0;
    const add = (variables: Iterable<number>): void => {
      for (const variable of variables) {
        spend(20);
        if (model.min[variable] === model.max[variable]) continue;
        byConstraint.push(count, variable);
        byVariable.push(variable, count);
      }
      count++;
    };
    for (const { variable, expression } of model.definitions) add([variable, ...variablesIn(expression)]);
    for (const rule of model.constraints) {
      if (rule.kind !== "notEqual") add(variablesOf(rule));
      else for (let i = 0; i < rule.pairs.length; i += 2) add(rule.pairs.subarray(i, i + 2));
    }
    this.scopes = groupByKey(memory, count, byConstraint, spend);
    this.constraintsOf = groupByKey(memory, model.variableCount, byVariable, spend);
  }

  /** Walks at random from a variable for up to `maxSteps` constraints, and returns the first that `accepts` takes, or -1. */
  walk(from: number, maxSteps: number, random: Random, accepts: (variable: number) => boolean): number {
    const { scopes, constraintsOf } = this;
    let variable = from;
    let previous = -1;
    for (let step = 0; step < maxSteps; step++) {
      let constraint = -1;
      for (let tries = 0; tries < MAX_TRIES; tries++) {
        constraint = pick(constraintsOf, variable, random);
        if (constraint < 0) return -1;
        const size = scopes.starts[constraint + 1] - scopes.starts[constraint];
        if (constraint !== previous && random.below(size) < TIGHT_SCOPE) break;
      }
      let next = pick(scopes, constraint, random);
      for (let tries = 0; next === variable && tries < MAX_TRIES; tries++) next = pick(scopes, constraint, random);
      if (accepts(next)) return next;
      variable = next;
      previous = constraint;
    }
    return -1;
  }
}

function pick({ starts, items }: Lists, key: number, random: Random): number {
  const size = starts[key + 1] - starts[key];
  return size === 0 ? -1 : items[starts[key] + random.below(size)];
}
