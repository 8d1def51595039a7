import type { Expression, Model } from "../../model/types.js";
import type { Engine } from "../kernel/engine.js";
import type { Spend } from "../kernel/lists.js";
import { not } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { combine, constantSum, sumOf, termOf } from "./combine.js";
import { Encoder } from "./encoder.js";
import { Expressions } from "./expressions.js";
import { type Group, groupsOf } from "./groups.js";
import { Rules } from "./rules.js";
import { Selections } from "./selections.js";
import type { Sum } from "./sum.js";
import { breakValueSymmetry } from "./symmetry.js";
import { Tables } from "./tables.js";

const LONG_SUM = 1024;

/** A model loaded into an engine. Compiling one model twice gives the same views. */
export interface Compiled {
  readonly engine: Engine;
  /** The model's free variables, and the term of each. */
  readonly freeVariables: readonly number[];
  readonly freeTerms: readonly Term[];
  readonly cost: Term;
  /** When every group is fixed and the engine is stable, it holds a solution. */
  readonly groups: readonly Group[];
}

/** Lets a search add propagators of its own, and look up the terms that it needs, just before the engine is sealed. */
export type Extension = (encoder: Encoder, expressions: Expressions, cost: Sum) => void;

/**
 * Loads a model into an empty engine and seals it, pausing between rules. Returns undefined on meeting a contradiction.
 * When `enumerating`, costs are ignored. With an `extension`, symmetry is not broken, so every solution is kept.
 */
export function* compile(
  model: Model,
  engine: Engine,
  enumerating: boolean,
  spend: Spend,
  extension?: Extension,
): Generator<void, Compiled | undefined> {
  const encoder = new Encoder(engine, spend);
  const selections = new Selections(encoder);
  const expressions = new Expressions(encoder, selections, model);
  const rules = new Rules(encoder, expressions, new Tables(encoder, selections), model);
  const derived = new Uint8Array(model.variableCount);
  for (const { variable } of model.definitions) derived[variable] = 1;
  const freeVariables: number[] = [];
  const costs: Sum[] = [];
  const weights: number[] = [];
  let costSum = constantSum(0);
  let cost = encoder.constant(0);

  /** Flattens the operands of a long sum that must be defined, with a pause after each. They are remembered. */
  function* prepare(expression: Expression): Generator<void> {
    if (expression.op !== "sum" || expression.operands.length < LONG_SUM) return;
    for (const operand of expression.operands) if (operand.op !== "variable") yield void expressions.sum(operand);
  }

  function* load(): Generator<void> {
    for (let variable = 0; variable < model.variableCount; variable++) {
      if (derived[variable] === 1) continue;
      freeVariables.push(variable);
      yield expressions.declare(variable);
    }
    for (const { variable, expression } of model.definitions) {
      if (expression.op === "sum") yield* prepare(expression);
      yield expressions.declare(variable, expression);
    }
    for (const constraint of model.constraints) {
      if (constraint.weight === 0) rules.post(constraint);
      else if (!enumerating) {
        costs.push(sumOf(encoder.indicator(not(rules.holds(constraint)))));
        weights.push(constraint.weight);
      }
      yield;
    }
    if (model.objective) {
      yield* prepare(model.objective.expression);
      costs.push(expressions.sum(model.objective.expression));
      weights.push(model.objective.direction === "minimize" ? 1 : -1);
    }
    if (!enumerating) costSum = combine(encoder, costs, weights, 0);
    cost = termOf(encoder, costSum);
    yield rules.finish();
    if (!enumerating && !extension) yield breakValueSymmetry(encoder, expressions, model);
    yield* selections.finish();
  }

  for (const _ of load()) {
    if (engine.store.failed) return undefined;
    yield;
  }
  const groups = groupsOf(
    model,
    encoder,
    expressions,
    freeVariables,
    costSum,
    enumerating ? model.distinctOn : undefined,
  );
  extension?.(encoder, expressions, costSum);
  if (engine.store.failed) return undefined;
  yield* engine.seal(spend);
  return {
    engine,
    freeVariables,
    freeTerms: freeVariables.map((variable) => expressions.variable(variable)),
    cost,
    groups,
  };
}
