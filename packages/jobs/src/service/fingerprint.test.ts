import { SolveStreamRequestSchema } from "@puzzled/api/csp";
import { BatchRequestSchema } from "@puzzled/api/gateway";
import { encode } from "@puzzled/rpc/server";
import { expect, test } from "vitest";
import { Fingerprint } from "./fingerprint.js";

function sumOf(schema, request) {
  const fingerprint = new Fingerprint();
  fingerprint.add(schema, encode(schema, request));
  return String(fingerprint);
}

const fixing = (fixed) => ({ problem: { kind: { case: "model", value: { fixed } } } });
const batchOf = (...requests) => ({ items: requests.map((value) => ({ request: { case: "cspSolve", value } })) });

test("the order of a map's entries makes no difference", () => {
  const [one, other] = [fixing({ a: 1, b: 2 }), fixing({ b: 2, a: 1 })];
  expect(sumOf(SolveStreamRequestSchema, one)).toBe(sumOf(SolveStreamRequestSchema, other));
  expect(sumOf(BatchRequestSchema, batchOf(one))).toBe(sumOf(BatchRequestSchema, batchOf(other)));
});

test("any other change does", () => {
  const queens = (size) => ({ problem: { kind: { case: "queens", value: { size } } } });
  const magic = { problem: { kind: { case: "magicSquare", value: {} } } };
  const requests = [
    {},
    queens(0),
    magic,
    queens(8),
    queens(9),
    { ...queens(8), options: { seed: 1 } },
    fixing({ a: 1, b: 2 }),
    fixing({ a: 2, b: 1 }),
  ];
  expect(new Set(requests.map((request) => sumOf(SolveStreamRequestSchema, request))).size).toBe(requests.length);
  const pairs = requests.flatMap((first) =>
    requests.map((second) => sumOf(BatchRequestSchema, batchOf(first, second))),
  );
  expect(new Set(pairs).size).toBe(pairs.length);
});
