import { Random, Stop } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { sortedSet } from "../engine/model/domain.js";
import { compileModel } from "../engine/spec/compile.js";
import { MemoryAccount } from "../engine/spec/memory-account.js";
import { parseJson } from "./json.js";

const SIZE = 300_000;
const wide = { name: "x", shape: [SIZE], min: 0, max: SIZE - 1 };

/** Counts the polls that come after the last reservation, which is when only passes over the finished lists remain. */
function latePolls(spec) {
  let polls = 0;
  const stop = Object.defineProperty(new Stop(), "requested", { get: () => ++polls < 0 });
  const reserve = () => {
    polls = 0;
  };
  compileModel(spec, new MemoryAccount({ stop, reserve }));
  return polls;
}

test.each([
  { variables: [wide, { name: "total", expression: "sum(x) / 1000" }] },
  { variables: [wide], minimize: "max(x)" },
  { variables: [wide], minimize: "x[x[0]]" },
  { variables: [wide], constraints: [{ expression: "sum(x) + x[0] <= 5" }] },
  { variables: [wide], constraints: [{ expression: "count(x, 3) <= 5" }] },
  { variables: [wide], fixed: { x: 1 } },
])("the stop is polled throughout each pass over a long list: case %#", (spec) => {
  expect(latePolls(spec)).toBeGreaterThan(SIZE / 20_000);
});

test("picks from one array share its entries", () => {
  const memory = new MemoryAccount();
  const constants = [{ name: "d", shape: [500, 500], values: new Int32Array(250_000) }];
  const variables = [{ name: "x", shape: [500], min: 0, max: 499 }];
  compileModel({ constants, variables, minimize: "sum(d[x[i]][x[x[i]]] for i in 0..499)" }, memory);
  expect(memory.used).toBeLessThan(4e6);
});

test("JSON reads as JSON.parse has it, with long lists of integers packed or not", () => {
  const random = new Random(1);
  const leaves = [7, -3, 0, 2 ** 31, 1.5, "a", null, true];
  const draw = (depth) => {
    const kind = depth === 0 ? 0 : random.below(4);
    if (kind === 0) return leaves[random.below(leaves.length)];
    if (kind === 1) return { a: draw(depth - 1), b: draw(depth - 1) };
    const length = kind === 2 ? random.below(4) : 60 + random.below(100);
    return Array.from({ length }, () => (random.below(length) === 0 ? draw(depth - 1) : random.int32()));
  };
  const unpack = (_, value) => (value instanceof Int32Array ? [...value] : value);
  for (let round = 0; round < 200; round++) {
    const text = JSON.stringify(draw(4));
    expect(JSON.stringify(parseJson(text, new MemoryAccount(), false))).toBe(text);
    expect(JSON.stringify(parseJson(text, new MemoryAccount(), true), unpack)).toBe(text);
  }
});

test("a long list of numbers reserves at most 16 bytes for each, and no less than it holds", () => {
  let reserved = 0;
  const reserve = (bytes) => {
    reserved += bytes;
  };
  const memory = new MemoryAccount({ reserve });
  expect(parseJson(`[${"1,".repeat(SIZE)}1]`, memory, true)).toBeInstanceOf(Int32Array);
  expect(reserved / SIZE).toBeGreaterThan(4);
  expect(reserved / SIZE).toBeLessThan(16);
});

test("a set too long to sort at once comes out the same", () => {
  const random = new Random(2);
  const values = Int32Array.from({ length: 100_000 }, (_, i) => (i % 2 ? random.int32() : random.below(9) - 4));
  expect(sortedSet(values).join()).toBe([...new Set(values.toSorted())].join());
});
