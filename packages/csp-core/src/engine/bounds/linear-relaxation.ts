import type { Work, WorkMeter } from "@puzzled/runtime";
import { boundsOf } from "../model/bounds.js";
import { domainSize, rangesOf, valueAt } from "../model/domain.js";
import { linearFormOf } from "../model/linear-form.js";
import type { Constraint, Expression, Model } from "../model/types.js";
import { Dependencies, MAX_TABULATED } from "./dependencies.js";
import { type LinearProgram, OBJECTIVE_ROW, ProgramBuilder } from "./linear-program.js";

/** Past this many entries, further constraints are left out, which only weakens the relaxation. */
const MAX_ENTRIES = 1_000_000;
/** With no objective, an all-different adds little to what propagation sees, and is left out past this many entries. */
const MAX_DISTINCT_ENTRIES = 5000;
/** The row comes from a definition or a domain, which always applies. */
const NO_CONSTRAINT = -1;
/** In `LinearProgram.sources`, a row that follows from several constraints, which are not known by name. */
export const IMPLIED = -2;

/** `coefficient × expression`. */
type Weighted = readonly [coefficient: number, expression: Expression];

/**
 * The part of a model that is linear in the indicators "variable = value": sums, counts, cardinalities, all-different and
 * clauses, and any cost that depends on one variable. Every solution of the model gives one of the program that costs no more.
 * The `implied` expressions are known to be at most 0.
 */
export function* relax(
  model: Model,
  implied: readonly Expression[],
  meter: WorkMeter,
  reserve: (bytes: number) => void,
): Work<LinearProgram | undefined> {
  const relaxer = new Relaxer(model, meter, reserve);
  const { objective } = model;
  if (objective)
    yield* relaxer.addTerms(OBJECTIVE_ROW, [[objective.direction === "minimize" ? 1 : -1, objective.expression]]);
  for (const expression of implied) yield* relaxer.addTerms(relaxer.builder.addRow(0, IMPLIED), [[1, expression]]);
  for (const [index, constraint] of model.constraints.entries()) {
    if (relaxer.builder.entryCount < MAX_ENTRIES) yield* relaxer.addConstraint(constraint, index);
    if (meter.spend(20)) yield;
  }
  for (const { variable, expression } of model.definitions) {
    if (expression.op === "sum" && relaxer.builder.entryCount < MAX_ENTRIES)
      yield* relaxer.addDomain(variable, expression);
    if (meter.spend(20)) yield;
  }
  yield* relaxer.addEnvelopes();
  return yield* relaxer.builder.build(meter);
}

class Relaxer {
  readonly builder: ProgramBuilder;
  private readonly dependencies: Dependencies;
  /** The columns that stand for expressions such as `max(a, b)`, and those not yet tied to their operands. */
  private readonly standIns = new Map<Expression, number>();
  private readonly untied: [Expression, number][] = [];

  constructor(
    private readonly model: Model,
    private readonly meter: WorkMeter,
    reserve: (bytes: number) => void,
  ) {
    this.dependencies = new Dependencies(model);
    this.builder = new ProgramBuilder(model, reserve);
  }

  *addConstraint(rule: Constraint, index: number): Work {
    if (rule.weight > 0) {
      if (rule.kind === "expression")
        yield* this.addTerms(OBJECTIVE_ROW, [[rule.weight, { op: "not", operand: rule.expression }]]);
      return;
    }
    switch (rule.kind) {
      case "linear": {
        const terms = Array.from(rule.variables, (v, i): Weighted => [rule.coefficients[i], variable(v)]);
        const min = rule.relation === "ge" || rule.relation === "eq" ? rule.constant : -Infinity;
        const max = rule.relation === "le" || rule.relation === "eq" ? rule.constant : Infinity;
        return yield* this.addRange(terms, min, max, index);
      }
      case "count":
        return yield* this.addCount(rule.variables, rangesOf(rule.values), rule.min, rule.max, index);
      case "cardinality":
        for (const [i, value] of rule.values.entries())
          yield* this.addCount(rule.variables, Int32Array.of(value, value), rule.min[i], rule.max[i], index);
        return;
      case "binPacking":
        for (const [bin, capacity] of rule.capacities.entries()) {
          const here = Int32Array.of(rule.first + bin, rule.first + bin);
          const load = Array.from(rule.variables, (v, i): Weighted => [rule.sizes[i], within(v, here)]);
          yield* this.addRange([...load, [-1, variable(capacity)]], -Infinity, 0, index);
        }
        return;
      case "allDifferent":
      case "circuit":
      case "subcircuit":
      case "routes":
      case "inverse":
        if (rule.kind !== "allDifferent" || rule.offsets === undefined) yield* this.addDistinct(rule.variables, index);
        return;
      case "expression":
        return yield* this.addCondition(rule.expression, index);
    }
  }

  /** A derived sum's declared domain, where it is narrower than the sum's own range. */
  *addDomain(derived: number, expression: Expression): Work {
    const { min, max } = boundsOf(expression, this.model);
    const [least, most] = [this.model.min[derived], this.model.max[derived]];
    if (least > min || most < max)
      yield* this.addRange(
        [[1, expression]],
        least > min ? least : -Infinity,
        most < max ? most : Infinity,
        NO_CONSTRAINT,
      );
  }

  /** Ties each stand-in to its operands, as far as is linear: a maximum is at least each, and a minimum at most each. */
  *addEnvelopes(): Work {
    for (const [part, column] of this.untied) {
      const sign = part.op === "min" || part.op === "and" ? -1 : 1;
      const operands: Weighted[] =
        part.op === "abs"
          ? [1, -1].map((side) => [side, part.operand])
          : part.op === "max" || part.op === "min" || part.op === "or" || part.op === "and"
            ? part.operands.map((operand) => [sign, operand])
            : [];
      for (const operand of operands) {
        if (this.builder.entryCount >= MAX_ENTRIES) return;
        const row = this.builder.addRow(0, NO_CONSTRAINT);
        this.builder.addLinear(row, column, -sign);
        yield* this.addTerms(row, [operand]);
      }
    }
  }

  *addTerms(row: number, terms: readonly Weighted[]): Work {
    for (const [factor, expression] of terms) {
      const form = linearFormOf(expression, factor, this.dependencies.definitions);
      this.builder.addConstant(row, form.constant);
      for (const { coefficient, part } of form.terms) {
        this.addPart(row, coefficient, part);
        if (this.meter.spend(30)) yield;
      }
    }
  }

  private *addCondition(condition: Expression, index: number): Work {
    if (condition.op === "and") {
      for (const operand of condition.operands) yield* this.addCondition(operand, index);
    } else if (condition.op === "le" || condition.op === "lt" || condition.op === "eq") {
      const difference: Weighted[] = [
        [1, condition.left],
        [-1, condition.right],
      ];
      yield* this.addRange(difference, condition.op === "eq" ? 0 : -Infinity, condition.op === "lt" ? -1 : 0, index);
    } else {
      const alternatives = condition.op === "or" ? condition.operands : [condition];
      // A clause with an alternative that the relaxation cannot see into would never bind.
      if (alternatives.every((alternative) => this.dependencies.functionOf(alternative)?.inputs.length === 1))
        yield* this.addRange(
          alternatives.map((alternative) => [1, alternative]),
          1,
          Infinity,
          index,
        );
      this.meter.steps += 20 * alternatives.length;
    }
  }

  private *addDistinct(variables: Int32Array, index: number): Work {
    const { model } = this;
    const min = variables.reduce((least, v) => Math.min(least, model.min[v]), Infinity);
    const max = variables.reduce((most, v) => Math.max(most, model.max[v]), -Infinity);
    const allowed = model.objective === undefined ? MAX_DISTINCT_ENTRIES : MAX_ENTRIES / 10;
    if ((max - min + 1) * variables.length > allowed || max - min >= MAX_TABULATED) return;
    for (let value = min; value <= max; value++)
      yield* this.addCount(variables, Int32Array.of(value, value), 0, 1, index);
  }

  private *addCount(variables: Int32Array, ranges: Int32Array, min: number, max: number, index: number): Work {
    const hits = Array.from(variables, (v): Weighted => [1, within(v, ranges)]);
    yield* this.addRange(hits, min > 0 ? min : -Infinity, max < hits.length ? max : Infinity, index);
  }

  private *addRange(terms: readonly Weighted[], min: number, max: number, index: number): Work {
    if (this.builder.entryCount >= MAX_ENTRIES) return;
    if (max < Infinity) yield* this.addTerms(this.builder.addRow(max, index), terms);
    const negated = terms.map(([coefficient, expression]): Weighted => [-coefficient, expression]);
    if (min > -Infinity) yield* this.addTerms(this.builder.addRow(-min, index), negated);
  }

  private addPart(row: number, coefficient: number, part: Expression): void {
    const { model, builder, dependencies } = this;
    const definition = part.op === "variable" ? dependencies.definitions[part.variable] : part;
    if (definition === undefined) {
      if (part.op === "variable") builder.addLinear(row, part.variable, coefficient);
      return;
    }
    const formula = dependencies.functionOf(part);
    if (formula?.inputs.length === 0) {
      builder.addConstant(row, coefficient * (formula.at(0) || 0));
      return;
    }
    const [input] = formula?.inputs ?? [];
    if (formula?.inputs.length === 1 && domainSize(model, input) <= MAX_TABULATED) {
      for (let rank = 0; rank < domainSize(model, input); rank++) {
        // Where the part is undefined, the row need not hold, since no solution is there.
        builder.addIndicator(row, input, rank, coefficient * (formula.at(valueAt(model, input, rank)) || 0));
      }
      this.meter.steps += formula.work * domainSize(model, input);
      return;
    }
    let column = this.standIns.get(definition);
    if (column === undefined) {
      column = builder.addVariable(boundsOf(part, model));
      this.standIns.set(definition, column);
      this.untied.push([definition, column]);
    }
    builder.addLinear(row, column, coefficient);
    this.meter.steps += 100;
  }
}

function variable(index: number): Expression {
  return { op: "variable", variable: index };
}

function within(index: number, ranges: Int32Array): Expression {
  return { op: "in", operand: variable(index), ranges };
}
