import { Random } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { printed, solutionsIn } from "../test-support/printed.js";
import { randomProgram } from "../test-support/random-program.js";
import { SPECIFICATIONS } from "../test-support/specification.js";
import { BUILTINS } from "./builtins.js";
import { GLOBALS } from "./globals.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1);

const sorted = (rows: number[][]) => rows.map(String).sort();

async function expectSameSolutions({ items, solutions }: ReturnType<typeof randomProgram>) {
  const { output } = await printed(`${items}\nsolve satisfy;`, { allSolutions: true });
  expect(sorted(solutionsIn(output)), items).toEqual(sorted(solutions));
  expect(output.endsWith(solutions.length > 0 ? "-\n==========\n" : "=====UNSATISFIABLE=====\n"), items).toBe(true);
}

describe("the predicates, against brute force", () => {
  it("are all specified", () => {
    const specified = new Set(["all_different_int", ...SPECIFICATIONS.map(({ name }) => name)]);
    expect(Object.keys({ ...BUILTINS, ...GLOBALS }).filter((name) => !specified.has(name))).toEqual([]);
  });

  it.each(SPECIFICATIONS.map((each, seed) => ({ ...each, seed })))("$name($shape)", async (specification) => {
    const random = new Random(specification.seed);
    const rounds = (/_(reif|imp)$/.test(specification.name) ? 3 : 8) * ROUNDS;
    for (let round = 0; round < rounds; round++) await expectSameSolutions(randomProgram(random, [specification]));
  });

  it("combine, in listing and in optimising", async () => {
    const random = new Random(1);
    let solvable = 0;
    for (let round = 0; round < 300 * ROUNDS; round++) {
      const predicates = [1, 2, 3].map(() => SPECIFICATIONS[random.below(SPECIFICATIONS.length)]);
      const program = randomProgram(random, predicates);
      await expectSameSolutions(program);
      if (program.solutions.length === 0) continue;
      solvable++;
      const { output } = await printed(`${program.items}\nsolve maximize x1;`, { seed: round });
      const [best] = solutionsIn(output);
      expect(program.solutions, program.items).toContainEqual(best);
      expect(best[1], program.items).toBe(Math.max(...program.solutions.map((solution) => solution[1])));
      expect(output).toMatch(/==========\n$/);
    }
    expect(solvable).toBeGreaterThan(100);
  });

  it.each([
    ["int_div(-7, 2, z)", -3],
    ["int_div(7, -2, z)", -3],
    ["int_mod(-7, 2, z)", -1],
    ["int_mod(7, -2, z)", 1],
    ["int_pow(0, 0, z)", 1],
    ["int_pow(-2, 3, z)", -8],
    ["int_pow(2, -1, z)", 0],
    ["int_pow(-1, -3, z)", -1],
    ["int_pow(0, -1, z)", undefined],
    ["int_div(0, 0, z)", undefined],
    ["int_mod(1, 0, z)", undefined],
    ["int_lin_eq([], [], 1)", undefined],
    ["bool_clause([], [])", undefined],
    ["array_int_element(z, [], 1)", undefined],
  ])("%s gives %s", async (call, z) => {
    const { output } = await printed(`var int: z :: output_var; constraint ${call}; solve satisfy;`, {
      allSolutions: true,
    });
    expect(output).toBe(z === undefined ? "=====UNSATISFIABLE=====\n" : `z = ${z};\n----------\n==========\n`);
  });
});
