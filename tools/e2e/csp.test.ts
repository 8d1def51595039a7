import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { outcomeOf, PUZZLED, puzzled, type RunningServer, scratchFolder, serve } from "./support.js";

const cwd = scratchFolder();
const PENTAGON = "p edge 5 6\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\ne 2 2\n";
const MODEL = {
  variables: [{ name: "x", shape: [2], min: 0, max: 9 }],
  constraints: [
    { name: "sum", expression: "x[0] + x[1] == 10" },
    { name: "wish", weight: 2, expression: "x[0] > x[1]" },
  ],
  maximize: "x[1]",
};
writeFileSync(join(cwd, "model.json"), JSON.stringify(MODEL));

let server: RunningServer;
beforeAll(async () => {
  server = await serve(["csp"]);
});
afterAll(() => server.stop());

describe.each(["locally", "with --server"])("%s", (where) => {
  const csp = (line: string, input?: string) =>
    puzzled(["csp", ...line.split(" "), ...(where === "locally" ? [] : ["--server", server.address])], { cwd, input });

  test("queens prints a board, which --check accepts", async () => {
    const { status, stdout, stderr } = await csp("queens 4 --place 0,1 --out queens.svg");
    expect([status, stdout, stderr]).toEqual([0, ". Q . .\n. . . Q\nQ . . .\n. . Q .\n", ""]);
    expect(readFileSync(join(cwd, "queens.svg"), "utf8")).toContain("<title>4 queens</title>");
    expect(await csp("queens 4 --check -", stdout)).toMatchObject({ status: 0, stdout: "valid\n" });
    expect(await csp("queens 4 --check -", "0, 1, 2, 3")).toMatchObject({
      status: 1,
      stdout: "invalid\nfalling diagonals: broken by 3\n",
    });
  });

  test("magic prints JSON", async () => {
    const { stdout } = await csp("magic 3 --given 0,0=2;0,1=7 --json --seed 4 --algorithm tabu");
    expect(JSON.parse(stdout)).toMatchObject({
      status: "found",
      values: [2, 7, 6, 9, 5, 1, 4, 3, 8],
      seed: 4,
      algorithm: "tabu",
    });
  });

  test("sudoku reads standard input", async () => {
    expect((await csp("sudoku -", "1...\n..3.\n.4..\n...2")).stdout).toBe(
      "1 3 | 2 4\n4 2 | 3 1\n----+----\n2 4 | 1 3\n3 1 | 4 2\n",
    );
  });

  test("color finds the fewest colours, and warns of a self-loop", async () => {
    const { stdout, stderr } = await csp("color -", PENTAGON);
    expect(stdout).toMatch(/^([012] ){4}[012]\n$/);
    expect(stderr).toMatch(/^warning: line 7: skipped a self-loop.*\n3 colours, proved optimal\n$/);
  });

  test("solve gives values by name, and says what the soft constraints cost", async () => {
    expect(JSON.parse((await csp("solve model.json --json")).stdout)).toMatchObject({
      status: "optimal",
      variables: { x: [1, 9] },
      objective: 9,
      cost: -7,
      violations: [{ name: "wish", weight: 2 }],
    });
  });

  test("solutions are counted and listed, and a count of zero is an answer", async () => {
    expect(await csp("queens 8 --count")).toMatchObject({ status: 0, stdout: "92\n" });
    expect(await csp("magic 2 --count")).toMatchObject({ status: 0, stdout: "0\n" });
    expect(await csp("queens 8 --count --steps 5")).toMatchObject({ status: 1, stdout: "" });
    expect((await csp("queens 4 --all")).stdout.split("\n").sort()).toEqual(["", "1 3 0 2", "2 0 3 1"]);
  });

  test("no solution is status 1, and leaves an existing picture alone", async () => {
    writeFileSync(join(cwd, "kept.svg"), "earlier");
    expect(await csp("magic 2 --out kept.svg")).toMatchObject({ status: 1, stdout: "" });
    expect(readFileSync(join(cwd, "kept.svg"), "utf8")).toBe("earlier");
    expect(await csp("queens 8 --place 0,0 --place 3,3 --explain")).toMatchObject({
      status: 1,
      stdout: "falling diagonals\n",
    });
    const cutShort = await csp("color - --colors 2 --algorithm annealing --steps 100", PENTAGON);
    expect([cutShort.status, cutShort.stderr]).toEqual([1, expect.stringContaining("edges: broken by 1")]);
  });

  test.each([
    ["solve -", '{"variables": [\n{"name": "x", "min": 2, "max": 1}]}', "line 2: variables[0]: the domain is empty"],
    ["color -", "p edge 2 1\ne 1 3", "line 2: found the vertex 3"],
    ["sudoku -", "", "the file is empty"],
    ["queens 8 --count --algorithm tabu", "", "auto or complete"],
  ])("%s refuses bad input with status 2", async (line, input, cause) => {
    expect(await csp(line, input)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });
});

test("a result too large for one message arrives whole, and the same from a server", async () => {
  const args = ["csp", "queens", "600000", "--seed", "2", "--threads", "1"];
  const [here, there] = await Promise.all([puzzled(args), puzzled([...args, "--server", server.address])]);
  const columns = here.stdout.split(" ").map(Number);
  expect([0, 1, -1].map((slope) => new Set(columns.map((column, row) => column + slope * row)).size)).toEqual([
    600_000, 600_000, 600_000,
  ]);
  expect(there.stdout === here.stdout).toBe(true);
});

test("Ctrl-C prints the best so far", async () => {
  const args = ["csp", "color", "-", "--algorithm", "tabu", "--time-limit", "3000"];
  const child = spawn(process.execPath, [PUZZLED, ...args]);
  child.stdin.end(PENTAGON);
  // The warning shows that the search is about to begin.
  child.stderr.once("data", () => child.kill("SIGINT"));
  const { status, stdout, stderr } = await outcomeOf(child);
  expect([status, stdout, stderr]).toEqual([
    130,
    expect.stringMatching(/^(\d ){4}\d\n$/),
    expect.stringContaining("was stopped"),
  ]);
});
