import { getEventListeners } from "node:events";
import { describe, expect, test } from "vitest";
import {
  check,
  coloring,
  countSolutions,
  explainConflict,
  listSolutions,
  type ModelSpec,
  magicSquare,
  queens,
  solve,
  solveFlatZinc,
  solveStream,
  sudoku,
} from "./index.js";
import { filledSudoku, KNAPSACK, mycielski } from "./test-support/examples.js";

const unique = (numbers: Iterable<number>) => new Set(numbers).size;
const total = (numbers: number[]) => numbers.reduce((a, b) => a + b);

describe.each(["auto", "min-conflicts", "annealing", "tabu"] as const)("%s solves", (algorithm) => {
  const options = { algorithm, threads: 1 };

  test("100 queens, one of them placed", async () => {
    const { values } = await solve(queens(100, [{ row: 3, column: 50 }]), options);
    expect([0, 1, -1].map((slope) => unique(values.map((column, row) => column + slope * row)))).toEqual([
      100, 100, 100,
    ]);
    expect([values[3], Math.min(...values), Math.max(...values)]).toEqual([50, 0, 99]);
  });

  test("myciel5 in 6 colours", async () => {
    const graph = mycielski(6);
    const { values } = await solve(coloring(graph, 6), options);
    const ends = Array.from(graph.edges, (vertex) => values[vertex]);
    expect([values.length, ends.length / 2, unique(values)]).toEqual([47, 236, 6]);
    expect(ends.some((color, i) => color === ends[i ^ 1])).toBe(false);
  });

  test("a 5×5 magic square, one cell given", async () => {
    const { values, variables } = await solve(magicSquare(5, [{ row: 0, column: 1, value: 25 }]), options);
    const rows = variables.cell as number[][];
    const lines = [
      ...rows,
      ...rows.map((_, c) => rows.map((row) => row[c])),
      rows.map((row, i) => row[i]),
      rows.map((row, i) => row[4 - i]),
    ];
    expect(lines.map(total)).toEqual(Array(12).fill(65));
    expect([unique(values), rows[0][1]]).toEqual([25, 25]);
  });
});

test("counts match the published ones (OEIS A000170, A006052 times 8, A107739)", async () => {
  const count = async (spec: ModelSpec) => (await countSolutions(spec)).count;
  expect(await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map((size) => count(queens(size))))).toEqual([
    1, 0, 0, 2, 10, 4, 40, 92,
  ]);
  expect(await Promise.all([1, 2, 3].map((size) => count(magicSquare(size))))).toEqual([1, 0, 8]);
  expect(await count(sudoku({ cells: Array(16).fill(0) }))).toBe(288);
});

test("a sudoku's boxes lie the way that its box width says", () => {
  const tall = filledSudoku(2, 3);
  const empty = tall.map(() => 0);
  expect(check(sudoku({ cells: empty, boxWidth: 2 }), tall).feasible).toBe(true);
  expect(check(sudoku({ cells: empty }), tall).feasible).toBe(false);
});

test("the fewest colours are found and proved", async () => {
  expect(await solve(coloring(mycielski(4)))).toMatchObject({ status: "optimal", verdict: { objective: 4 } });
  expect(await solve(coloring({ vertexCount: 3, edges: [1, 1] }))).toMatchObject({
    status: "optimal",
    verdict: { objective: 1 },
  });
});

test("a clique that is too large is a proof at once", async () => {
  const edges = Array.from({ length: 900 }, (_, i) => [i % 30, Math.floor(i / 30)]).flat();
  expect((await solve(coloring({ vertexCount: 30, edges }, 29), { steps: 10_000 })).status).toBe("impossible");
});

test("givens that clash are a proof at once, on a board of any size", async () => {
  const placed = [
    { row: 7, column: 9 },
    { row: 8, column: 8 },
  ];
  expect(await solve(queens(100_000, placed))).toMatchObject({ status: "impossible", steps: 0 });
});

test("a signal that serves many searches gains one listener in all", async () => {
  const { signal } = new AbortController();
  await Promise.all([
    solve(queens(4), { signal }),
    countSolutions(queens(4), { signal }),
    explainConflict(queens(3), { signal }),
  ]);
  for await (const _ of listSolutions(queens(4), { signal })) break;
  expect(getEventListeners(signal, "abort")).toHaveLength(1);
});

test("a signal ends a search that is under way", async () => {
  const controller = new AbortController();
  let last: unknown;
  for await (last of solveStream(coloring(mycielski(7), 6), { signal: controller.signal, timeLimitSeconds: Infinity }))
    controller.abort();
  expect(last).toMatchObject({ type: "result", result: { status: "not-found", ending: "stopped" } });
});

test("values come by name, without the model's anonymous variables", async () => {
  const constraints = [...(KNAPSACK.constraints ?? []), { allDifferent: { variables: ["2 * load", 99] } }];
  const result = await solve({ ...KNAPSACK, constraints });
  expect(result).toMatchObject({
    status: "optimal",
    variables: { take: [0, 1, 0, 1], load: 7 },
    verdict: { objective: 90 },
  });
  expect(result.values).toEqual(Int32Array.of(0, 1, 0, 1, 7));
});

test("a start that is a solution survives a search that is stopped at once", async () => {
  const result = await solve({ ...KNAPSACK, start: { values: [1, 0, 0, 1, 0] } }, { signal: AbortSignal.abort() });
  expect(result).toMatchObject({ status: "found", ending: "stopped", variables: { take: [1, 0, 0, 1], load: 8 } });
});

test("a stop while the model is being read is an answer", async () => {
  const result = await solve(queens(1_000_000), { signal: AbortSignal.abort() });
  expect(result).toMatchObject({ status: "not-found", ending: "stopped", variables: {} });
});

test("a function is a constraint, and its faults reach the caller", async () => {
  const variables = [{ name: "x", shape: [2], min: 2, max: 50 }];
  const withRule = (holds: (values: Int32Array) => boolean) => ({
    variables,
    constraints: [{ function: { variables: "x", holds } }],
  });
  expect(
    (
      await solve(
        withRule(([a, b]) => a < b && a * b === 91),
        { threads: 4 },
      )
    ).variables,
  ).toEqual({ x: [7, 13] });
  await expect(solve(withRule(() => undefined as never))).rejects.toThrow(/expected true or false/);
});

test("solutions are listed once for each value of distinctOn, up to a limit", async () => {
  const firstColumns = [];
  for await (const event of listSolutions({ ...queens(6), distinctOn: "queen[0]" }))
    if (event.type === "solution") firstColumns.push(event.values[0]);
  expect(firstColumns.sort()).toEqual([1, 2, 3, 4]);
  expect(await countSolutions({ ...queens(8), distinctOn: "queen[0]" })).toMatchObject({ count: 8, exact: true });
  expect(await countSolutions(queens(8), { maxSolutions: 2 })).toMatchObject({
    count: 2,
    exact: false,
    ending: "solution-limit",
  });
});

test("a conflict is named", async () => {
  const cells = Array(16).fill(0).with(4, 2).with(7, 2);
  expect(await explainConflict(sudoku({ cells }))).toMatchObject({
    status: "impossible",
    constraints: ["row (r=1)"],
    minimal: true,
  });
});

test.each(["auto", "min-conflicts", "annealing", "tabu", "complete"] as const)(
  "%s copes with domains of 2^32 - 1 values",
  async (algorithm) => {
    const variables = [{ name: "x", shape: [3], min: -(2 ** 31 - 1), max: 2 ** 31 - 1 }];
    const constraints = [{ allDifferent: { variables: "x" } }, { expression: "sum(x) == 3000000001" }];
    expect((await solve({ variables, constraints }, { algorithm, steps: 100_000 })).status).toBe("found");
  },
);

test.each([{ algorithm: "guess" }, { seed: -1 }, { threads: 0 }, { steps: 1.5 }, { timeLimitSeconds: NaN }])(
  "the option %j is refused",
  async (options) => {
    await expect(solve(queens(4), options as never)).rejects.toMatchObject({ reason: "BAD_OPTION" });
  },
);

test("FlatZinc is solved, and heeds a signal", async () => {
  const output = async (signal?: AbortSignal) => {
    let text = "";
    for await (const event of solveFlatZinc("var 1..3: x :: output_var;\nsolve maximize x;", { signal }))
      if (event.type === "output") text += event.text;
    return text;
  };
  expect(await output()).toBe("x = 3;\n----------\n==========\n");
  expect(await output(AbortSignal.abort())).not.toContain("==========\n");
});

test("an abort reaches a model that is still being read", async () => {
  const abortSoon = () => AbortSignal.timeout(1);
  // Both end in a mistake, which a reader that missed the abort would come to.
  const rule = { forEach: ["i in 0..999", "j in 0..499"], expression: "x[i] * x[j] >= 0" };
  const spec = { variables: [{ name: "x", shape: [1000], min: 0, max: 9 }], constraints: [rule], minimize: "y" };
  expect((await solve(spec, { signal: abortSoon() })).ending).toBe("stopped");
  const file = `var 0..9: x;\n${"constraint int_le(x,9);\n".repeat(1_000_000)}`;
  const events = [];
  for await (const event of solveFlatZinc(file, { signal: abortSoon() })) events.push(event);
  expect(events.at(-1).result.ending).toBe("stopped");
});
