import { concatenate } from "../../model/scope.js";
import type { AllDifferentRule, LinearRule, Model, NotEqualRule, Rule, TableRule } from "../../model/types.js";
import { neighbourLists } from "../adjacency.js";
import { AllDifferent } from "../gauges/all-different.js";
import { Callback } from "../gauges/callback.js";
import { Circuit } from "../gauges/circuit.js";
import { Cumulative } from "../gauges/cumulative.js";
import type { Gauge } from "../gauges/gauge.js";
import { Inverse } from "../gauges/inverse.js";
import { NotEqual } from "../gauges/not-equal.js";
import { type Band, Sum } from "../gauges/sum.js";
import { indexRows, type RowIndex, Table } from "../gauges/table.js";
import { Tally } from "../gauges/tally.js";
import { inStrides, type Task } from "../task.js";
import type { ExpressionLowering } from "./expressions.js";
import { constantForm, type Form, type Wiring } from "./wiring.js";

/** Something that is never negative, and is zero when a rule holds. */
export type Measure = Gauge | Form;

/** Chooses the gauges for each kind of rule. */
export class RuleLowering {
  private readonly rowIndexes = new Map<Int32Array, RowIndex>();

  constructor(
    private readonly model: Model,
    private readonly wiring: Wiring,
    private readonly expressions: ExpressionLowering,
  ) {}

  /** The measures that are all zero exactly when the rule holds. */
  *lower(rule: Rule): Task<Measure[]> {
    const { board } = this.wiring;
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
        return [new Tally(board, this.slots(rule.variables), [rule])];
      case "cardinality": {
        const quotas = Array.from(rule.values, (value, i) => ({ values: [value], min: rule.min[i], max: rule.max[i] }));
        return [new Tally(board, this.slots(rule.variables), quotas)];
      }
      case "circuit":
        return rule.variables.length === 0 ? [] : [new Circuit(board, this.slots(rule.variables), rule.first)];
      case "inverse":
        return [
          new Inverse(board, this.slots(concatenate([rule.variables, rule.inverse])), rule.first, rule.inverseFirst),
        ];
      case "cumulative": {
        const inputs = concatenate([rule.starts, rule.durations, rule.demands, Int32Array.of(rule.capacity)]);
        return rule.starts.length === 0 ? [] : [new Cumulative(board, this.slots(inputs))];
      }
      case "disjunctive": {
        const ones = new Int32Array(rule.starts.length + 1).fill(this.wiring.slotOf(constantForm(1)));
        const inputs = concatenate([this.slots(rule.starts), this.slots(rule.durations), ones]);
        return rule.starts.length === 0 ? [] : [new Cumulative(board, inputs)];
      }
      case "expression":
        yield* this.expressions.prepare(rule.expression);
        return this.expressions.requirements(rule.expression, true);
      case "function":
        return [new Callback(board, this.slots(rule.variables), rule.violation)];
    }
  }

  private hasDerived(variables: Int32Array): boolean {
    return this.model.definitions.length > 0 && variables.some((variable) => this.expressions.isDerived(variable));
  }

  private slots(variables: Int32Array): Int32Array {
    if (!this.hasDerived(variables)) return variables;
    return variables.map((variable) => this.wiring.slotOf(this.expressions.variable(variable)));
  }

  /** Derived variables such as `q[i] + i`, or `i − q[i]` throughout, become offsets on the variables they come from. */
  private *allDifferent({ variables, offsets }: AllDifferentRule): Task<Gauge> {
    const { wiring } = this;
    if (!this.hasDerived(variables)) return new AllDifferent(wiring.board, variables, offsets);
    const sign = this.expressions.variable(variables[0]).coefficients[0] === -1 ? -1 : 1;
    const inputs = new Int32Array(variables.length);
    const shifts = new Float64Array(variables.length);
    const fold = (from: number, to: number): void => {
      for (let position = from; position < to; position++) {
        const form = this.expressions.variable(variables[position]);
        const isView = form.slots.length === 1 && form.coefficients[0] === sign;
        inputs[position] = isView ? form.slots[0] : wiring.slotOf(sign === 1 ? form : wiring.add([form], [-1]));
        shifts[position] = sign * ((isView ? form.constant : 0) + (offsets?.[position] ?? 0));
      }
    };
    yield* inStrides(variables.length, fold, 1024);
    return new AllDifferent(wiring.board, inputs, shifts.some((shift) => shift !== 0) ? shifts : undefined);
  }

  private linear({ variables, coefficients, relation, constant }: LinearRule): Measure {
    const band: Band = {
      readout: relation === "ne" ? "inside" : "distance",
      low: relation === "le" ? -Infinity : constant,
      high: relation === "ge" ? Infinity : constant,
    };
    if (!this.hasDerived(variables)) return new Sum(this.wiring.board, variables, coefficients, 0, band);
    const forms = Array.from(variables, (variable) => this.expressions.variable(variable));
    return this.wiring.read(this.wiring.add(forms, Array.from(coefficients)), band);
  }

  private *notEqual({ pairs }: NotEqualRule): Task<Measure[]> {
    const positions = new Map<number, number>();
    const ends = new Int32Array(pairs.length);
    let loops = 0;
    yield* inStrides(pairs.length, (from, to) => {
      for (let end = from; end < to; end++) {
        ends[end] = positions.get(pairs[end]) ?? positions.size;
        if (ends[end] === positions.size) positions.set(pairs[end], ends[end]);
        if (end % 2 === 1 && pairs[end] === pairs[end - 1]) loops++;
      }
    });
    const graph = yield* neighbourLists(positions.size, ends);
    return [new NotEqual(this.wiring.board, this.slots(Int32Array.from(positions.keys())), graph), constantForm(loops)];
  }

  private *table({ variables, tuples, allowed }: TableRule): Task<Measure> {
    if (tuples.length === 0) return constantForm(Number(allowed));
    let index = this.rowIndexes.get(tuples);
    if (index?.length !== variables.length) {
      this.wiring.board.reserve(16 * tuples.length);
      index = yield* indexRows(tuples, variables.length);
      this.rowIndexes.set(tuples, index);
    }
    return new Table(this.wiring.board, this.slots(variables), tuples, index, allowed);
  }
}
