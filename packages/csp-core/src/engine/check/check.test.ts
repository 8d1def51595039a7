import { expect, test } from "vitest";
import { check } from "../../library.js";
import { KNAPSACK } from "../../test-support/examples.js";
import { refusal } from "../../test-support/refusal.js";
import { queens } from "../puzzles/queens.js";

test("a verdict names what is broken, and by how much", () => {
  expect(check(queens(4), [1, 3, 0, 2])).toMatchObject({ feasible: true, conflicts: 0, cost: 0, violations: [] });
  expect(check(queens(4), [0, 1, 2, 9])).toMatchObject({
    feasible: false,
    conflicts: 3,
    violations: [
      { name: "domain of queen[3]", amount: 1 },
      { name: "falling diagonals", amount: 2 },
    ],
  });
});

test("a soft constraint costs its weight once, and a maximised objective counts against it", () => {
  const spec = { ...KNAPSACK, constraints: [{ name: "light", weight: 7, expression: "load <= 10" }] };
  expect(check(spec, [1, 1, 1, 1])).toMatchObject({
    feasible: true,
    objective: 130,
    penalty: 7,
    cost: -123,
    violations: [{ name: "light", amount: 8, weight: 7 }],
  });
});

test("derived values are computed when left out, and judged when given", () => {
  expect(check(KNAPSACK, [0, 1, 0, 1])).toEqual(check(KNAPSACK, [0, 1, 0, 1, 7]));
  expect(check(KNAPSACK, [1, 1, 1, 1, 7]).violations).toEqual([{ name: "definition of load", amount: 11, weight: 0 }]);
});

test("an undefined objective is no solution", () => {
  const spec = { variables: [{ name: "x", min: 0, max: 1 }], minimize: "1 / x" };
  expect(check(spec, [0])).toMatchObject({
    feasible: false,
    objective: undefined,
    violations: [{ name: "objective" }],
  });
});

test("only the first thousand violations are listed, hard ones first", () => {
  const constraints = [
    { forEach: "i in 1..1500", weight: 1, expression: "x == i" },
    { name: "hard", expression: "x == 1" },
  ];
  const { violations, violationCount, penalty } = check(
    { variables: [{ name: "x", min: 0, max: 1 }], constraints },
    [0],
  );
  expect([violations.length, violations[0].name, violationCount, penalty]).toEqual([1000, "hard", 1501, 1500]);
});

test("the wrong number of values, or a fraction, is refused", () => {
  expect(refusal(() => check(queens(4), [1, 3, 0])).facts).toMatchObject({ value: 3, expected: "4" });
  expect(refusal(() => check(queens(4), [1, 3, 0, 2.5])).facts.field).toBe("values[3]");
});
