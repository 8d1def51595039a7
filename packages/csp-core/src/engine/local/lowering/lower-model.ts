import type { Model } from "../../model/types.js";
import type { Board } from "../gauges/board.js";
import type { Gauge } from "../gauges/gauge.js";
import type { Task } from "../task.js";
import { ExpressionLowering } from "./expressions.js";
import { type Measure, RuleLowering } from "./rules.js";
import { type Form, isZero, Wiring } from "./wiring.js";

/** A model as gauges. */
export interface Lowering {
  readonly wiring: Wiring;
  /** An assignment is a solution exactly when these all read zero. */
  readonly rules: readonly Gauge[];
  /** The cost of a solution. */
  readonly cost: Form;
}

/** A rough size of one gauge with its arrays, for the memory guard. */
const GAUGE_BYTES = 600;

/** The work of wiring one constraint or definition, apart from its terms. */
const WIRING_WORK = 200;

export function* lowerModel(model: Model, board: Board): Task<Lowering> {
  board.reserve(GAUGE_BYTES * (model.constraints.length + model.definitions.length));
  const wiring = new Wiring(board);
  const expressions = new ExpressionLowering(model, wiring);
  const ruleLowering = new RuleLowering(model, wiring, expressions);
  const rules = new Set<Gauge>();
  const enforce = (measure: Measure): void => {
    if ("inputs" in measure) rules.add(measure);
    else if (!isZero(measure)) rules.add(wiring.gaugeOf(measure));
  };
  const collectWork = (): number => {
    const { work } = board;
    board.work = 0;
    return WIRING_WORK + work;
  };
  const costs: Form[] = [];
  const weights: number[] = [];

  for (const definition of model.definitions) {
    yield* expressions.prepare(definition.expression);
    expressions.define(definition).forEach(enforce);
    yield collectWork();
  }
  for (const constraint of model.constraints) {
    const measures = yield* ruleLowering.lower(constraint);
    if (constraint.weight === 0) measures.forEach(enforce);
    else {
      const forms = measures.map((measure) => ("inputs" in measure ? wiring.connect(measure, 0, 2 ** 60) : measure));
      costs.push(wiring.read(wiring.add(forms), { readout: "outside", low: -Infinity, high: 0 }));
      weights.push(constraint.weight);
    }
    yield measures.reduce((work, measure) => work + ("inputs" in measure ? measure.inputs.length : 0), collectWork());
  }
  if (model.objective) {
    yield* expressions.prepare(model.objective.expression);
    const { value, fault } = expressions.value(model.objective.expression);
    enforce(fault);
    costs.push(value);
    weights.push(model.objective.direction === "maximize" ? -1 : 1);
  }
  return { wiring, rules: [...rules], cost: wiring.add(costs, weights) };
}
