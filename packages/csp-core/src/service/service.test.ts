import { fromJson, type JsonValue, type MessageInitShape } from "@bufbuild/protobuf";
import {
  Algorithm,
  ConstraintSchema,
  type CspService,
  DrawingFormat,
  Ending,
  ProblemSchema,
  Status,
} from "@puzzled/api/csp";
import { type Client, createLocalClient } from "@puzzled/rpc/service";
import { collect, startService } from "@puzzled/rpc/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { finish } from "../engine/finish.js";
import { compileModel } from "../engine/spec/compile.js";
import { MemoryAccount } from "../engine/spec/memory-account.js";
import { RULE_NAMES } from "../engine/spec/rules.js";
import { KNAPSACK, mycielski, toDimacs } from "../test-support/examples.js";
import { cspService } from "./index.js";
import { readerFor } from "./problem.js";

const problemOf = (json: object) => fromJson(ProblemSchema, json as JsonValue);
const knapsack = problemOf({ model: KNAPSACK });
const queens = (size: number) => problemOf({ queens: { size } });
const tooFewColors = problemOf({ coloring: { text: toDimacs(mycielski(8)), colors: 7 } });

let server: Awaited<ReturnType<typeof startService<typeof CspService, typeof cspService.limits>>>;
let local: Client<typeof CspService>;
beforeAll(async () => {
  server = await startService(cspService, { workers: 1 });
  local = await createLocalClient(cspService, { threads: 1 });
});
afterAll(() => server.close());

describe.each(["in process", "over a socket"])("%s", (transport) => {
  const client = () => (transport === "in process" ? local : server.client);

  test("Solve reports status, cost, layout and how it ran", async () => {
    expect(await client().solve({ problem: knapsack, options: { seed: 7 } })).toMatchObject({
      result: {
        status: Status.OPTIMAL,
        values: [0, 1, 0, 1, 7],
        verdict: { feasible: true, objective: 90n, cost: -90n },
        optimization: true,
        ending: Ending.FINISHED,
        algorithm: Algorithm.AUTO,
        seed: 7,
      },
      variables: [
        { name: "take", shape: [4], offset: 0 },
        { name: "load", shape: [], offset: 4 },
      ],
    });
  });

  test("impossible and not found are results", async () => {
    expect((await client().solve({ problem: queens(3) })).result).toMatchObject({
      status: Status.IMPOSSIBLE,
      values: [],
    });
    const { result } = await client().solve({ problem: tooFewColors, options: { timeLimitSeconds: 0.3 } });
    expect(result).toMatchObject({ status: Status.NOT_FOUND, ending: Ending.TIME_LIMIT });
  });

  test("SolveStream sends a header, progress, better solutions and the result", async () => {
    const events = (await collect(client().solveStream({ problem: knapsack }))).map(({ event }) => event);
    expect(events.map((event) => event.case).join(" ")).toMatch(/^header( progress| solution)+ result$/);
    expect(events.findLast((event) => event.case === "solution")?.value).toMatchObject({ values: [0, 1, 0, 1, 7] });
  });

  test("progress carries conflicts, and values on request", async () => {
    const options = { algorithm: Algorithm.ANNEALING, steps: 20_000n };
    const responses = await collect(client().solveStream({ problem: tooFewColors, options, progressValues: true }));
    const last = responses.flatMap(({ event }) => (event.case === "progress" ? [event.value] : [])).at(-1);
    expect(last?.conflicts).toBeGreaterThan(0n);
    expect(last?.values).toHaveLength(191);
  });

  test("Check judges a colouring with any number of colours, and warns of a self-loop", async () => {
    const problem = problemOf({ coloring: { graph: { vertexCount: 3, edges: [0, 1, 2, 2] } } });
    expect(await client().check({ problem, values: [0, 8, 0] })).toMatchObject({
      verdict: { feasible: true, objective: 9n },
      warnings: [expect.stringContaining("self-loop")],
    });
    expect((await client().check({ problem, values: [1, 1, 0] })).verdict?.violations).toMatchObject([
      { name: "edges", amount: 1n },
    ]);
  });

  test("Check survives values far outside their domains", async () => {
    const problem = problemOf({ model: { variables: [{ name: "x", min: 0, max: 2 }], minimize: "x ^ 50" } });
    expect((await client().check({ problem, values: [2 ** 31 - 1] })).verdict?.feasible).toBe(false);
  });

  test("solutions are counted, listed and explained away", async () => {
    expect((await client().countSolutions({ problem: queens(8) })).tally).toMatchObject({ count: "92", exact: true });
    const listed = await collect(client().listSolutions({ problem: queens(8), maxSolutions: 2n }));
    expect(listed.map(({ event }) => event.case)).toEqual(["header", "solution", "solution", "tally"]);
    const problem = problemOf({
      queens: {
        size: 8,
        placed: [
          { row: 0, column: 2 },
          { row: 5, column: 2 },
        ],
      },
    });
    expect(await client().explainConflict({ problem })).toMatchObject({
      status: Status.IMPOSSIBLE,
      constraints: ["columns"],
      minimal: true,
    });
  });

  test("Draw gives text or SVG", async () => {
    const draw = async (format: DrawingFormat) =>
      (await collect(client().draw({ problem: knapsack, values: [0, 1, 0, 1], format })))
        .map(({ text }) => text)
        .join("");
    expect(await draw(DrawingFormat.TEXT)).toBe("take = 0 1 0 1\nload = 7\n");
    expect(await draw(DrawingFormat.UNSPECIFIED)).toMatch(/^<svg .*<\/svg>\n$/s);
  });

  test.each<[MessageInitShape<typeof ProblemSchema> | undefined, object, string, string]>([
    [undefined, {}, "MISSING_FIELD", "problem"],
    [
      problemOf({ model: { variables: [{ name: "x", values: [] }] } }),
      {},
      "EMPTY_DOMAIN",
      "problem.model.variables[0]",
    ],
    [queens(0), {}, "BAD_PUZZLE", "problem.queens"],
    [
      problemOf({ model: { variables: [{ name: "x", shape: [5_000_000], values: [1] }] } }),
      {},
      "LIMIT_EXCEEDED",
      "problem",
    ],
    [queens(2 ** 32 - 1), {}, "LIMIT_EXCEEDED", "problem.queens"],
    [
      problemOf({ magicSquare: { size: 3, given: [{ row: 3, value: 1 }] } }),
      {},
      "CELL_OFF_BOARD",
      "problem.magicSquare",
    ],
    [problemOf({ sudoku: { cells: [1, 2, 3] } }), {}, "BAD_SUDOKU", "problem.sudoku"],
    [problemOf({ sudoku: { text: "1", cells: [1] } }), {}, "BAD_PUZZLE", "problem.sudoku"],
    [problemOf({ coloring: { graph: { vertexCount: 2, edges: [0, 2] } } }), {}, "BAD_GRAPH", "problem.coloring"],
    [queens(4), { algorithm: 99 }, "BAD_OPTION", "options.algorithm"],
    [queens(4), { timeLimitSeconds: -1 }, "BAD_OPTION", "options.timeLimitSeconds"],
    [queens(4), { timeLimitSeconds: 1e9 }, "LIMIT_EXCEEDED", "options.timeLimitSeconds"],
  ])("bad request %# is refused", async (problem, options, reason, field) => {
    await expect(client().solve({ problem, options })).rejects.toMatchObject({
      code: "INVALID_ARGUMENT",
      reason,
      facts: { field },
    });
  });
});

test("a seed and a step budget give the same answer locally and remotely", async () => {
  const request = { problem: tooFewColors, options: { seed: 3, steps: 5000n } };
  const [here, there] = await Promise.all([local.solve(request), server.client.solve(request)]);
  expect({ ...there.result, seconds: 0 }).toEqual({ ...here.result, seconds: 0 });
});

test("a result past 4 MB comes in chunks, and Solve names the streaming form", async () => {
  const problem = problemOf({
    model: {
      variables: [{ name: "x", shape: [900_000], values: [2_000_000_000] }],
      start: { variables: ["x[0]"], values: [2_000_000_000] },
    },
  });
  await expect(server.client.solve({ problem })).rejects.toThrow(/SolveStream/);
  const events = (await collect(server.client.solveStream({ problem }))).map(({ event }) => event);
  const lengths = events.flatMap((event) =>
    event.case === "chunk" || event.case === "result" ? [event.value.values.length] : [],
  );
  expect(lengths).toEqual([500_000, 400_000]);
});

test("a cancelled search frees its worker", async () => {
  for await (const { event } of server.client.solveStream({
    problem: tooFewColors,
    options: { timeLimitSeconds: 3000 },
  })) {
    if (event.case === "progress") break;
  }
  expect((await server.client.solve({ problem: queens(8) })).result?.status).toBe(Status.FOUND);
});

test("a model that uses every field means the same as a message and as a spec", async () => {
  const x = ["x"];
  const rules = {
    expression: "x[0] < c[1][0]",
    allDifferent: { variables: x, offsets: [0, 5], offsetStep: -1 },
    linear: { variables: x, coefficients: [2 ** 40, -1], atLeast: 0, atMost: 2 ** 41 },
    notEqual: { variables: x, pairs: [0, 1] },
    table: { variables: x, tuples: [0, 1], forbidden: true },
    element: { index: "x[0]", items: ["c"], value: "y[0]" },
    count: { variables: x, values: [0], equalTo: 0 },
    cardinality: { variables: x, values: [1], atLeast: [0], atMost: [1] },
    circuit: { variables: x },
    inverse: { variables: x, inverse: x },
    cumulative: { starts: x, durations: x, demands: ["1", "2"], capacity: "3", present: ["x[0] > 0", "1"] },
    disjunctive: { starts: x, durations: x, present: ["1", "x[0] > 0"], setupTimes: ["c[0]"], families: ["0, 0"] },
    subcircuit: { variables: x },
    routes: { variables: x, depots: "1", optional: true },
    binPacking: { variables: x, sizes: ["c"], capacities: ["9", "y[0]"] },
    regular: { variables: x, transitions: [4, 0, 5, 5, 1, 4], start: 4, accepting: [4] },
  };
  const model = {
    version: 1,
    constants: [
      { name: "c", shape: [2, 1], values: [4, 5] },
      { name: "k2", shapeExpressions: ["length(c)"], indices: ["i"], expression: "c[i][0] * 2" },
    ],
    variables: [
      { name: "x", shape: [2], values: [0, 1, 3] },
      { name: "y", shape: [2], indices: ["i"], expression: "x[i] + i", min: 0, max: 9 },
      { name: "z", shapeExpressions: ["2"], indices: ["i"], minExpression: "c[i][0]", maxExpression: "k2[i]" },
      { name: "w", valueExpressions: ["k2"] },
    ],
    constraints: Object.entries(rules).map(([kind, rule], weight) => ({
      name: kind,
      weight,
      forEach: ["k in 0..0"],
      [kind]: rule,
    })),
    minimize: "y[1]",
    fixed: { "x[0]": 0 },
    start: { variables: ["x[1]"], values: [0] },
    distinctOn: x,
  };
  expect(finish((await readerFor(problemOf({ model })))(new MemoryAccount())).model).toEqual(compileModel(model));
  expect(Object.keys(rules)).toEqual(ConstraintSchema.oneofs[0].fields.map(({ jsonName }) => jsonName));
  expect(RULE_NAMES.toSorted()).toEqual([...Object.keys(rules), "function"].sort());
});

describe("an optimisation that cannot be proved", () => {
  // The chromatic number is 8, and the largest clique has 2 vertices.
  const problem = problemOf({ coloring: { text: toDimacs(mycielski(8)) } });

  test("returns its best solution just before the call's deadline", async () => {
    const { result } = await server.client.solve({ problem }, { timeoutMs: 3000 });
    expect(result).toMatchObject({ status: Status.FOUND, ending: Ending.TIME_LIMIT, verdict: { objective: 8n } });
    expect(result?.gap).toBe(Number(8n - (result?.bound ?? 0n)) / 8);
  });

  test("ends at the gap that was asked for", async () => {
    const { result } = await local.solve({ problem, options: { gap: 0.5 } });
    expect(result).toMatchObject({ status: Status.FOUND, ending: Ending.GAP_LIMIT });
    expect(result?.bound).toBeGreaterThanOrEqual(4n);
    await expect(local.solve({ problem, options: { gap: -1 } })).rejects.toMatchObject({ reason: "BAD_OPTION" });
  });

  test("takes a start as its first solution", async () => {
    const { result } = await local.solve({ problem, options: { steps: 100n } });
    const start = result?.values.map((color) => 7 - color);
    const events = await collect(local.solveStream({ problem, options: { start, steps: 1n } }));
    expect(events[1].event).toMatchObject({ case: "solution", value: { values: start } });
    await expect(local.solve({ problem, options: { start: [1, 2] } })).rejects.toThrow(
      /in the start, there are 2 values/,
    );
  });
});
