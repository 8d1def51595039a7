import type { Work } from "@puzzled/runtime";
import type { Model } from "../../model/types.js";
import type { Invariant } from "../invariants/invariant.js";
import type { SearchState } from "../invariants/search-state.js";
import { ExpressionLowering } from "./expressions.js";
import { isZero, type LinearForm, NetworkBuilder } from "./network-builder.js";
import { RuleLowering, type ViolationTerm } from "./rules.js";

/** A model after *lowering*, which compiles its constraints and its cost into invariants. */
export interface Lowering {
  readonly builder: NetworkBuilder;
  /** An assignment is a solution exactly when none of these is violated. */
  readonly rules: readonly Invariant[];
  /** The cost of a solution. */
  readonly cost: LinearForm;
}

/** A rough size of one invariant with its arrays, for the memory guard. */
const INVARIANT_BYTES = 600;

/** The work of building one constraint or definition, apart from its terms. */
const BUILD_WORK = 200;

export function* lowerModel(model: Model, state: SearchState): Work<Lowering> {
  state.reserve(INVARIANT_BYTES * (model.constraints.length + model.definitions.length));
  const builder = new NetworkBuilder(state);
  const expressions = new ExpressionLowering(model, builder);
  const ruleLowering = new RuleLowering(model, builder, expressions);
  const rules = new Set<Invariant>();
  const enforce = (measure: ViolationTerm): void => {
    if ("inputs" in measure) rules.add(measure);
    else if (!isZero(measure)) rules.add(builder.invariantOf(measure));
  };
  const costs: LinearForm[] = [];
  const weights: number[] = [];

  for (const definition of model.definitions) {
    yield* expressions.prepare(definition.expression);
    expressions.define(definition).forEach(enforce);
    if (state.meter.spend(BUILD_WORK)) yield;
  }
  for (const constraint of model.constraints) {
    const measures = yield* ruleLowering.lower(constraint);
    if (constraint.weight === 0) measures.forEach(enforce);
    else {
      const forms = measures.map((measure) => ("inputs" in measure ? builder.connect(measure, 0, 2 ** 60) : measure));
      costs.push(builder.read(builder.add(forms), { readout: "outside", low: -Infinity, high: 0 }));
      weights.push(constraint.weight);
    }
    if (
      state.meter.spend(
        measures.reduce((work, measure) => work + ("inputs" in measure ? measure.inputs.length : 0), BUILD_WORK),
      )
    )
      yield;
  }
  if (model.objective) {
    yield* expressions.prepare(model.objective.expression);
    const { value, undefinedness } = expressions.value(model.objective.expression);
    enforce(undefinedness);
    costs.push(value);
    weights.push(model.objective.direction === "maximize" ? -1 : 1);
  }
  return { builder, rules: [...rules], cost: builder.add(costs, weights) };
}
