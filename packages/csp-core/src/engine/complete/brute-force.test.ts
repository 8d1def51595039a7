import { Random } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { bruteForce } from "../../test-support/brute-force.js";
import { randomModel } from "../../test-support/random-model.js";
import { domainSize } from "../model/domain.js";
import type { Branching, Model } from "../model/types.js";
import { ConflictSearch } from "../solve/conflict-search.js";
import { DepthFirstSearch } from "./search/depth-first.js";
import { Enumerator } from "./search/enumerator.js";
import { allSolutions, compileAtOnce, leastCost, optionsWith } from "./test-support/drive.js";
import { FAMILY_NAMES, roomyModel } from "./test-support/roomy-model.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1);
const timeout = 60_000 * ROUNDS;

function someVariables(model: Model, random: Random): Int32Array {
  return Int32Array.from({ length: random.below(4) }, () => random.below(model.variableCount));
}

function withRandomAdvice(model: Model, random: Random): Model {
  const branching = Array.from(
    { length: random.below(3) },
    (): Branching => ({
      // Told to try 2^31 remainders in turn, the search would do so.
      variables: someVariables(model, random).filter((variable) => domainSize(model, variable) < 1e5),
      variableOrder: (["input", "firstFail", "antiFirstFail", "smallest", "largest", "weightedDegree"] as const)[
        random.below(6)
      ],
      valueOrder: (["min", "max", "median", "random", "split", "reverseSplit"] as const)[random.below(6)],
    }),
  );
  return { ...model, branching, distinctOn: random.below(3) === 0 ? someVariables(model, random) : undefined };
}

/** The second track joins in only on hard models, so it is tested apart. */
function leastCostWithoutLearning(model: Model): number {
  const compiled = compileAtOnce(model, false);
  if (!compiled) return Infinity;
  const search = new DepthFirstSearch(compiled, new Random(1));
  while (search.run(Infinity, Infinity) === "solution") search.maxCost = compiled.cost.min - 1;
  return search.maxCost + 1;
}

/** Small models are listed before the enumerator would start to learn, so here it is made to. */
function countWithLearning(model: Model, patience: number): number {
  const compiled = compileAtOnce(model, true, true);
  if (!compiled) return 0;
  const search = new Enumerator(compiled, new Random(1));
  search.patience = patience;
  let count = 0;
  while (search.run(Infinity, Infinity) === "solution") count++;
  return count;
}

function compare(plain: Model, seed: number): void {
  const model = withRandomAdvice(plain, new Random(seed, 1));
  const { solutions, bestCost } = bruteForce(model);
  const key = (values: Int32Array): string => (model.distinctOn?.map((variable) => values[variable]) ?? values).join();
  expect(allSolutions(model).map(key).sort(), `seed ${seed}`).toEqual([...new Set(solutions.map(key))].sort());
  expect(countWithLearning(model, seed % 3), `seed ${seed}`).toBe(new Set(solutions.map(key)).size);
  expect(leastCost(model, { workerIndex: seed % 3, freeSearch: seed % 2 === 0 }), `seed ${seed}`).toBe(bestCost);
  expect(leastCostWithoutLearning(model), `seed ${seed}`).toBe(bestCost + 0);
}

describe("the complete search agrees with brute force", () => {
  it("on thousands of tiny models", { timeout }, () => {
    for (let seed = 0; seed < 2000 * ROUNDS; seed++) compare(randomModel(seed), seed);
  });

  it.each(FAMILY_NAMES)("on roomier %s models", { timeout }, (family) => {
    for (let seed = 0; seed < 25 * ROUNDS; seed++) compare(roomyModel(family, seed), seed);
  });

  it("on which sets of constraints conflict, and are minimal", { timeout }, () => {
    let conflictsOfSeveral = 0;
    for (let seed = 0; seed < 400 * ROUNDS; seed++) {
      const model = randomModel(seed, { constraints: 8, variables: 4 });
      const solvable = (indices: readonly number[]): boolean =>
        bruteForce({ ...model, constraints: indices.map((index) => model.constraints[index]) }).solutions.length > 0;
      const search = new ConflictSearch(model, { ...optionsWith(), algorithm: "auto" });
      let outcome = search.run({ work: 100, steps: 1 });
      while (outcome === "paused") outcome = search.run({ work: 100, steps: 1 });
      expect(outcome).toBe(solvable(model.constraints.map((_, index) => index)) ? "solution" : "exhausted");
      const conflict = search.conflict();
      expect(conflict === undefined).toBe(outcome === "solution");
      if (conflict === undefined) continue;
      expect(conflict).toEqual(conflict.toSorted((a, b) => a - b));
      expect(solvable(conflict)).toBe(false);
      for (const member of conflict) expect(solvable(conflict.filter((index) => index !== member))).toBe(true);
      if (conflict.length > 1) conflictsOfSeveral++;
    }
    expect(conflictsOfSeveral).toBeGreaterThan(10);
  });
});
