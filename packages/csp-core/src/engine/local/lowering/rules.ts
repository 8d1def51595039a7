import type { Work } from "@puzzled/runtime";
import { concatenate } from "../../model/scope.js";
import type { AllDifferentRule, LinearRule, Model, NotEqualRule, Rule, TableRule } from "../../model/types.js";
import { neighbourLists } from "../adjacency.js";
import { AllDifferent } from "../invariants/all-different.js";
import { BinPacking } from "../invariants/bin-packing.js";
import { Callback } from "../invariants/callback.js";
import { Circuit } from "../invariants/circuit.js";
import { Cumulative } from "../invariants/cumulative.js";
import { Cycles } from "../invariants/cycles.js";
import { GlobalCardinality } from "../invariants/global-cardinality.js";
import type { Invariant } from "../invariants/invariant.js";
import { Inverse } from "../invariants/inverse.js";
import { NotEqual } from "../invariants/not-equal.js";
import { Regular } from "../invariants/regular.js";
import { SetupTimes } from "../invariants/setup-times.js";
import { type Band, Sum } from "../invariants/sum.js";
import { indexRows, type RowIndex, Table } from "../invariants/table.js";
import type { ExpressionLowering } from "./expressions.js";
import { constantForm, type LinearForm, type NetworkBuilder } from "./network-builder.js";

/** Something that is never negative, and is zero when a constraint holds. */
export type ViolationTerm = Invariant | LinearForm;

/** Chooses the invariants for each kind of constraint. */
export class RuleLowering {
  private readonly rowIndexes = new Map<Int32Array, RowIndex>();

  constructor(
    private readonly model: Model,
    private readonly builder: NetworkBuilder,
    private readonly expressions: ExpressionLowering,
  ) {}

  /** The violation terms, which are all zero exactly when the constraint holds. */
  *lower(rule: Rule): Work<ViolationTerm[]> {
    const { state } = this.builder;
    switch (rule.kind) {
      case "allDifferent":
        return rule.variables.length < 2 ? [] : [yield* this.allDifferent(rule)];
      case "linear":
        return [this.linear(rule)];
      case "notEqual":
        return yield* this.notEqual(rule);
      case "table":
        return [yield* this.table(rule)];
      case "count":
        return [new GlobalCardinality(state, this.slots(rule.variables), [rule])];
      case "cardinality": {
        const quotas = Array.from(rule.values, (value, i) => ({ values: [value], min: rule.min[i], max: rule.max[i] }));
        return [new GlobalCardinality(state, this.slots(rule.variables), quotas)];
      }
      case "circuit":
        return rule.variables.length === 0 ? [] : [new Circuit(state, this.slots(rule.variables), rule.first)];
      case "subcircuit":
      case "routes":
        return rule.variables.length === 0 ? [] : [new Cycles(state, this.slots(rule.variables), rule)];
      case "binPacking": {
        const inputs = this.slots(concatenate([rule.variables, rule.capacities]));
        return inputs.length === 0 ? [] : [new BinPacking(state, inputs, rule.first, rule.sizes)];
      }
      case "regular":
        if (rule.variables.length === 0) return [constantForm(Number(!rule.accepting.includes(rule.start)))];
        return [new Regular(state, this.slots(rule.variables), rule)];
      case "inverse":
        return [
          new Inverse(state, this.slots(concatenate([rule.variables, rule.inverse])), rule.first, rule.inverseFirst),
        ];
      case "cumulative": {
        const inputs = concatenate([rule.starts, rule.durations, rule.demands, Int32Array.of(rule.capacity)]);
        return rule.starts.length === 0 ? [] : [new Cumulative(state, this.slots(inputs))];
      }
      case "disjunctive": {
        if (rule.setups && rule.starts.length > 0)
          return [new SetupTimes(state, this.slots(concatenate([rule.starts, rule.durations])), rule.setups)];
        const ones = new Int32Array(rule.starts.length + 1).fill(this.builder.slotOf(constantForm(1)));
        const inputs = concatenate([this.slots(rule.starts), this.slots(rule.durations), ones]);
        return rule.starts.length === 0 ? [] : [new Cumulative(state, inputs)];
      }
      case "expression":
        yield* this.expressions.prepare(rule.expression);
        return this.expressions.requirements(rule.expression, true);
      case "function":
        return [new Callback(state, this.slots(rule.variables), rule.violation)];
    }
  }

  private hasDerived(variables: Int32Array): boolean {
    return this.model.definitions.length > 0 && variables.some((variable) => this.expressions.isDerived(variable));
  }

  private slots(variables: Int32Array): Int32Array {
    if (!this.hasDerived(variables)) return variables;
    return variables.map((variable) => this.builder.slotOf(this.expressions.variable(variable)));
  }

  /** Derived variables such as `q[i] + i`, or `i − q[i]` throughout, become offsets on the variables they come from. */
  private *allDifferent({ variables, offsets }: AllDifferentRule): Work<Invariant> {
    const { builder } = this;
    if (!this.hasDerived(variables)) return new AllDifferent(builder.state, variables, offsets);
    const sign = this.expressions.variable(variables[0]).coefficients[0] === -1 ? -1 : 1;
    const inputs = new Int32Array(variables.length);
    const shifts = new Float64Array(variables.length);
    const fold = (from: number, to: number): void => {
      for (let position = from; position < to; position++) {
        const form = this.expressions.variable(variables[position]);
        const isView = form.slots.length === 1 && form.coefficients[0] === sign;
        inputs[position] = isView ? form.slots[0] : builder.slotOf(sign === 1 ? form : builder.add([form], [-1]));
        shifts[position] = sign * ((isView ? form.constant : 0) + (offsets?.[position] ?? 0));
      }
    };
    yield* this.builder.state.meter.inRanges(variables.length, fold, 32);
    return new AllDifferent(builder.state, inputs, shifts.some((shift) => shift !== 0) ? shifts : undefined);
  }

  private linear({ variables, coefficients, relation, constant }: LinearRule): ViolationTerm {
    const band: Band = {
      readout: relation === "ne" ? "inside" : "distance",
      low: relation === "le" ? -Infinity : constant,
      high: relation === "ge" ? Infinity : constant,
    };
    if (!this.hasDerived(variables)) return new Sum(this.builder.state, variables, coefficients, 0, band);
    const forms = Array.from(variables, (variable) => this.expressions.variable(variable));
    return this.builder.read(this.builder.add(forms, Array.from(coefficients)), band);
  }

  private *notEqual({ pairs }: NotEqualRule): Work<ViolationTerm[]> {
    const positions = new Map<number, number>();
    const ends = new Int32Array(pairs.length);
    let loops = 0;
    yield* this.builder.state.meter.inRanges(pairs.length, (from, to) => {
      for (let end = from; end < to; end++) {
        ends[end] = positions.get(pairs[end]) ?? positions.size;
        if (ends[end] === positions.size) positions.set(pairs[end], ends[end]);
        if (end % 2 === 1 && pairs[end] === pairs[end - 1]) loops++;
      }
    });
    const graph = yield* neighbourLists(positions.size, ends, this.builder.state.meter);
    return [
      new NotEqual(this.builder.state, this.slots(Int32Array.from(positions.keys())), graph),
      constantForm(loops),
    ];
  }

  private *table({ variables, tuples, allowed }: TableRule): Work<ViolationTerm> {
    if (tuples.length === 0) return constantForm(Number(allowed));
    let index = this.rowIndexes.get(tuples);
    if (index?.length !== variables.length) {
      this.builder.state.reserve(16 * tuples.length);
      index = yield* indexRows(tuples, variables.length, this.builder.state.meter);
      this.rowIndexes.set(tuples, index);
    }
    return new Table(this.builder.state, this.slots(variables), tuples, index, allowed);
  }
}
