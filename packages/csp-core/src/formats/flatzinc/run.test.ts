import { Stop } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { readFlatZinc } from "./read.js";
import { solveFlatZinc } from "./run.js";
import { printed, solutionsIn } from "./test-support/printed.js";

const PAIRS = "var 1..4: x :: output_var; var 1..4: y :: output_var; constraint int_lt(x, y);";
const CLIMB = `${PAIRS} solve :: int_search([y, x], input_order, indomain_min, complete) maximize y;`;

describe("the output protocol", () => {
  it("prints one solution, and claims no more than that", async () => {
    const { output, summary } = await printed(`${PAIRS} solve satisfy;`);
    expect(output).toMatch(/^x = \d;\ny = \d;\n----------\n$/);
    expect(summary).toMatchObject({ status: "found", solutionCount: 1 });
  });

  it.each([
    [{ allSolutions: true }, 6, true],
    [{ maxSolutions: 4 }, 4, false],
    [{ maxSolutions: 7 }, 6, true],
    [{ allSolutions: true, maxSolutions: 2 }, 2, false],
    [{ intermediate: true }, 1, false],
  ])("with %o prints %i solutions", async (options, count, complete) => {
    const { output } = await printed(`${PAIRS} solve satisfy;`, options);
    expect(new Set(solutionsIn(output).map(String)).size).toBe(count);
    expect(output.endsWith("==========\n")).toBe(complete);
  });

  it("lists solutions that differ only in hidden variables once", async () => {
    const { output } = await printed("var 1..2: x :: output_var; var 1..5: hidden; solve satisfy;", {
      allSolutions: true,
    });
    expect(solutionsIn(output).sort()).toEqual([[1], [2]]);
  });

  it("prints only the optimum by default", async () => {
    const { output, summary } = await printed(CLIMB);
    expect(output).toMatch(/^x = \d;\ny = 4;\n----------\n==========\n$/);
    expect(summary).toMatchObject({ status: "optimal", objective: 4 });
  });

  it.each([{ intermediate: true }, { allSolutions: true }])("with %o prints each better solution", async (options) => {
    const heights = solutionsIn((await printed(CLIMB, options)).output).map(([, y]) => y);
    expect(heights.length).toBeGreaterThan(1);
    expect(heights).toEqual([...new Set(heights)].sort());
    expect(heights.at(-1)).toBe(4);
  });

  it("proves the optimum of a constant objective", async () => {
    expect((await printed(`${PAIRS} solve minimize 3;`)).output).toMatch(/-\n==========\n$/);
  });

  it("solves a program with no variables", async () => {
    expect((await printed("solve satisfy;", { allSolutions: true })).output).toBe("----------\n==========\n");
  });

  it.each(["var 1..0: x;", "var 1..3: x = 4;", `${PAIRS} constraint int_lt(y, x);`])(
    "finds %s unsatisfiable",
    async (items) => {
      expect(await printed(`${items} solve satisfy;`)).toMatchObject({
        output: "=====UNSATISFIABLE=====\n",
        summary: { status: "impossible" },
      });
    },
  );

  it.each([10, 100_000])("says unknown when stopped, with %i variables to read", async (count) => {
    const stop = new Stop();
    stop.request();
    const program = `array [1..${count}] of var 1..9: x; constraint fzn_all_different_int(x); solve satisfy;`;
    expect(await printed(program, { stop })).toMatchObject({
      output: "=====UNKNOWN=====\n",
      summary: { status: "not-found", ending: "stopped" },
    });
  });

  it("adds statistics and a log on request", async () => {
    const { output, logs } = await printed(CLIMB, { statistics: true, verbose: true, seed: 5 });
    expect(output).toMatch(/==========\n(%%%mzn-stat: \w+=[\d.]+\n)+%%%mzn-stat-end\n$/);
    expect(output).toContain("objective=4\n");
    expect(output).toContain("randomSeed=5\n");
    expect(logs.join("\n")).toContain("found the objective 4");
    expect((await printed(CLIMB)).logs).toEqual([]);
  });
});

describe("search annotations", () => {
  const THREE = `var 1..5: a :: output_var; var 2..3: b :: output_var; var 0..4: c :: output_var;
    constraint int_lin_eq([1, 1, 1], [a, b, c], 7);`;

  it.each([
    ["int_search([a, b, c], input_order, indomain_min, complete)", [1, 2, 4]],
    ["int_search([a, b, c], input_order, indomain_max, complete)", [5, 2, 0]],
    ["int_search([a, b, c], first_fail, indomain_max, complete)", [4, 3, 0]],
    ["int_search([c, 7, b, a], input_order, indomain_reverse_split, complete)", [1, 2, 4]],
    [
      "seq_search([int_search([b], input_order, indomain_max, complete), int_search([a], smallest, indomain_min, complete)])",
      [1, 3, 3],
    ],
  ])("%s chooses the first solution", async (annotation, first) => {
    expect(solutionsIn((await printed(`${THREE} solve :: ${annotation} satisfy;`)).output)).toEqual([first]);
  });
});

describe("bounds and checkpoints", () => {
  it("gives the bound in the statistics, unless a domain had to be cut", async () => {
    expect((await printed(CLIMB, { statistics: true })).output).toContain("objectiveBound=4\n%%%mzn-stat: gap=0\n");
    const wide = `var 0..9000000000: w :: output_var; ${CLIMB}`;
    expect((await printed(wide)).summary).toMatchObject({ status: "found", bound: undefined, gap: undefined });
  });

  it("goes on from a checkpoint, and ignores one that does not fit", async () => {
    const checkpoints = [];
    for await (const event of solveFlatZinc(CLIMB, { checkpoints: true, algorithm: "complete" }))
      if (event.type === "checkpoint") checkpoints.push(event.values);
    const resumed = await printed(CLIMB, { start: checkpoints[1], intermediate: true, algorithm: "complete" });
    expect(solutionsIn(resumed.output).map(([, y]) => y)).toEqual([3, 4]);
    expect((await printed(CLIMB, { start: [9] })).warnings).toEqual([expect.stringMatching(/ignored/)]);
  });
});

describe("annotations", () => {
  const annotated = (annotation: string) => CLIMB.replace("solve ::", `solve :: ${annotation} ::`);

  it.each([
    ["restart_luby(50)", { kind: "luby", scale: 50 }],
    ["restart_geometric(1.5, 20)", { kind: "geometric", scale: 20, base: 1.5 }],
    ["restart_none", { kind: "none" }],
  ])("reads %s", (annotation, restarts) => {
    expect(readFlatZinc(annotated(annotation)).model.restarts).toEqual(restarts);
  });

  it("restarts a fixed search as it is told, and still proves", async () => {
    const names = Array.from({ length: 7 }, (_, i) => `p${i}`);
    const pairs = names.flatMap((a, i) => names.slice(0, i).map((b) => `int_lin_ne([2, -2], [${a}, ${b}], 0)`));
    const steps = async (restarts: string) => {
      const search = `int_search([${names}], input_order, indomain_random, complete)`;
      const program = `${names.map((name) => `var 1..6: ${name};`).join("")} ${pairs.map((pair) => `constraint ${pair};`).join("")} solve :: ${search} :: ${restarts} satisfy;`;
      const { summary } = await printed(program, { algorithm: "complete" });
      expect(summary?.status).toBe("impossible");
      return summary?.steps;
    };
    expect(await steps("restart_constant(2)")).not.toBe(await steps("restart_none"));
  });

  it.each(["warm_start([y], [3])", "relax_and_reconstruct([y], 50, [3])"])(
    "tries the values of %s first",
    async (start) => {
      const { output } = await printed(annotated(start), { intermediate: true, algorithm: "complete" });
      expect(solutionsIn(output).map(([, y]) => y)).toEqual([3, 4]);
    },
  );
});
