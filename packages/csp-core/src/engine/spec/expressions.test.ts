import { Random } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { allAssignments } from "../../test-support/brute-force.js";
import { randomModel } from "../../test-support/random-model.js";
import { accepts, refusal } from "../../test-support/refusal.js";
import { check } from "../check/check.js";
import { evaluate } from "../model/evaluate.js";
import type { Expression } from "../model/types.js";
import { compileModel } from "./compile.js";

const DECLARATIONS = {
  constants: [
    {
      name: "cost",
      values: [
        [1, 2, 3],
        [4, 5, 6],
      ],
    },
  ],
  variables: [
    { name: "x", min: -9, max: 9 },
    { name: "y", min: -9, max: 9 },
    { name: "flag", shape: [2], min: 0, max: 1 },
    { name: "cell", shape: [3, 3], min: 0, max: 99 },
  ],
};
const VALUES = [1, -7, 0, 1, 10, 11, 12, 20, 21, 22, 30, 31, 32];

const compile = (text: string) => compileModel({ ...DECLARATIONS, minimize: text });

test.each([
  ["1 + 2 * 3 - 4", 3],
  ["10 - 3 - 2", 5],
  ["-2 ^ 2", -4],
  ["2 ^ 3 ^ 2", 512],
  ["2 ** 3 * 2", 16],
  ["y / 2", -3],
  ["y % 4", -3],
  ["x / (x - 1)", NaN],
  ["x / (x - 1) != 5", 0],
  ["not x / (x - 1) == 5", 1],
  ["x<-1", 0],
  ["x = 1 && y ≤ −7", 1],
  ["x > 0 or y > 0 and false", 1],
  ["flag[0] -> flag[0] -> flag[0]", 1],
  ["flag[1] <-> flag[0]", 0],
  ["flag[1] xor flag[0]", 1],
  ["!flag[0] + 1", 2],
  ["flag[x] and true", 1],
  ["if(y < 0, abs(y), 1 / 0)", 7],
  ["sum(if(i > 0, cell[0][i - 1], 0) for i in 0..2)", 21],
  ["y in -8..-7", 1],
  ["y in [1, 3..5, -6]", 0],
  ["sum(cell)", 189],
  ["sum(cell[1])", 63],
  ["sum(cell[*][1])", 63],
  ["sum(cell[1..2, 0..1])", 102],
  ["sum(cell[2..1])", 0],
  ["sum(cell[i][j] for i in 0..2 for j in i..2 where j != 1)", 76],
  ["max(x, y, cost)", 6],
  ["min(cost[1], 5)", 4],
  ["count(flag, x) + count(cell, 11)", 2],
  ["all(flag) + 2 * any(flag)", 2],
  ["cell[x][2]", 22],
  ["cell[x][x + 1]", 22],
  ["cell[0][x + 2]", NaN],
  ["cell[x][x + 2]", NaN],
  ["cost[x][x - 2]", NaN],
  ["cost[x][0]", 4],
  ["[y, 5, x][x + 1]", 1],
  ["[3000000000, 4000000000][x]", 4000000000],
])("%s is %d", (text, value) => {
  const { objective } = compile(text);
  expect(objective && evaluate(objective.expression, VALUES)).toBe(value);
});

describe("a faulty expression is refused with its cause", () => {
  test.each([
    ["", "BAD_EXPRESSION", "found the end"],
    ["x +", "BAD_EXPRESSION", "found the end"],
    ["2x", "BAD_EXPRESSION", "character 2"],
    ["x * 1.5", "BAD_EXPRESSION", "integer"],
    ["(x + 1", "BAD_EXPRESSION", '")"'],
    ["0 < x < 5", "BAD_EXPRESSION", "between two comparisons"],
    ["cell + 1", "BAD_EXPRESSION", "the array cell"],
    ["abs(x, y)", "BAD_EXPRESSION", "1 arguments"],
    ["sum(i for i in 0..x)", "BAD_EXPRESSION", "known before the search"],
    ["cel[0][0]", "UNKNOWN_NAME", 'did you mean "cell"'],
    ["constructor(x)", "UNKNOWN_NAME", "the functions are"],
    ["sum(1 for x in 0..1)", "DUPLICATE_NAME", '"x"'],
    ["cell[3][0]", "BAD_INDEX", "outside 0..2"],
    ["cell[0][0][0]", "BAD_INDEX", "2 dimensions"],
    ["x[0]", "BAD_INDEX", "not an array"],
    ["sum(cell[x])", "BAD_INDEX", "single entry"],
    ["x and y", "INVALID_MODEL", "condition"],
    ["max(cell[1..0])", "INVALID_MODEL", "max(0, list)"],
    ["9007199254740993", "OVERFLOW", "9007199254740991"],
    ["2 ^ 53 - 1", "OVERFLOW", "could reach"],
    ["cell[0][0] ^ 9", "OVERFLOW", "could reach"],
    ["x * 4000000000000000", "OVERFLOW", "could reach"],
    ["sum(0..2000000000)", "LIMIT_EXCEEDED", "--max-model-bytes"],
    ["sum(1 for i in 0..99999 for j in 0..99999)", "LIMIT_EXCEEDED", "estimated at 1280"],
    ["sum(1 for i in 0..2000000000)", "LIMIT_EXCEEDED", "--max-model-bytes"],
  ])("%j", (text, reason, cause) => {
    const error = refusal(() => compile(text));
    expect(error).toMatchObject({ reason, facts: { field: "minimize" } });
    expect(error.message).toContain(cause);
  });

  const DEEP = 100_000;
  test.each([
    ["brackets", `${"(".repeat(DEEP)}x${")".repeat(DEEP)}`],
    ["signs", `${"-".repeat(DEEP)}x`],
    ["calls", `${"abs(".repeat(DEEP)}x${")".repeat(DEEP)}`],
    ["indices", `${"flag[".repeat(DEEP)}x${"]".repeat(DEEP)}`],
    ["quotients", `x${"/y".repeat(DEEP)}`],
    ["implications", `true${"->flag[0]".repeat(DEEP)}`],
    ["loops", `sum(1 ${Array.from({ length: DEEP }, (_, i) => `for i${i} in 0..0`).join(" ")})`],
    ["chains of quotients", `${"(".repeat(90)}x${`${"/y".repeat(190)})`.repeat(90)}`],
    ["counts, which multiply", `${"count(cell, ".repeat(30)}x${")".repeat(30)}`],
  ])("endlessly nested %s", (_, text) => {
    expect(refusal(() => compile(text)).reason).toBe("LIMIT_EXCEEDED");
  });
});

test("a long sum is not deep", () => {
  const { objective } = compile(`0${" + x".repeat(20_000)}`);
  expect(objective && evaluate(objective.expression, VALUES)).toBe(20_000);
});

test.each([
  ["x != y", "notEqual"],
  ["2 * (x - y) < sum(flag) + 3", "linear"],
  ["count(cell, 5) >= 2", "count"],
  ["x * y == 4", "expression"],
])("%s becomes a rule of the kind %s", (expression, kind) => {
  expect(compileModel({ ...DECLARATIONS, constraints: [{ expression }] }).constraints[0].kind).toBe(kind);
});

test("counting comparisons mean the same as rules and as numbers", () => {
  for (const operator of ["==", "!=", "<", "<=", ">", ">="]) {
    for (let bound = -1; bound <= 4; bound++) {
      for (const expression of [`count(b, 1) ${operator} ${bound}`, `${bound} ${operator} count(b, 1)`]) {
        const model = compileModel({
          variables: [{ name: "b", shape: [3], min: 0, max: 1 }],
          constraints: [{ expression }],
          minimize: expression,
        });
        const verdicts = [...allAssignments(model)].map((values) => check(model, values));
        expect(verdicts.map(({ feasible }) => Number(feasible))).toEqual(verdicts.map(({ objective }) => objective));
      }
    }
  }
});

function print(node: Expression): string {
  const list = (nodes: readonly Expression[]) => nodes.map(print).join(", ");
  // Adding 0 * x keeps an index from being constant, which out of range would be an error.
  const index = (at: Expression, first: number) => `${print(at)} - (${first}) + 0 * x[0]`;
  switch (node.op) {
    case "constant":
      return `(${node.value})`;
    case "variable":
      return `x[${node.variable}]`;
    case "sum":
      return `(${node.constant} + ${node.operands.map((operand, i) => `${node.coefficients[i]} * ${print(operand)}`).join(" + ")})`;
    case "abs":
      return `abs(${print(node.operand)})`;
    case "not":
      return `(not ${print(node.operand)})`;
    case "min":
    case "max":
    case "and":
    case "or":
      return `${{ min: "min", max: "max", and: "all", or: "any" }[node.op]}(${list(node.operands)})`;
    case "if":
      return `if(${list([node.test, node.ifTrue, node.ifFalse])})`;
    case "element":
      return `[${list(node.operands)}][${index(node.index, node.first)}]`;
    case "lookup":
      return `[${node.values.join(", ")}][${index(node.index, node.first)}]`;
    case "in":
      return `(${print(node.operand)} in [${Array.from(node.ranges, (end, i) => (i % 2 ? `..${end}` : `${i ? ", " : ""}${end}`)).join("")}])`;
    default: {
      const symbol = { mul: "*", div: "/", mod: "%", pow: "^", eq: "==", ne: "!=", lt: "<", le: "<=" }[node.op];
      return `(${print(node.left)} ${symbol} ${print(node.right)})`;
    }
  }
}

test("a random condition, written out and read back, holds for the same assignments", () => {
  const differences = [];
  let compared = 0;
  for (let seed = 0; seed < 1500; seed++) {
    const model = randomModel(seed, {
      kinds: ["expression"],
      variables: 3,
      constraints: 1,
      derived: false,
      costs: false,
    });
    const [rule] = model.constraints;
    if (rule.kind !== "expression") continue;
    const variables = Array.from(model.min, (min, i) => ({ name: `x${i}`, min, max: model.max[i] }));
    const expression = print(rule.expression).replace(/x\[(\d)\]/g, "x$1");
    const reread = compileModel({ variables, constraints: [{ expression }] });
    for (const values of allAssignments(model)) {
      compared++;
      if (check(reread, values).feasible !== check(model, values).feasible) differences.push({ expression, values });
    }
  }
  expect(differences).toEqual([]);
  expect(compared).toBeGreaterThan(10_000);
});

test("random tokens are accepted or refused, and never crash", () => {
  const random = new Random(1);
  const tokens =
    "x y cell flag cost i 0 1 2 99 [ ] [ ] ( ) ( ) , * + - / % ^ .. == < -> not and in for where sum max if count".split(
      " ",
    );
  const texts = Array.from({ length: 5000 }, () =>
    Array.from({ length: 1 + random.below(7) }, () => tokens[random.below(tokens.length)]).join(" "),
  );
  expect(texts.filter((text) => accepts(() => compile(text))).length).toBeGreaterThan(50);
});
