import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { puzzled, type RunningServer, run, scratchFolder, serve } from "../e2e/support.js";
import { GECODE_FLAGS, objectiveOf, parseAnswer } from "../minizinc/answer.js";
import { CASES, pathOf } from "../minizinc/cases.js";
import { OWN_SNIPPETS, SNIPPET_PRELUDE, SNIPPETS } from "../minizinc/snippets.js";
import { needs } from "./support.js";

const folder = join(scratchFolder(), "a folder with spaces");
const PUZZLED_FLAGS = ["--solver", "./puzzled.msc"];

function save(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return name;
}

function modelArgs(name: string, n: number): string[] {
  return [pathOf({ name }), "-D", `n=${n}`];
}

async function minizinc(solver: string[], ...args: string[]) {
  const flags = ["--output-mode", "dzn", "--output-objective"];
  const { status, stdout, stderr } = await run("minizinc", [...solver, ...flags, ...args], { cwd: folder });
  expect(status, stderr).toBe(0);
  return { ...parseAnswer(stdout), stdout, stderr };
}

function both(...args: string[]) {
  return Promise.all([minizinc(PUZZLED_FLAGS, ...args), minizinc(GECODE_FLAGS, ...args)]);
}

async function expectSameSolutions(...args: string[]) {
  const [ours, theirs] = await both("-a", ...args);
  expect([ours.proved, theirs.proved]).toEqual([true, true]);
  expect(ours.solutions.sort()).toEqual(theirs.solutions.sort());
}

beforeAll(async () => {
  mkdirSync(folder);
  save("puzzled.msc", (await puzzled(["csp", "minizinc-config"])).stdout);
});

beforeEach((context) => {
  needs(context, "minizinc");
  needs(context, "fzn-gecode");
});

it("finds the solver by name once its configuration is installed", async () => {
  const env = { HOME: join(folder, "home") };
  expect((await puzzled(["csp", "minizinc-config", "--install"], { env })).status).toBe(0);
  const { stdout } = await run("minizinc", ["--solver", "puzzled", ...modelArgs("queens", 6)], { env });
  expect(parseAnswer(stdout).solutions).toHaveLength(1);
});

describe("beside Gecode", () => {
  it.each(CASES.filter(({ goal }) => goal === "all"))("$name has the same solutions", ({ name, small }) =>
    expectSameSolutions(...modelArgs(name, small)),
  );

  it.each(CASES.filter(({ goal }) => goal !== "all"))("$name has an equally good solution", async ({ name, small }) => {
    const [ours, theirs] = await both(...modelArgs(name, small));
    expect([ours.solutions.length, ours.proved, objectiveOf(ours)]).toEqual([1, theirs.proved, objectiveOf(theirs)]);
    const solution = save("solution.dzn", ours.solutions[0].replace(/^_objective.*$/m, ""));
    const judged = await minizinc(GECODE_FLAGS, ...modelArgs(name, small), solution);
    expect([judged.solutions.length, objectiveOf(judged)]).toEqual([1, objectiveOf(ours)]);
  });

  it.each(Object.keys(SNIPPETS))("the library's %s has the same solutions", (name) =>
    expectSameSolutions(save("snippet.mzn", `${SNIPPET_PRELUDE}\n${SNIPPETS[name]}\nsolve satisfy;`)),
  );

  it.each(Object.keys(OWN_SNIPPETS))("%s has the solutions of its decomposition", async (name) => {
    const [own, standard] = OWN_SNIPPETS[name].map((snippet) => `${SNIPPET_PRELUDE}\n${snippet}\nsolve satisfy;`);
    const ours = await minizinc(PUZZLED_FLAGS, "-a", save("own.mzn", `include "puzzled.mzn";\n${own}`));
    const theirs = await minizinc(GECODE_FLAGS, "-a", save("standard.mzn", standard));
    expect(theirs.solutions.length).toBeGreaterThan(0);
    expect(ours.solutions.sort()).toEqual(theirs.solutions.sort());
  });
});

describe("through the minizinc command", () => {
  it("takes the standard flags", async () => {
    const flags = ["-n", "3", "-f", "-s", "-v", "-p", "2", "-r", "7", "-t", "60000"];
    const { solutions, proved, stdout, stderr } = await minizinc(PUZZLED_FLAGS, ...flags, ...modelArgs("queens", 8));
    expect([solutions.length, proved]).toEqual([3, false]);
    expect(stdout).toContain("%%%mzn-stat: randomSeed=7");
    expect(stderr).toContain("read 8 variables (0 derived), 3 constraints");
  });

  it("prints the best so far when time runs out", async () => {
    const { solutions, proved } = await minizinc(
      PUZZLED_FLAGS,
      "--solver-time-limit",
      "3000",
      ...modelArgs("cargo", 200),
    );
    expect([solutions.length, proved]).toEqual([1, false]);
  });

  it("takes the solver's own flags", async () => {
    const flags = ["--algorithm", "tabu", "--steps", "1000"];
    const { stdout } = await minizinc(PUZZLED_FLAGS, ...flags, ...modelArgs("queens", 3));
    expect(stdout).toBe("=====UNKNOWN=====\n");
  });

  it("refuses floats by name", async () => {
    const model = save("float.mzn", "var 0.0..1.0: share; constraint share > 0.5; solve satisfy;");
    const { status, stderr } = await run("minizinc", [...PUZZLED_FLAGS, model], { cwd: folder });
    expect(status).not.toBe(0);
    expect(stderr).toContain('"share" is a float variable');
  });
});

describe("forwarding to a server", () => {
  let server: RunningServer;
  beforeAll(async () => {
    server = await serve(["csp"]);
  });
  afterAll(() => server.stop());

  it("gives what a local run gives", async () => {
    const args = ["-i", "-r", "3", ...modelArgs("tour", 9)];
    const remote = await minizinc(PUZZLED_FLAGS, "--server", server.address, ...args);
    expect(remote.proved).toBe(true);
    expect(remote.stdout).toBe((await minizinc(PUZZLED_FLAGS, ...args)).stdout);
  });

  it("can be set in the configuration", async () => {
    const configuration = save(
      "remote.msc",
      (await puzzled(["csp", "minizinc-config", "--server", server.address])).stdout,
    );
    const solver = ["--solver", `./${configuration}`];
    expect((await minizinc(solver, "-a", ...modelArgs("queens", 8))).solutions.length).toBe(92);
    await server.stop();
    expect((await run("minizinc", [...solver, ...modelArgs("queens", 8)], { cwd: folder })).status).not.toBe(0);
  });
});
