import { describe, expect, test } from "vitest";
import { allAssignments } from "../../test-support/brute-force.js";
import { randomModel } from "../../test-support/random-model.js";
import { boundsOf } from "./bounds.js";
import { inRanges, rangesOf } from "./domain.js";
import { divide, evaluate, modulo, power } from "./evaluate.js";
import { childrenOf } from "./scope.js";
import type { Expression } from "./types.js";

const nodesOf = (root: Expression): Expression[] => [root, ...childrenOf(root).flatMap(nodesOf)];

test("the bounds of every node hold each value it takes", () => {
  const operators = new Set<string>();
  const escapes = [];
  for (let seed = 0; seed < 1000; seed++) {
    const model = randomModel(seed, { kinds: ["expression"], variables: 3 });
    const nodes = model.constraints.flatMap((rule) => (rule.kind === "expression" ? nodesOf(rule.expression) : []));
    const bounds = nodes.map((node) => boundsOf(node, model));
    for (const values of allAssignments(model)) {
      for (const [i, node] of nodes.entries()) {
        const value = evaluate(node, values);
        operators.add(node.op);
        if (value < bounds[i].min || value > bounds[i].max || Object.is(value, -0)) escapes.push({ seed, node, value });
      }
    }
  }
  expect(escapes).toEqual([]);
  expect(operators.size).toBe(21);
});

describe("arithmetic agrees with BigInt", () => {
  const numbers = [0, 1, 2, 3, 7, 2 ** 31 - 1, 2 ** 52 + 1, 2 ** 53 - 1].flatMap((n) => (n === 0 ? [0] : [n, -n]));

  test("division and remainder", () => {
    for (const a of numbers) {
      for (const b of numbers) {
        expect(divide(a, b)).toBe(b === 0 ? NaN : Number(BigInt(a) / BigInt(b)));
        expect(modulo(a, b)).toBe(b === 0 ? NaN : Number(BigInt(a) % BigInt(b)));
      }
    }
  });

  test("powers", () => {
    for (let base = -12; base <= 12; base++) {
      for (let exponent = 0; exponent <= 53; exponent++) {
        const exact = Number(BigInt(base) ** BigInt(exponent));
        if (Number.isSafeInteger(exact)) expect(power(base, exponent)).toBe(exact);
        else expect(Math.abs(power(base, exponent))).toBeGreaterThan(Number.MAX_SAFE_INTEGER);
      }
    }
    expect([power(2, -1), power(1, -3), power(-1, -3), power(0, -1), power(NaN, 0)]).toEqual([0, 1, -1, NaN, NaN]);
  });
});

test("ranges hold exactly the values they were made from", () => {
  const values = [7, -2, 3, 4, 5, 3, 9];
  for (let value = -4; value < 12; value++) expect(inRanges(rangesOf(values), value)).toBe(values.includes(value));
  expect(inRanges(rangesOf(values), NaN)).toBe(false);
});
