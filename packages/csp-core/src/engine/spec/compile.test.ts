import { stopOf } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { allAssignments, bruteForce } from "../../test-support/brute-force.js";
import { refusal } from "../../test-support/refusal.js";
import { namedCount } from "../model/names.js";
import { UNSET } from "../model/types.js";
import { compileModel } from "./compile.js";
import { Interrupted, MemoryAccount } from "./memory-account.js";
import type { ConstraintSpec } from "./spec.js";

const variables = [{ name: "x", shape: [4], min: 0, max: 3 }];
const distinct = (...numbers: number[]) => new Set(numbers).size === numbers.length;

describe("each kind of rule holds exactly where its definition does", () => {
  const cases: [ConstraintSpec, (x: number[]) => boolean][] = [
    [{ allDifferent: { variables: "x" } }, (x) => distinct(...x)],
    [
      { allDifferent: { variables: ["x"], offsetStep: -1, offsets: [0, 0, 0, 2] } },
      ([a, b, c, d]) => distinct(a, b - 1, c - 2, d - 1),
    ],
    [
      { allDifferent: { variables: ["x[0..1]", "x[2] + 1", "2 * x[3]", 3] } },
      ([a, b, c, d]) => distinct(a, b, c + 1, 2 * d, 3),
    ],
    [{ allDifferent: { variables: "x", offsets: [0, 1000, 1001, 0] } }, ([a, b, c, d]) => a !== d && b !== c + 1],
    [
      { linear: { variables: ["x", "x[0]"], coefficients: [2, -1, 0, 1, 1], equalTo: 4 } },
      ([a, b, , d]) => 3 * a - b + d === 4,
    ],
    [{ linear: { variables: "x[0], x[1]", notEqualTo: 3 } }, ([a, b]) => a + b !== 3],
    [{ linear: { variables: "x[1..3]", atLeast: 2, atMost: 4 } }, ([, b, c, d]) => b + c + d >= 2 && b + c + d <= 4],
    [
      {
        notEqual: {
          variables: "x[1..3]",
          pairs: [
            [0, 1],
            [1, 2],
          ],
        },
      },
      ([, b, c, d]) => b !== c && c !== d,
    ],
    [
      {
        table: {
          variables: "x[3], x[0]",
          tuples: [
            [1, 2],
            [0, 0],
          ],
        },
      },
      ([a, , , d]) => (d === 1 && a === 2) || a + d === 0,
    ],
    [{ table: { variables: "x[0..1]", tuples: [1, 2], forbidden: true } }, ([a, b]) => a !== 1 || b !== 2],
    [{ element: { index: "x[0]", items: ["x[1]", 2, "x[2]"], value: "x[3]" } }, ([a, b, c, d]) => [b, 2, c][a] === d],
    [{ count: { variables: "x", values: [3, 1], equalTo: 3 } }, (x) => x.filter((value) => value % 2).length === 3],
    [
      { cardinality: { variables: "x", values: [2, 0], atLeast: [1, 0], atMost: [2, 0] } },
      (x) => !x.includes(0) && [1, 2].includes(x.filter((value) => value === 2).length),
    ],
    [{ circuit: { variables: "x" } }, (x) => distinct(x[0], x[x[0]], x[x[x[0]]], 0) && x[x[x[x[0]]]] === 0],
    [{ inverse: { variables: "x[0..1]", inverse: "x[2..3]" } }, (x) => ["0101", "1010"].includes(x.join(""))],
    [
      { cumulative: { starts: "x[0..2]", durations: [2, 1, 2], demands: [1, 2, 1], capacity: "x[3]" } },
      ([a, b, c, d]) =>
        [0, 1, 2, 3, 4].every(
          (t) => Number(t === a || t === a + 1) + 2 * Number(t === b) + Number(t === c || t === c + 1) <= d,
        ),
    ],
    [
      { disjunctive: { starts: "x[0..1]", durations: ["x[2]", 2] } },
      ([a, b, c]) => c === 0 || a + c <= b || b + 2 <= a,
    ],
    [{ function: { variables: "x[2], x[0]", holds: ([c, a]) => c > a } }, ([a, , c]) => c > a],
    [{ function: { variables: "x[0]", violation: ([a]) => a / 10 } }, ([a]) => a === 0],
    [
      { forEach: ["i in 0..3", "j in i + 1..3 where j - i != 2"], expression: "x[i] <= x[j]" },
      ([a, b, c, d]) => a <= b && b <= c && c <= d,
    ],
  ];
  const everything = Array.from(allAssignments(compileModel({ variables })), (values) => [...values]);

  test.each(cases)("%j", (constraint, holds) => {
    const model = compileModel({ variables, constraints: [constraint] });
    const solutions = bruteForce(model).solutions.map((values) => [...values.subarray(0, namedCount(model))]);
    expect(solutions).toEqual(everything.filter(holds));
    expect(solutions.length).toBeGreaterThan(0);
  });
});

test("a derived array follows its expression, and its domain is a constraint", () => {
  const gap = { name: "gap", shape: [3], indices: ["i"], expression: "x[i + 1] - x[i]", min: 1 };
  expect(bruteForce(compileModel({ variables: [...variables, gap] })).solutions).toEqual([
    Int32Array.of(0, 1, 2, 3, 1, 1, 1),
  ]);
});

test("fixed values narrow domains, and a start may be partial", () => {
  const model = compileModel({ variables, fixed: { "x[0..1]": 2 }, start: { variables: ["x[3]"], values: [1] } });
  expect([[...model.min], [...model.max], model.start]).toEqual([
    [2, 2, 0, 0],
    [2, 2, 3, 3],
    Int32Array.of(2, 2, UNSET, 1),
  ]);
});

test("a fixed value wins over a start, so that an old result can seed a changed model", () => {
  expect(compileModel({ variables, fixed: { "x[1]": 3 }, start: { values: [0, 1, 2, 0] } }).start).toEqual(
    Int32Array.of(0, 3, 2, 0),
  );
});

test("constraints are named by their name, text or place, with their indices", () => {
  const constraints = [
    { name: "rises", forEach: "i in 0..1", expression: "x[i] < x[i + 1]" },
    { expression: "x[0] == 1" },
    { circuit: { variables: "x" } },
    { name: "apart", weight: 2, notEqual: { variables: "x", pairs: [0, 1, 2, 3] } },
  ];
  expect(compileModel({ variables, constraints }).constraints.map(({ name }) => name)).toEqual([
    "rises (i=0)",
    "rises (i=1)",
    "x[0] == 1",
    "constraints[2].circuit",
    "apart (pair 0)",
    "apart (pair 1)",
  ]);
});

test("protobuf's other spellings are read too", () => {
  const camel = compileModel({ variables, constraints: [{ linear: { variables: ["x"], atMost: 5 } }] });
  expect(
    compileModel({ version: 0, variables, start: null, constraints: [{ linear: { variables: ["x"], at_most: "5" } }] }),
  ).toEqual(camel);
});

test("a domain of 2^32 - 1 values takes no room, and a product of two is compared exactly", () => {
  const wide = [{ name: "x", shape: [2], min: -(2 ** 31 - 1), max: 2 ** 31 - 1 }];
  expect(compileModel({ variables: wide, constraints: [{ expression: "x[0] * x[1] == 91" }] }).variableCount).toBe(2);
  expect(
    refusal(() => compileModel({ variables: wide, constraints: [{ expression: "x[0] * x[1] + 1 == 92" }] })).reason,
  ).toBe("OVERFLOW");
  expect(
    refusal(() => compileModel({ variables: wide, constraints: [{ expression: "x[0] * x[0] < x[1] * x[1]" }] })).reason,
  ).toBe("OVERFLOW");
});

describe("a faulty model is refused, with the field at fault", () => {
  const rule = (constraint: object) => ({ variables, constraints: [constraint] });
  const declare = (variable: object) => ({ variables: [{ name: "x", ...variable }] });
  test.each([
    [{ variables, constrains: [] }, "UNKNOWN_FIELD", "constrains"],
    [{ version: 2, variables, novelty: 1 }, "UNSUPPORTED_VERSION", "version"],
    [{}, "INVALID_MODEL", "variables"],
    [[], "INVALID_MODEL", undefined],
    [declare({ min: 3, max: 2 }), "EMPTY_DOMAIN", "variables[0]"],
    [declare({ values: [] }), "EMPTY_DOMAIN", "variables[0]"],
    [declare({}), "EMPTY_DOMAIN", "variables[0]"],
    [declare({ min: 0 }), "MISSING_FIELD", "variables[0].max"],
    [declare({ min: 0, max: 2 ** 31 }), "INVALID_MODEL", "variables[0].max"],
    [declare({ min: 0.5, max: 2 }), "INVALID_MODEL", "variables[0].min"],
    [declare({ name: "a b", values: [1] }), "INVALID_MODEL", "variables[0].name"],
    [declare({ shape: [999999999, 999999999], values: [1] }), "LIMIT_EXCEEDED", "variables[0]"],
    [declare({ expression: "x + 1" }), "UNKNOWN_NAME", "variables[0].expression"],
    [{ variables: [...variables, ...variables] }, "DUPLICATE_NAME", "variables[1]"],
    [{ variables: [...variables, { name: "y", expression: "x[0] * 2 ^ 31" }] }, "OVERFLOW", "variables[1]"],
    [
      { variables, constants: [{ name: "c", shape: [2, 2], values: [[1, 2], [3]] }] },
      "INVALID_MODEL",
      "constants[0].values[1]",
    ],
    [{ variables, fixed: { "x[1]": 4 } }, "VALUE_OUTSIDE_DOMAIN", 'fixed["x[1]"]'],
    [{ variables, start: { values: [0, 0, 9, 0] } }, "VALUE_OUTSIDE_DOMAIN", "start.values"],
    [{ variables, start: { values: [0] } }, "INVALID_MODEL", "start"],
    [{ variables, minimize: "x[0]", maximize: "x[1]" }, "INVALID_MODEL", undefined],
    [rule({}), "INVALID_MODEL", "constraints[0]"],
    [rule({ expression: "true", circuit: { variables: "x" } }), "INVALID_MODEL", "constraints[0]"],
    [rule({ expression: "x[0] + 1" }), "INVALID_MODEL", "constraints[0].expression"],
    [rule({ expression: "true", weight: -1 }), "INVALID_MODEL", "constraints[0].weight"],
    [rule({ expression: "true", forEach: ["i in 0..2000000000"] }), "LIMIT_EXCEEDED", "constraints[0]"],
    [rule({ allDifferent: { variable: "x" } }), "UNKNOWN_FIELD", "constraints[0].allDifferent.variable"],
    [rule({ allDifferent: { variables: "x", offsetStep: 2 ** 30 } }), "OVERFLOW", "constraints[0].allDifferent"],
    [rule({ linear: { variables: "x" } }), "INVALID_MODEL", "constraints[0].linear"],
    [rule({ linear: { variables: "x", coefficients: [1], atMost: 1 } }), "INVALID_MODEL", "constraints[0].linear"],
    [rule({ linear: { variables: "x[0]", coefficients: [2 ** 52], atMost: 1 } }), "OVERFLOW", "constraints[0].linear"],
    [rule({ notEqual: { variables: "x", pairs: [0, 4] } }), "INVALID_MODEL", "constraints[0].notEqual.pairs[1]"],
    [rule({ weight: 1, notEqual: { variables: "x", pairs: [0, 1, 2] } }), "INVALID_MODEL", "constraints[0].notEqual"],
    [
      rule({
        table: {
          variables: "x[0..1]",
          tuples: [
            [1, 2, 3],
            [1, 2, 3],
          ],
        },
      }),
      "INVALID_MODEL",
      "constraints[0].table.tuples",
    ],
    [rule({ disjunctive: { starts: "x[0]", durations: [-1] } }), "INVALID_MODEL", "constraints[0].disjunctive"],
    [rule({ function: { variables: "x", holds: "process.exit()" } }), "INVALID_MODEL", "constraints[0].function.holds"],
  ])("%j", (spec, reason, field) => {
    const error = refusal(() => compileModel(spec));
    expect([error.reason, error.facts.field]).toEqual([reason, field]);
  });
});

test("reading a large model reserves its memory, and heeds the stop", () => {
  const spec = { variables, constraints: [{ forEach: "i in 0..999", expression: "x[0] != i" }] };
  let reserved = 0;
  compileModel(spec, new MemoryAccount({ reserve: (bytes) => (reserved += bytes) }));
  expect(reserved).toBeGreaterThan(500_000);
  expect(() => compileModel(spec, new MemoryAccount({ stop: stopOf({ signal: AbortSignal.abort() }) }))).toThrow(
    Interrupted,
  );
});
