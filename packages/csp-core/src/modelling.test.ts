import { create, fromJson } from "@bufbuild/protobuf";
import { ProblemSchema } from "@puzzled/api/csp";
import { describe, expect, test } from "vitest";
import { finish } from "./engine/finish.js";
import { compileModel } from "./engine/spec/compile.js";
import { MemoryAccount } from "./engine/spec/memory-account.js";
import { check, countSolutions, readModel, solve } from "./library.js";
import { readerFor } from "./service/problem.js";
import { refusal } from "./test-support/refusal.js";

const ONE_THREAD = { threads: 1, steps: 100_000 };
const countOf = async (spec) => Number((await countSolutions(spec)).count);
const objectiveOf = (minimize, data) =>
  check({ data, variables: [{ name: "x", min: 0, max: 1 }], minimize }, [1]).objective;

describe("data", () => {
  const knapsack = {
    variables: [{ name: "take", shape: ["length(size)"], indices: ["i"], min: 0, max: "stock[i]" }],
    constraints: [{ linear: { variables: "take", coefficients: "size", atMost: "room" } }],
    maximize: "sum(worth[i] * take[i] for i in 0..length(size) - 1)",
  };
  const data = { title: "Monday", size: [3, 4, 5], worth: [4, 5, 7], stock: [2, 1, 1], room: 11 };

  test("sets shapes, domains and the numbers of rules", async () => {
    expect(await solve({ ...knapsack, data }, ONE_THREAD)).toMatchObject({
      status: "optimal",
      variables: { take: [2, 0, 1] },
    });
  });

  test("means the same from an object, a file and a request", async () => {
    const expected = compileModel({ ...knapsack, data });
    const [modelFile, dataFile] = [knapsack, data].map((value) => Buffer.from(JSON.stringify(value)));
    expect(compileModel(readModel(modelFile, { data }))).toEqual(expected);
    expect(compileModel(readModel(modelFile, { data: dataFile }))).toEqual(expected);
    for (const modelData of [
      { case: "data", value: data },
      { case: "dataFile", value: dataFile },
    ] as const) {
      const read = await readerFor(create(ProblemSchema, { kind: { case: "modelFile", value: modelFile }, modelData }));
      expect(finish(read(new MemoryAccount())).model).toEqual(expected);
    }
  });

  test.each([
    ["n", { n: 7 }, 7],
    ["sum(open) + open[x]", { open: [true, false, true] }, 2],
    [
      "10 * length(m) + length(m[0])",
      {
        m: [
          [1, 2, 3],
          [4, 5, 6],
        ],
      },
      23,
    ],
    ["100 * length(r) + 10 * length(r[1]) + sum(r)", { r: [[1, 2], [], [3]] }, 306],
    ["r[2][x] + sum(d for d in r[0])", { r: [[1, 2], [], [3, 40]] }, 43],
    ["r[1][0][1] + length(r[0])", { r: [[], [[1, 2], [3]]] }, 2],
  ])("gives %s", (text, given, expected) => {
    expect(objectiveOf(text, given)).toBe(expected);
  });

  test("a constant can be computed from it, or state its shape", () => {
    const constants = [
      { name: "d", shape: ["n", "n"] },
      { name: "rowSum", shape: ["n"], indices: ["i"], expression: "sum(d[i])" },
      { name: "ten", values: 10 },
    ];
    const spec = { constants, variables: [{ name: "x", min: 0, max: 1 }], minimize: "ten * rowSum[x]" };
    expect(check({ ...spec, data: { n: 2, d: [1, 2, 3, 4] } }, [1]).objective).toBe(70);
    expect(refusal(() => compileModel({ ...spec, data: { n: 2, d: [[1, 2, 3, 4]] } })).facts.field).toBe("data.d");
    expect(refusal(() => compileModel({ ...spec, data: { n: 2 } })).reason).toBe("MISSING_FIELD");
    expect(refusal(() => compileModel({ ...spec, data: { n: 1, d: [1], ten: 9 } })).message).toContain("given twice");
  });

  test("a fault in a data file names its field and line", () => {
    const error = refusal(() => readModel(JSON.stringify(knapsack), { data: '{\n"size": [3,\n4.5]\n}' }));
    expect(error.facts).toMatchObject({ field: "data.size[1]", line: 3 });
    expect(refusal(() => readModel("{}", { data: "{\n\n'size': 1}" })).message).toMatch(/^in the data, line 3: /);
    expect(refusal(() => objectiveOf("r[x][0]", { r: [[1], [2, 3]] })).reason).toBe("BAD_INDEX");
  });

  test("a computed weight of 0 makes a rule free to break, and not hard", () => {
    const constraints = [{ forEach: "i in 0..1", weight: "w[i]", expression: "x == 0" }];
    const verdict = check({ data: { w: [0, 4] }, variables: [{ name: "x", min: 0, max: 1 }], constraints }, [1]);
    expect(verdict).toMatchObject({ feasible: true, penalty: 4 });
  });
});

describe("a derived array", () => {
  const withTotals = (expression) => ({
    variables: [
      { name: "x", shape: [4], min: 0, max: 3 },
      { name: "total", shape: [4], indices: ["i"], expression },
    ],
    minimize: "total[3]",
  });

  test.each([
    ["x[i] + if(i > 0, total[i - 1], 0)", 4],
    ["x[i] + sum(total[0..i - 1])", 7],
    ["if(i == 0, 5, 1 + [total[0..i - 1]][x[i]])", 8],
  ])("may use its earlier entries: %s", (expression, expected) => {
    expect(check(withTotals(expression), [1, 0, 1, 2]).objective).toBe(expected);
  });

  test.each(["total[i]", "if(i < 3, total[i + 1], 0)", "total[x[i]]", "sum(total)"])("may not use %s", (expression) => {
    expect(refusal(() => compileModel(withTotals(expression))).message).toContain("only the entries before it");
  });

  test("may be a long chain", async () => {
    const variables = [
      { name: "x", shape: [30_000], min: 0, max: 1 },
      { name: "total", shape: [30_000], indices: ["i"], expression: "x[i] + if(i > 0, total[i - 1], 0)" },
    ];
    expect(check({ variables, minimize: "total[29999]" }, new Int32Array(30_000).fill(1)).objective).toBe(30_000);
  });
});

describe("empty lists", () => {
  const variables = [
    { name: "none", shape: [0], min: 0, max: -1 },
    { name: "x", min: 0, max: 1 },
  ];
  const RULES = [
    [{ allDifferent: { variables: [], offsets: [] } }, 2],
    [{ linear: { variables: [], coefficients: [], atMost: 0 } }, 2],
    [{ linear: { variables: ["none"], atLeast: 1 } }, 0],
    [{ notEqual: { variables: [], pairs: [] } }, 2],
    [{ table: { variables: ["x"], tuples: [] } }, 0],
    [{ table: { variables: [], tuples: [], forbidden: true } }, 2],
    [{ element: { index: "x", items: [], value: "0" } }, 0],
    [{ count: { variables: ["x"], values: [], equalTo: 0 } }, 2],
    [{ count: { variables: [], values: [1], atLeast: 1 } }, 0],
    [{ cardinality: { variables: [], values: [], atMost: [] } }, 2],
    [{ circuit: { variables: [] } }, 2],
    [{ subcircuit: { variables: [] } }, 2],
    [{ routes: { variables: [], depots: "0" } }, 2],
    [{ inverse: { variables: [], inverse: [] } }, 2],
    [{ cumulative: { starts: [], durations: [], demands: [], present: [], capacity: "0" } }, 2],
    [{ disjunctive: { starts: [], durations: [], present: [], setupTimes: [], families: [] } }, 2],
    [{ disjunctive: { starts: [], durations: [], setupTimes: ["0, 1, 2, 0"], families: [] } }, 2],
    [{ binPacking: { variables: [], sizes: [], capacities: [] } }, 2],
    [{ binPacking: { variables: ["x"], sizes: ["1"], capacities: [] } }, 0],
    [{ regular: { variables: [], transitions: [] } }, 2],
    [{ regular: { variables: ["x"], transitions: [] } }, 0],
    [{ expression: "sum(none) + count(none, 1) + length(none) == x and all(none) and not any(none)" }, 1],
    [{ expression: "not (none[x] == 0) and not (x in []) and max(3, none) == 3" }, 2],
    [{ forEach: ["i in []"], expression: "false" }, 2],
  ] as const;

  test.each(RULES)("%j, in a spec and in a message", async (rule, count) => {
    const model = { variables, constraints: [rule], start: { variables: [], values: [] } };
    expect(await countOf(model)).toBe(count);
    expect((await solve(model, { algorithm: "tabu", threads: 1, steps: 50 })).status === "found").toBe(count > 0);
    const read = await readerFor(fromJson(ProblemSchema, JSON.parse(JSON.stringify({ model }))));
    expect(finish(read(new MemoryAccount())).model).toEqual(compileModel(model));
  });

  test.each(["auto", "complete", "annealing"] as const)(
    "a model of empty arrays has one solution under %s",
    async (algorithm) => {
      const spec = {
        data: { size: [] },
        variables: [
          { name: "bin", shape: ["length(size)"], min: 0, max: 3 },
          { name: "grid", shape: [2, 0], values: [] },
        ],
        minimize: "sum(bin)",
      };
      const { verdict, variables: named } = await solve(spec, { algorithm, ...ONE_THREAD });
      expect([verdict?.objective, named]).toEqual([0, { bin: [], grid: [[], []] }]);
      expect(await countOf(spec)).toBe(1);
    },
  );
});

describe("count is undefined where an argument is", () => {
  const variables = [
    { name: "x", shape: [2], min: 0, max: 1 },
    { name: "b", min: 0, max: 0 },
  ];

  test.each(["count(x, 1 / b)", "count([x, 1 % b], 1)", "count([], 1 / b)", "count(x, x[b + 2])"])(
    "%s",
    async (maximize) => {
      expect((await solve({ variables, maximize }, ONE_THREAD)).status).toBe("impossible");
      expect(await countOf({ variables, constraints: [{ expression: `${maximize} >= 0` }] })).toBe(0);
    },
  );
});

describe("the number of solutions is the known one", () => {
  const successors = (n) => [{ name: "next", shape: [n], min: 0, max: n - 1 }];

  test.each([
    // The empty tour, and (k - 1)! tours through each set of k ≥ 2 nodes: 1 + 10 + 20 + 30 + 24.
    ["subcircuit", successors(5), { subcircuit: { variables: "next" } }, 85],
    // Each customer in turn follows a depot or an earlier customer: 2 × 3 × 4 × 5.
    ["routes", successors(6), { routes: { variables: "next", depots: 2 } }, 120],
    // The same for each subset of three customers: 1 + 3 × 2 + 3 × 6 + 24.
    ["routes with optional visits", successors(5), { routes: { variables: "next", depots: 2, optional: true } }, 49],
    // Binary words of length 10 without two ones in a row, a Fibonacci number.
    [
      "regular",
      [{ name: "x", shape: [10], min: 0, max: 1 }],
      {
        regular: {
          variables: "x",
          transitions: [
            [0, 0, 0],
            [0, 1, 1],
            [1, 0, 0],
          ],
        },
      },
      144,
    ],
    // Six items in three bins of two: 6! / 2³.
    [
      "binPacking",
      [{ name: "x", shape: [6], min: 0, max: 3 }],
      { binPacking: { variables: "x", sizes: "4 for i in 1..6", capacities: [8, 9, 11] } },
      90,
    ],
    // Both present: 1 way with task 0 first, whose set-up is 2, and 6 with task 1 first. Otherwise 3 × 16.
    [
      "optional tasks with set-ups",
      [
        { name: "start", shape: [2], min: 0, max: 3 },
        { name: "on", shape: [2], min: 0, max: 1 },
      ],
      {
        disjunctive: {
          starts: "start",
          durations: [1, 1],
          present: "on",
          setupTimes: [
            [0, 2],
            [0, 0],
          ],
        },
      },
      55,
    ],
    // Both present: 16 less the 10 pairs of starts that overlap. Otherwise 3 × 16.
    [
      "optional tasks on a resource",
      [
        { name: "start", shape: [2], min: 0, max: 3 },
        { name: "on", shape: [2], min: 0, max: 1 },
      ],
      { cumulative: { starts: "start", durations: [2, 2], demands: [2, 3], capacity: 4, present: "on" } },
      54,
    ],
  ])("for %s", async (_, variables, rule, count) => {
    expect(await countOf({ variables, constraints: [rule] })).toBe(count);
  });
});

test.each([
  [{ routes: { variables: "x", depots: 5 } }, "5 depots among 4 nodes"],
  [{ routes: { variables: "x", depots: "x[0]" } }, "known before the search"],
  [{ binPacking: { variables: "x", sizes: [1, 2], capacities: [3] } }, "2 sizes for 4 items"],
  [{ binPacking: { variables: "x", sizes: "i for i in -1..2", capacities: [3] } }, "found -1"],
  [
    {
      regular: {
        variables: "x",
        transitions: [
          [0, 1, 0],
          [0, 1, 2],
        ],
      },
    },
    "leads to both 0 and 2",
  ],
  [
    {
      regular: {
        variables: "x",
        transitions: [
          [0, 1],
          [0, 1],
          [2, 2],
        ],
      },
    },
    "expected 3",
  ],
  [{ disjunctive: { starts: "x", durations: "x", present: ["x[0] > 0"] } }, "1 conditions for 4 durations"],
  [{ disjunctive: { starts: "x", durations: "x", present: "x" } }, "a condition is needed"],
  [{ disjunctive: { starts: "x", durations: "x", setupTimes: [0, 1, 1, 0] } }, "expected 4 rows of 4"],
  [{ disjunctive: { starts: "x", durations: "x", setupTimes: [0, 1, 1, 0], families: [0, 1, 2, 0] } }, "family 2"],
])("%j is refused with its cause", (rule, cause) => {
  const spec = { variables: [{ name: "x", shape: [4], min: 0, max: 3 }], constraints: [rule] };
  expect(refusal(() => compileModel(spec)).message).toContain(cause);
});
