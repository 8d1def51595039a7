import { InputError, Random } from "@puzzled/runtime";
import { ModelAssembler } from "../../model/assemble.js";
import { automatonOf } from "../../model/constraints/regular.js";
import { type Domain, domainSize } from "../../model/domain.js";
import { binary, constant, sum, variable } from "../../model/expressions.js";
import { type Expression, MAX_VALUE, type Model } from "../../model/types.js";

/** Draws the parts of a model that has at most a few thousand assignments, but room for propagators to reason. */
class Sketch extends ModelAssembler {
  constructor(readonly random: Random) {
    super();
  }

  between(min: number, max: number): number {
    return min + this.random.below(max - min + 1);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.random.below(items.length)];
  }

  numbers(length: number, min: number, max: number): Int32Array {
    return Int32Array.from({ length }, () => this.between(min, max));
  }

  variables(length: number, domain: (position: number) => Domain): Int32Array {
    return Int32Array.from({ length }, (_, position) => this.addVariables(1, domain(position)));
  }

  range(min: number, max: number, maxSize: number): Domain {
    const from = this.between(min, max);
    return { min: from, max: from + this.between(0, maxSize - 1) };
  }

  /** A few values that lie close together, too far apart to direct-encode, or at the very ends of the range. */
  scattered(size: number): Domain {
    const pool = this.pick([
      () => this.between(-4, 6),
      () => this.between(-3, 3) * 3000 + this.between(0, 1),
      () => this.pick([-MAX_VALUE, 1 - MAX_VALUE, -46341, -1, 0, 1, 2, 46341, 2 ** 22, MAX_VALUE - 1, MAX_VALUE]),
    ]);
    return { values: Array.from({ length: size }, pool) };
  }

  number(variables: Int32Array, depth: number): Expression {
    const part = (): Expression => this.number(variables, depth - 1);
    if (depth === 0)
      return this.random.below(6) === 0 ? constant(this.between(-3, 4)) : variable(this.pick([...variables]));
    return this.pick<() => Expression>([
      () => binary(this.pick(["mul", "mul", "div", "mod", "pow"] as const), part(), part()),
      () => binary(this.pick(["mul", "div", "mod", "pow"] as const), part(), constant(this.between(-2, 4))),
      () =>
        sum(
          [part(), part(), part()],
          [this.pick([1, 3, 2 ** 20, 2 ** 21]), -1, this.between(-2, 2)],
          this.between(-3, 3),
        ),
      () => ({ op: "abs", operand: part() }),
      () => ({ op: this.pick(["min", "max"] as const), operands: [part(), part(), part()] }),
      () => ({ op: "element", index: part(), first: this.between(-1, 1), operands: [part(), part(), part(), part()] }),
      () => ({ op: "lookup", index: part(), first: -2, values: this.numbers(8, -2, this.pick([3, 500])) }),
      () => ({ op: "if", test: this.comparison(variables, depth - 1), ifTrue: part(), ifFalse: part() }),
    ])();
  }

  comparison(variables: Int32Array, depth: number): Expression {
    return binary(
      this.pick(["eq", "ne", "le", "lt"] as const),
      this.number(variables, depth),
      this.number(variables, 0),
    );
  }

  arithmetic(variables: Int32Array): void {
    this.derive(this.number(variables, 1));
    const expression = this.comparison(variables, this.between(1, 2));
    this.add({ kind: "expression", expression }, { weight: this.between(0, 1) });
    if (this.random.below(2) === 0) this.optimize("maximize", this.number(variables, 1));
  }

  table(variables: Int32Array, rows: number): void {
    const { min, max, sets, setIndex } = this.build();
    const valueFor = (id: number): number =>
      setIndex[id] < 0 ? this.between(min[id], max[id]) : this.pick([...sets[setIndex[id]]]);
    const tuples = Int32Array.from({ length: rows * variables.length }, (_, i) =>
      valueFor(variables[i % variables.length]),
    );
    this.add({ kind: "table", variables, tuples, allowed: true });
  }
}

const FAMILIES = {
  allDifferent(s: Sketch) {
    const variables = s.variables(s.between(4, 6), () => s.pick([s.range(0, 3, 4), { values: s.numbers(4, 0, 6) }]));
    s.add({ kind: "allDifferent", variables, offsets: s.pick([undefined, s.numbers(variables.length, -1, 1)]) });
  },
  wideAllDifferent(s: Sketch) {
    const variables = s.variables(5, () => ({ values: [...s.numbers(3, 0, 4), s.pick([3, 9000])] }));
    s.add({ kind: "allDifferent", variables, offsets: undefined });
  },
  circuit(s: Sketch) {
    const count = s.between(5, 6);
    s.add({ kind: "circuit", variables: s.variables(count, () => ({ values: s.numbers(5, 1, count) })), first: 1 });
  },
  subcircuit(s: Sketch) {
    const count = s.between(5, 6);
    const variables = s.variables(count, (node) => ({
      values: [...s.numbers(4, 1, count), s.pick([node + 1, node + 1, 9000])],
    }));
    s.add({ kind: "subcircuit", variables, first: 1 });
  },
  routes(s: Sketch) {
    const count = s.between(5, 6);
    const variables = s.variables(count, (node) => ({ values: [...s.numbers(4, 1, count), s.pick([node + 1, 1])] }));
    s.add({ kind: "routes", variables, first: 1, depots: s.between(1, 3), optional: s.pick([false, true]) });
  },
  optionalTasks(s: Sketch) {
    const starts = s.variables(4, () => ({ min: s.between(0, 2), max: s.between(3, 6) }));
    const [choice, length] = s.variables(2, () => s.range(0, 1, 3));
    const durations = starts.map(() => {
      const present = binary(s.pick(["eq", "ne", "le"] as const), variable(choice), constant(s.between(0, 2)));
      return s.derive(
        s.pick([
          constant(s.between(1, 2)),
          sum([present], [s.between(1, 3)]),
          binary("mul", variable(length), present),
        ]),
      );
    });
    const setups = { families: s.numbers(4, 0, 2), familyCount: 3, times: s.numbers(9, 0, 2) };
    s.add({ kind: "disjunctive", starts, durations, setups: s.pick([setups, undefined]) });
  },
  binPacking(s: Sketch) {
    const variables = s.variables(6, () => ({ min: s.between(0, 1), max: 3 }));
    const capacities = s.variables(4, () => s.range(s.pick([0, 7, 7]), 9, s.pick([1, 1, 3])));
    s.add(
      { kind: "binPacking", variables, first: 0, sizes: s.numbers(6, 0, 7), capacities },
      { weight: s.pick([0, 0, 0, 1]) },
    );
  },
  regular(s: Sketch) {
    const rows = Array.from({ length: 12 }, (_, i) =>
      s.pick([[], ...[0, 1, 2, 3].map((next) => [i % 4, i % 3, next])]),
    );
    const automaton = automatonOf(rows.flat(), 0, [...s.numbers(3, 0, 3)]);
    s.add(
      { kind: "regular", variables: s.variables(6, () => ({ min: 0, max: s.between(1, 3) })), ...automaton },
      { weight: s.pick([0, 0, 1]) },
    );
  },
  cumulative(s: Sketch) {
    const sometimes = (min: number, max: number) => (): Domain => s.range(min, max, s.pick([1, 1, 1, 3]));
    const starts = s.variables(4, () => s.range(0, 3, 6));
    const [capacity] = s.variables(1, sometimes(3, 5));
    const durations = s.variables(4, () => s.pick([sometimes(0, 4), sometimes(1, 7)])());
    s.add({ kind: "cumulative", starts, durations, demands: s.variables(4, sometimes(s.between(0, 1), 3)), capacity });
  },
  disjunctive(s: Sketch) {
    const starts = s.variables(4, () => ({ min: s.between(0, 2), max: s.between(4, 8) }));
    s.add({
      kind: "disjunctive",
      starts,
      durations: s.variables(4, () => s.range(s.between(0, 1), 3, s.pick([1, 1, 2]))),
    });
  },
  table(s: Sketch) {
    s.table(
      s.variables(s.between(2, 4), () => s.pick([{ min: 0, max: 4 }, s.scattered(5)])),
      s.between(5, 90),
    );
  },
  linear(s: Sketch) {
    const variables = s.variables(5, () => s.range(-3, 2, 6));
    for (let i = 0; i < 2; i++) {
      const relation = s.pick(["eq", "ne", "le", "ge"] as const);
      const coefficients = Float64Array.from(variables, () => s.pick([0, 0, 1, -1, s.between(-5, 5)]));
      s.add(
        { kind: "linear", variables, coefficients, relation, constant: s.between(-4, 4) },
        { weight: s.between(0, 1) },
      );
    }
  },
  equality(s: Sketch) {
    const [x, y] = s.variables(2, () => ({ values: s.numbers(s.pick([6, 25]), 0, s.pick([8, 40, 600])) }));
    s.add(
      { kind: "expression", expression: binary("eq", variable(x), sum([variable(y)], [1], s.between(0, 2))) },
      { weight: s.between(0, 1) },
    );
  },
  grid(s: Sketch) {
    const [row, column, ...cells] = s.variables(5, () => s.range(0, 1, 4));
    const index = sum([variable(row), variable(column)], [s.between(2, 5), 1]);
    const operands = Array.from({ length: 14 }, () => s.pick([variable(s.pick(cells)), constant(s.between(0, 5))]));
    const result = s.derive(
      s.pick<Expression>([
        { op: "element", index, first: 1, operands },
        { op: "lookup", index, first: 0, values: s.numbers(20, 0, s.pick([4, 90])) },
      ]),
    );
    if (s.random.below(3) === 0) s.add({ kind: "notEqual", pairs: Int32Array.of(result, cells[0]) });
    else s.optimize("minimize", sum([variable(result), variable(cells[0])]));
  },
  /** Lists that must hold given values at places to be found. */
  placement(s: Sketch) {
    const cells = s.variables(3, () => s.pick([s.range(0, 1, 4), s.scattered(3)]));
    const places = s.variables(2, () => s.range(-1, 1, 6));
    const operands = Array.from({ length: 5 }, () => s.number(cells, s.pick([0, 0, 0, 1])));
    for (const place of places) {
      const entry: Expression = {
        op: "element",
        index: variable(s.pick([place, place, cells[0]])),
        first: 0,
        operands,
      };
      const expression = binary("eq", sum([entry], [s.pick([1, 1, -1, 2])]), constant(s.between(0, 2)));
      s.add({ kind: "expression", expression }, { weight: s.pick([0, 0, 0, 1]) });
    }
  },
  /** Many loose rules, so that the search fails often and at depth. */
  tangle(s: Sketch) {
    const variables = s.variables(6, () => ({ min: 0, max: s.between(2, 3) }));
    for (let left = s.between(15, 40); left > 0; left--) {
      const operands = [0, 0, s.between(0, 1)].map((depth) => s.comparison(variables, depth));
      s.add({ kind: "expression", expression: { op: "or", operands } });
    }
    s.optimize("minimize", sum([...variables].map(variable), [...s.numbers(6, -9, 9)]));
  },
  coloring(s: Sketch) {
    const domain = { min: s.between(-1, 0), max: s.between(2, 3) };
    const variables = s.variables(5, () => domain);
    for (let left = s.between(4, 16); left > 0; left--) {
      const pairs = s.random.shuffle(variables.slice()).slice(0, 2);
      s.add({ kind: "notEqual", pairs }, { weight: s.pick([0, 0, 2]) });
    }
    const highest: Expression = { op: "max", operands: [...variables.subarray(s.pick([0, 0, 3]))].map(variable) };
    s.optimize(s.pick(["minimize", "minimize", "maximize"] as const), sum([highest], [s.pick([3, 1, -1])], 1));
  },
  parity(s: Sketch) {
    const bits = [...s.variables(7, () => s.range(-1, 1, 2))].map(variable);
    for (let i = 0; i < 3; i++) {
      const signs = bits.map(() => s.between(-1, 1));
      const remainder = binary("mod", sum(bits, signs, s.between(0, 8)), constant(2));
      s.add({ kind: "expression", expression: binary("eq", remainder, constant(s.between(0, 1))) }, { weight: i });
    }
  },
  arithmetic: (s: Sketch) => s.arithmetic(s.variables(3, () => s.range(-6, 3, 10))),
  wideArithmetic: (s: Sketch) => s.arithmetic(s.variables(3, () => s.scattered(6))),
};

export type Family = keyof typeof FAMILIES;
export const FAMILY_NAMES = Object.keys(FAMILIES) as Family[];

export function roomyModel(family: Family, seed: number): Model {
  const random = new Random(seed);
  for (;;) {
    try {
      const sketch = new Sketch(random);
      FAMILIES[family](sketch);
      const model = sketch.build();
      if (assignmentCount(model) <= 4000) return model;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
}

function assignmentCount(model: Model): number {
  const derived = new Set(model.definitions.map((definition) => definition.variable));
  return model.min.reduce((count, _, id) => (derived.has(id) ? count : count * domainSize(model, id)), 1);
}
