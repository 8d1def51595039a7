import { describe, expect, it } from "vitest";
import { compileModel } from "./compile.js";
import { MemoryAccount } from "./memory-account.js";

const variables = [{ name: "x", shape: [3000], min: 0, max: 9 }];
const constants = [{ name: "n", values: [2999] }];
const repeated = (forEach, expression) => ({ constraints: [{ forEach, expression }] });

describe("loops that would pass the limit", () => {
  it.each([
    repeated(["i in 0..n[0]", "j in 0..n[0]"], "x[i] != x[j]"),
    repeated(["i in 0..2999", "j in i + 1..2999"], "x[i] != x[j]"),
    repeated(["i in 0..1499", "j in 0..1499 where i != j"], "x[i] != x[j]"),
    repeated(["i in 0..2999", "j in 0..2999", "k in 0..2999 where i + j + k < 0"], "true"),
    repeated(["i in 0..99999"], "sum(x) != i"),
    repeated(["i in 0..2999"], "sum(x[j] * x[i] for j in 0..n[0]) > 0"),
    { minimize: "sum(x[i] * x[j] for i in 0..n[0] for j in 0..i where (i + j) % 2 == 0)" },
    {
      variables: [
        ...variables,
        { name: "y", shape: [3000], indices: ["i"], expression: "sum(x[j] * i for j in 0..n[0])" },
      ],
    },
  ])("are refused before a fiftieth of it is taken: %j", (part) => {
    const memory = new MemoryAccount();
    const compile = () => compileModel({ constants, variables, ...part }, memory);
    expect(compile).toThrow(expect.objectContaining({ reason: "LIMIT_EXCEEDED" }));
    expect(memory.used).toBeLessThan(memory.limits.maxModelBytes / 50);
  });
});

describe("loops that fit", () => {
  it.each([
    [repeated(["i in 0..2999 where i < 3", "j in 0..2999"], "x[i] != x[j]"), 9000],
    [repeated(["i in 0..199", "j in 0..199 where all(j % d == 0 for d in 1..4)"], "x[i] != x[j]"), 200 * 17],
    [repeated(["i in 0..119", "j in 0..i"], "x[i] != x[j]"), (120 * 121) / 2],
  ])("give each constraint once, under a limit with little to spare: %j", (part, count) => {
    const spec = { variables, ...part };
    const memory = new MemoryAccount();
    compileModel(spec, memory);
    const { constraints } = compileModel(spec, new MemoryAccount({ limits: { maxModelBytes: memory.used * 1.1 } }));
    expect(constraints.length).toBe(count);
    expect(new Set(constraints.map(({ name }) => name)).size).toBe(count);
  });

  it("keep nothing from the forecast", () => {
    const model = compileModel({
      variables: [
        ...variables,
        { name: "total", expression: "sum(i + 0 * j for i in 0..299 for j in 0..299)" },
        { name: "y", shape: [20000], indices: ["i"], expression: "x[i % 3000] + i" },
      ],
      constraints: [{ forEach: "i in 0..9999", linear: { variables: "x[0] * x[1] + i", atLeast: 0 } }],
    });
    expect([model.min[3000], model.max[3000]]).toEqual([13_455_000, 13_455_000]);
    expect(model.min.length).toBe(3000 + 1 + 20000 + 10000);
  });
});
