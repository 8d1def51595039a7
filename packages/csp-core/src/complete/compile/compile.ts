import type { Branching, Model } from "../../model/types.js";
import type { Engine } from "../kernel/engine.js";
import { not } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { combine, sumOf, termOf } from "./combine.js";
import { Encoder } from "./encoder.js";
import { Expressions } from "./expressions.js";
import { Rules } from "./rules.js";
import { Selections } from "./selections.js";
import type { Sum } from "./sum.js";
import { Tables } from "./tables.js";

/** The widest variable that is spelled out so that a value from its middle can be chosen. */
const MAX_PICKED_SPAN = 4096;

/** A `Branching` over terms. */
export interface Group extends Omit<Branching, "variables"> {
  readonly terms: readonly Term[];
  /** Whether the model asked for this order. */
  readonly advised: boolean;
  /** Whether choices here tell solutions apart. Such groups come first. */
  readonly distinguishing: boolean;
}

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

/**
 * Loads a model into an empty engine and seals it, pausing between rules. Returns undefined on meeting a contradiction.
 * When `enumerating`, costs are ignored. `spend` hears of all work done, and may throw to abandon it.
 */
export function* compile(
  model: Model,
  engine: Engine,
  enumerating: boolean,
  spend: (work: number) => void,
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
  let cost = encoder.constant(0);

  function* load(): Generator<void> {
    for (let variable = 0; variable < model.variableCount; variable++) {
      if (derived[variable] === 1) continue;
      freeVariables.push(variable);
      yield expressions.declare(variable);
    }
    for (const { variable, expression } of model.definitions) yield expressions.declare(variable, expression);
    for (const constraint of model.constraints) {
      if (constraint.weight === 0) rules.post(constraint);
      else if (!enumerating) {
        costs.push(sumOf(encoder.indicator(not(rules.holds(constraint)))));
        weights.push(constraint.weight);
      }
      yield;
    }
    if (model.objective) {
      costs.push(expressions.sum(model.objective.expression));
      weights.push(model.objective.direction === "minimize" ? 1 : -1);
    }
    if (!enumerating) cost = termOf(encoder, combine(encoder, costs, weights, 0));
    yield rules.finish();
    yield* selections.finish();
  }

  for (const _ of load()) {
    if (engine.store.failed) return undefined;
    yield;
  }
  const groups = groupsOf(model, encoder, expressions, freeVariables, enumerating ? model.distinctOn : undefined);
  if (engine.store.failed) return undefined;
  engine.seal(spend);
  return {
    engine,
    freeVariables,
    freeTerms: freeVariables.map((variable) => expressions.variable(variable)),
    cost,
    groups,
  };
}

/** The model's advice, then its free variables, then the rest. Those in `distinctOn` go before all others. */
function groupsOf(
  model: Model,
  encoder: Encoder,
  expressions: Expressions,
  freeVariables: readonly number[],
  distinctOn: Int32Array | undefined,
): Group[] {
  const plan = (rest: Iterable<number>, distinguishing: boolean, only?: Set<number>): Group[] => {
    const termsOf = (variables: Iterable<number>): Term[] =>
      [...variables]
        .filter((variable) => only?.has(variable) ?? true)
        .map((variable) => expressions.variable(variable));
    const groups = model.branching.map(({ variables, variableOrder, valueOrder }): Group => {
      const terms = termsOf(variables);
      if (valueOrder === "median" || valueOrder === "random")
        for (const term of terms) encoder.spell(term, MAX_PICKED_SPAN);
      return { terms, variableOrder, valueOrder, advised: true, distinguishing };
    });
    return [
      ...groups,
      { terms: termsOf(rest), variableOrder: "weightedDegree", valueOrder: "min", advised: false, distinguishing },
    ];
  };
  const groups = distinctOn
    ? [...plan(distinctOn, true, new Set(distinctOn)), ...plan(freeVariables, false)]
    : plan(freeVariables, true);
  const terms = encoder.variables.map((view) => encoder.engine.term(view, 0));
  return [...groups, { terms, variableOrder: "input", valueOrder: "min", advised: false, distinguishing: false }];
}
