import { Random, Stop } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { ModelAssembler } from "../model/assemble.js";
import { binary, constant, sum, variable } from "../model/expressions.js";
import { type Expression, MAX_VALUE, type Model } from "../model/types.js";
import { magicSquare } from "../puzzles/magic-square.js";
import { queens } from "../puzzles/queens.js";
import { ConflictSearch } from "../solve/conflict-search.js";
import { compileModel } from "../spec/compile.js";
import { createCompleteSearch } from "./index.js";
import { allSolutions, drain, leastCost, optionsWith } from "./test-support/drive.js";

const ANY = { min: -MAX_VALUE, max: MAX_VALUE };
const FOREVER = { work: 1e9, steps: Infinity };

function build(
  count: number,
  domain: { min: number; max: number },
  state: (model: ModelAssembler, x: Expression[]) => Expression[],
): Model {
  const model = new ModelAssembler();
  model.addVariables(count, domain);
  const variables = Array.from({ length: count }, (_, id) => variable(id));
  for (const expression of state(model, variables)) model.add({ kind: "expression", expression });
  return model.build();
}

function golombRuler(marks: number): Model {
  return build(marks, { min: 0, max: marks * marks }, (model, x) => {
    const gaps = x.flatMap((high, i) =>
      x.slice(0, i).map((low) => model.derive(sum([high, low], [1, -1]), { min: 1, max: marks * marks })),
    );
    model.add({ kind: "allDifferent", variables: Int32Array.from(gaps), offsets: undefined });
    model.optimize("minimize", x[marks - 1]);
    return [binary("eq", x[0], constant(0))];
  });
}

/** Pigeons in one hole fewer, stated in clauses so that nothing can count them. */
function pigeonhole(holes: number): Model {
  return build((holes + 1) * holes, { min: 0, max: 1 }, (_, x) => [
    ...Array.from(
      { length: holes + 1 },
      (_, i): Expression => ({ op: "or", operands: x.slice(i * holes, (i + 1) * holes) }),
    ),
    ...x.flatMap((a, i) =>
      x.filter((_, j) => j < i && (i - j) % holes === 0).map((b) => binary("le", sum([a, b]), constant(1))),
    ),
  ]);
}

/** Two of each number from 1 to `size` in a row, with k others between the two k. */
function langfordPairs(size: number): Model {
  return build(3 * size, { min: 0, max: 2 * size - 1 }, (_, x) => {
    const operands = x.slice(size);
    const holds = (index: Expression, k: number) =>
      binary("eq", { op: "element", index, first: 0, operands }, constant(k));
    return x.slice(0, size).flatMap((first, i) => [holds(first, i + 1), holds(sum([first], [1], i + 2), i + 1)]);
  });
}

describe("known results", () => {
  it("counts Langford pairings in both directions (OEIS A014552), within a bound on work", () => {
    const counts = [3, 4, 5, 6, 7, 8].map((size) => allSolutions(langfordPairs(size), 2_000_000).length);
    expect(counts).toEqual([2, 2, 0, 0, 52, 300]);
  });

  it("counts queens (OEIS A000170)", () => {
    const counts = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((size) => allSolutions(compileModel(queens(size))).length);
    expect(counts).toEqual([1, 0, 0, 2, 10, 4, 40, 92, 352, 724]);
  });

  it("counts magic squares", { timeout: 60_000 }, () => {
    expect([2, 3, 4].map((size) => allSolutions(compileModel(magicSquare(size)), 1e9).length)).toEqual([0, 8, 7040]);
  });

  it.each([0, 1, 2])(
    "proves the shortest Golomb ruler of 8 marks on worker %i (OEIS A003022)",
    { timeout: 60_000 },
    (workerIndex) => {
      expect(leastCost(golombRuler(8), { workerIndex })).toBe(34);
    },
  );

  it("refutes a pigeonhole problem that outlasts the first learned clauses", { timeout: 60_000 }, () => {
    const model = pigeonhole(7);
    const search = createCompleteSearch(model, optionsWith({ workerIndex: 1 }));
    expect(drain(model, search)).toEqual([]);
    expect(search.steps).toBeGreaterThan(2000);
  });

  it("refutes 14 colours for a clique of 15 without trying their renamings", () => {
    const model = build(15, { min: 0, max: 13 }, (assembler, x) => {
      const pairs = x.flatMap((_, i) => x.slice(0, i).flatMap((_, j) => [i, j]));
      assembler.add({ kind: "notEqual", pairs: Int32Array.from(pairs) });
      return [];
    });
    expect(leastCost(model, {}, 1e6)).toBe(Infinity);
  });

  it("solves knapsacks as dynamic programming does", { timeout: 60_000 }, () => {
    for (const workerIndex of [0, 1, 2]) {
      const random = new Random(workerIndex);
      const weights = Array.from({ length: 16 }, () => 50 + random.below(100));
      const profits = weights.map((weight) => weight + random.below(20));
      const best = new Array<number>(801).fill(0);
      weights.forEach((weight, i) => {
        for (let room = 800; room >= weight; room--)
          best[room] = Math.max(best[room], best[room - weight] + profits[i]);
      });
      const model = build(16, { min: 0, max: 1 }, (assembler, x) => {
        assembler.optimize("maximize", sum(x, profits));
        return [binary("le", sum(x, weights), constant(800))];
      });
      expect(leastCost(model, { workerIndex })).toBe(-best[800]);
    }
  });

  it("counts as many solutions when they are far enough apart to learn between them", { timeout: 60_000 }, () => {
    const random = new Random(5);
    const weights = Array.from({ length: 22 }, () => 1 + random.below(40_000));
    const ways = new Array<number>(200_001).fill(0).fill(1, 0, 1);
    for (const weight of weights)
      for (let total = 200_000; total >= weight; total--) ways[total] += ways[total - weight];
    const model = build(22, { min: 0, max: 1 }, (_, x) => [binary("eq", sum(x, weights), constant(200_000))]);
    expect(ways[200_000]).toBeGreaterThan(5);
    expect(new Set(allSolutions(model).map(String)).size).toBe(ways[200_000]);
  });
});

describe("domains of 2^32 values", () => {
  const LITTLE_WORK = 3e6;

  it("refutes a cycle of inequalities without crossing them", () => {
    expect(
      leastCost(
        build(3, ANY, (_, x) => x.map((_, i) => binary("lt", x[i], x[(i + 1) % 3]))),
        {},
        LITTLE_WORK,
      ),
    ).toBe(Infinity);
  });

  it("climbs to a far optimum in leaps", () => {
    const model = build(2, ANY, (assembler, [x, y]) => {
      assembler.optimize("maximize", sum([x, y], [1000, 1]));
      return [binary("le", sum([x, y]), constant(7))];
    });
    expect(leastCost(model, {}, LITTLE_WORK)).toBe(-(1000 * MAX_VALUE + 7 - MAX_VALUE));
  });

  it("skips a gap that advice would cross value by value", () => {
    const model = build(1, { min: 0, max: 2 }, (assembler, [x]) => {
      assembler.derive({ op: "element", index: x, first: 0, operands: [constant(-MAX_VALUE), x, constant(MAX_VALUE)] });
      return [];
    });
    const branching = [{ variables: Int32Array.of(1), variableOrder: "input", valueOrder: "min" } as const];
    expect(allSolutions({ ...model, branching }, LITTLE_WORK).map(([, value]) => value)).toEqual([
      -MAX_VALUE,
      1,
      MAX_VALUE,
    ]);
  });

  it("factors a number", () => {
    const model = build(2, ANY, (_, [x, y]) => [binary("eq", binary("mul", x, y), constant(1009 * 1013))]);
    expect(
      allSolutions(model, LITTLE_WORK)
        .map(([x]) => x)
        .sort((a, b) => a - b),
    ).toEqual([-1022117, -1013, -1009, -1, 1, 1009, 1013, 1022117]);
  });

  it("lets bounds creep in bounded memory, and still learns rightly from it", { timeout: 60_000 }, () => {
    const model = build(4, { min: 0, max: 600_000 }, (assembler, [valueLiteral, x, y, z]) => {
      assembler.optimize("minimize", valueLiteral);
      const squeezed: Expression = {
        op: "and",
        operands: [binary("lt", sum([x, z]), y), binary("lt", sum([y, z]), x)],
      };
      return [{ op: "or", operands: [squeezed, binary("le", constant(5), valueLiteral)] }];
    });
    let reserved = 0;
    expect(leastCost(model, { reserve: (bytes) => (reserved += bytes) })).toBe(5);
    expect(reserved).toBeLessThan(12e6);
  });
});

describe("the contract of a search", () => {
  it("follows the model's advice to its first solution", () => {
    const variables = Int32Array.from({ length: 8 }, (_, id) => id);
    const model = {
      ...compileModel(queens(8)),
      branching: [{ variables, variableOrder: "input", valueOrder: "max" } as const],
    };
    const search = createCompleteSearch(model, optionsWith());
    expect(search.run(FOREVER)).toBe("solution");
    expect([...(search.best() ?? [])]).toEqual([7, 3, 0, 2, 5, 1, 6, 4]);
  });

  it("announces only what beats an offer", () => {
    const model = golombRuler(6);
    const optimum = drain(model, createCompleteSearch(model, optionsWith())).at(-1) ?? new Int32Array();
    const search = createCompleteSearch(model, optionsWith());
    search.offer(optimum, 17);
    expect(optimum[5]).toBe(17);
    expect(drain(model, search)).toEqual([]);
  });

  it("never takes more steps than it is given", () => {
    const search = createCompleteSearch(pigeonhole(8), optionsWith());
    for (const total of [7, 14, 21]) {
      expect(search.run({ work: 1e9, steps: 7 })).toBe("paused");
      expect(search.steps).toBe(total);
    }
  });

  it("takes no memory for a huge model until other searches have had their chance", () => {
    let reserved = 0;
    const search = createCompleteSearch(
      compileModel(queens(100_000)),
      optionsWith({ reserve: (bytes) => (reserved += bytes) }),
    );
    expect(search.run({ work: 5e7, steps: Infinity })).toBe("paused");
    expect(reserved).toBe(0);
  });

  it("declines a model that it could never finish", () => {
    expect(createCompleteSearch(compileModel(queens(1_000_000)), optionsWith()).run(FOREVER)).toBe("gave-up");
  });

  it("reserves memory for one trial of a conflict, not for them all", () => {
    const model = build(5000, { min: 0, max: 9 }, (_, x) => x.slice(0, 40).map((_, i) => binary("lt", x[i], x[i + 1])));
    const reserved = { once: 0, conflict: 0 };
    leastCost({ ...model, constraints: [] }, { reserve: (bytes) => (reserved.once += bytes) });
    const search = new ConflictSearch(model, {
      ...optionsWith({ reserve: (bytes) => (reserved.conflict += bytes) }),
      algorithm: "complete",
    });
    while (search.run({ work: 1e5, steps: Infinity }) === "paused");
    expect(search.conflict()).toHaveLength(10);
    expect(reserved.conflict).toBeLessThan(2 * reserved.once);
  });

  it("stops in the middle of set-up", () => {
    const stop = new Stop();
    const search = createCompleteSearch(
      compileModel(queens(900)),
      optionsWith({ stop, reserve: (bytes) => bytes > 1e6 && stop.request() }),
    );
    expect(search.run(FOREVER)).toBe("paused");
    expect(search.steps).toBe(0);
  });
});
