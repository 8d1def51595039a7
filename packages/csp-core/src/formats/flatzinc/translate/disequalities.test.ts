import { Random } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { finish } from "../../../engine/finish.js";
import type { Rule } from "../../../engine/model/types.js";
import { MemoryAccount } from "../../../engine/spec/memory-account.js";
import { printed, solutionsIn } from "../test-support/printed.js";
import { type Disequality, rulesForDisequalities } from "./disequalities.js";

const upTo = (count: number) => Array.from({ length: count }, (_, i) => i);
const pairsOf = <T>(items: T[]) => items.flatMap((a, i) => items.slice(i + 1).map((b) => [a, b]));
const rulesFor = (pairs: Disequality[]) => finish(rulesForDisequalities(pairs, new MemoryAccount()));
const queens = (n: number) => pairsOf(upTo(n)).flatMap(([a, b]) => [b - a, 0, a - b].map((gap) => ({ a, b, gap })));

function canonical(pairs: Disequality[]): string[] {
  return [...new Set(pairs.map(({ a, b, gap }) => (a < b ? `${a},${b},${gap}` : `${b},${a},${-gap}`)))].sort();
}

function spelledOut(rule: Rule): Disequality[] {
  if (rule.kind === "linear") return [{ a: rule.variables[0], b: rule.variables[1], gap: rule.constant }];
  if (rule.kind === "notEqual") {
    return upTo(rule.pairs.length / 2).map((i) => ({ a: rule.pairs[2 * i], b: rule.pairs[2 * i + 1], gap: 0 }));
  }
  if (rule.kind !== "allDifferent") throw new Error(`unexpected ${rule.kind}`);
  const { variables, offsets = new Int32Array(variables.length) } = rule;
  return pairsOf(upTo(variables.length)).map(([i, j]) => ({
    a: variables[i],
    b: variables[j],
    gap: offsets[j] - offsets[i],
  }));
}

describe("gathering disequalities", () => {
  it("finds the three all-differents of queens", () => {
    expect(rulesFor(queens(30)).map(({ kind }) => kind)).toEqual(["allDifferent", "allDifferent", "allDifferent"]);
  });

  it("finds the rows, columns and boxes of a sudoku", () => {
    const units = (cell: number) => [
      cell % 9,
      Math.floor(cell / 9),
      Math.floor(cell / 27) * 3 + Math.floor((cell % 9) / 3),
    ];
    const pairs = pairsOf(upTo(81)).filter(([a, b]) => units(a).some((unit, i) => unit === units(b)[i]));
    const rules = rulesFor(pairs.map(([a, b]) => ({ a, b, gap: 0 })));
    expect(rules.map((rule) => rule.kind === "allDifferent" && rule.variables.length)).toEqual(Array(27).fill(9));
  });

  it("leaves a random graph as one list of pairs", () => {
    const random = new Random(1);
    const edges = pairsOf(upTo(125)).filter(() => random.below(2) === 0);
    expect(rulesFor(edges.map(([a, b]) => ({ a, b, gap: 0 }))).map(({ kind }) => kind)).toEqual(["notEqual"]);
  });

  it("says exactly what the pairs say", () => {
    const random = new Random(2);
    let withCliques = 0;
    for (let round = 0; round < 300; round++) {
      const pairs = upTo(1 + random.below(3)).flatMap(() => {
        const spread = random.below(3) + 1;
        const members = random
          .shuffle(upTo(12))
          .slice(random.below(8))
          .map((variable) => [variable, random.below(spread)]);
        return pairsOf(members).map(([[a, p], [b, q]]) => ({ a, b, gap: q - p }));
      });
      const kept = random.shuffle(pairs).slice(random.below(2));
      const rules = rulesFor(kept);
      expect(canonical(rules.flatMap(spelledOut))).toEqual(canonical(kept));
      if (rules[0].kind === "allDifferent") withCliques++;
    }
    expect(withCliques).toBeGreaterThan(100);
  });

  it("keeps the 92 solutions of 8 queens", async () => {
    const items = [
      ...upTo(8).map((i) => `var 1..8: q${i} :: output_var;`),
      ...queens(8).map(({ a, b, gap }) => `constraint int_lin_ne([-1, 1], [q${b}, q${a}], ${gap});`),
    ];
    const { output } = await printed(`${items.join("\n")} solve satisfy;`, { allSolutions: true });
    expect(solutionsIn(output).length).toBe(92);
  });
});
