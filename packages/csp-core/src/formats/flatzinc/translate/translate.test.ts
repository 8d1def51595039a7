import { describe, expect, it } from "vitest";
import { readFlatZinc } from "../read.js";
import { printed } from "../test-support/printed.js";

const lines = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("\n");
const list = (count: number, prefix: string) => `[${Array.from({ length: count }, (_, i) => prefix + i)}]`;

describe("the translation", () => {
  it("gives queens the shape of the built-in model", () => {
    const shifted = (name: string, sign: number) =>
      lines(
        4,
        (i) =>
          `var -9..9: ${name}${i}; constraint int_lin_eq([1,-1], [q${i},${name}${i}], ${-sign * i}) :: defines_var(${name}${i});`,
      );
    const { model } = readFlatZinc(`${lines(4, (i) => `var 1..4: q${i};`)} ${shifted("u", 1)} ${shifted("d", -1)}
      ${["q", "u", "d"].map((name) => `constraint fzn_all_different_int(${list(4, name)});`).join("")} solve satisfy;`);
    expect(model).toMatchObject({ variableCount: 4, definitions: [] });
    expect(model.constraints.map((rule) => rule.kind === "allDifferent" && rule.offsets?.join())).toEqual([
      undefined,
      "0,1,2,3",
      "0,-1,-2,-3",
    ]);
  });

  it("derives defined variables in order, and merges bool2int", () => {
    const { model } = readFlatZinc(`var 0..9: x; var 0..81: square; var bool: big; var 0..1: n; var 0..99: cost;
      constraint int_lin_eq([1, 5, -1], [x, n, cost], 0);
      constraint bool2int(big, n) :: defines_var(n);
      constraint int_le_reif(50, square, big) :: defines_var(big);
      constraint int_times(x, x, square) :: defines_var(square);
      solve minimize cost;`);
    expect(model.definitions.map(({ expression }) => expression.op)).toEqual(["mul", "le", "sum"]);
    expect(model).toMatchObject({ variableCount: 4, constraints: [] });
  });

  it("keeps defines_var where a guessed definition would close a cycle", () => {
    const { model } = readFlatZinc(`var 0..9: x; var 0..1: y; var bool: b;
      constraint int_lin_eq([1, -1, -1], [x, y, b], 0);
      constraint int_eq_reif(x, 2, b) :: defines_var(b);
      solve satisfy;`);
    expect(model.definitions.map(({ expression }) => expression.op)).toEqual(["eq"]);
  });

  it("orders a chain of definitions too long for recursion", () => {
    const length = 20_000;
    const chain = lines(length, (i) => `constraint int_abs(x${i + 1}, x${i}) :: defines_var(x${i});`);
    const { model } = readFlatZinc(`${lines(length + 1, (i) => `var 0..5: x${i};`)} ${chain} solve satisfy;`);
    expect(model.definitions.length).toBe(length);
    expect(model.definitions[0].variable).toBe(length - 1);
  });

  it("stores a table once, however many constraints name it", async () => {
    const squares = Array.from({ length: 100 }, (_, i) => (i + 1) ** 2);
    const program = `array [1..100] of int: squares = [${squares}];
      var 1..200: i :: output_var; var int: j; var int: k :: output_var;
      constraint array_int_element(i, squares, j); constraint array_int_element(j, squares, k); solve maximize k;`;
    const [a, b] = readFlatZinc(program).model.definitions.map(({ expression }) => expression);
    expect(a.op === "lookup" && b.op === "lookup" && a.values === b.values).toBe(true);
    expect((await printed(program)).output).toBe("i = 10;\nk = 10000;\n----------\n==========\n");
  });

  it("reads a warm start", () => {
    const { model } = readFlatZinc("var 1..9: x; var 1..9: y; solve :: warm_start([x, y], [4, 10]) satisfy;");
    expect(model.start?.[0]).toBe(4);
  });
});

describe("wide integers", () => {
  it("infers bounds, and then has no caveat", async () => {
    const { output, warnings } = await printed(`var int: x :: output_var; var int: y; var int: z :: output_var;
      constraint int_times(y, y, z); constraint int_lin_eq([2, -1], [x, y], 1); constraint int_abs(x, 7);
      solve maximize z;`);
    expect(output).toBe("x = -7;\nz = 225;\n----------\n==========\n");
    expect(warnings).toEqual([]);
  });

  it("needs no bound on how bad the objective may get", async () => {
    const { output, warnings } = await printed(
      "var 3..9: a; var int: end :: output_var; constraint int_lt(a, end); solve minimize end;",
    );
    expect(output).toBe("end = 4;\n----------\n==========\n");
    expect(warnings).toEqual([]);
  });

  it("says when a proof rests on an assumed bound", async () => {
    const { output, warnings } = await printed(
      "var int: x; var int: y; constraint int_lin_eq([2, 4], [x, y], 7); solve satisfy;",
    );
    expect(output).toBe("=====UNSATISFIABLE=====\n");
    expect(warnings).toEqual([expect.stringMatching(/"x" lacks a bound/)]);
  });

  it("claims no optimum for an unbounded objective", async () => {
    const { output, warnings } = await printed("var int: x :: output_var; solve maximize x;", { steps: 100_000 });
    expect(output).toBe("x = 2147483647;\n----------\n");
    expect(warnings).toEqual([expect.stringMatching(/may be unbounded/)]);
  });

  it("computes a defined variable past 32 bits exactly", async () => {
    const { output } = await printed(`var 99990..100000: x; var 0..10000000000: y; var int: z :: output_var;
      constraint int_times(x, x, y) :: defines_var(y); constraint int_lin_eq([3, 1, -1], [y, x, z], 0);
      constraint int_lin_le([1, 1], [y, x], 9999999999); solve maximize z;`);
    expect(output).toBe(`z = ${3 * 99_999 ** 2 + 99_999};\n----------\n==========\n`);
  });

  it("proves nothing when a declared domain had to be cut", async () => {
    const { output, warnings, summary } = await printed(`var 0..9000000000: x; var 5..6: y;
      constraint int_div(x, 1000000000, y); solve satisfy;`);
    expect(output).toBe("=====UNKNOWN=====\n");
    expect(warnings).toEqual([expect.stringMatching(/nothing is proved: "x"/)]);
    expect(summary?.status).toBe("not-found");
  });

  it("keeps a hole in a vast domain", async () => {
    const { output } = await printed(`var 0..2000000000: x :: output_var; constraint int_ne(x, 1);
      constraint int_le(1, x); solve minimize x;`);
    expect(output).toBe("x = 2;\n----------\n==========\n");
  });
});
