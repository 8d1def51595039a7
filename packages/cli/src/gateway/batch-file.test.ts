import { InputError } from "@puzzled/runtime";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readBatch } from "./batch-file.js";

const item = (source) => `{"knightGetDistance": {"source": "${source}"}}`;
const read = (text) => readBatch(Buffer.from(text));

test.each([
  ["lines", `${item("A1")}\n\n${item("B2")}`],
  ["a title and comments", `My batch\r\n# first\r\n${item("A1")}\r\n// second\r\n${item("B2")}\r\n`],
  ["a list", `[\n${item("A1")},\n${item("B2")},\n]`],
  ["a request", `{"items": [${item("A1")}, ${item("B2")}]}`],
])("%s", (_, text) => {
  expect(read(text).items.map(({ request }) => request.value.source)).toEqual(["A1", "B2"]);
});

test("a request keeps its concurrency", () => {
  expect(read(`{"items": [${item("A1")}], "concurrency": 3}`).concurrency).toBe(3);
});

test.each([
  [`Title\n${item("A1")}\n{"knightDistance": {}}`, /^line 3: .*knightDistance/],
  [`{"items": [${item("A1")}], "bogus": 1}`, /bogus/],
  [`[\n${item("A1")},\n{"knightGetDistance": {"source" "B2"}}\n]`, /^line 3: the JSON is broken/],
  [`[\n${item("A1")}\n${item("B2")}]`, /^line 3: the JSON is broken/],
  [`${item("A1")}\n{"knightGetDistance": {`, /^line 2: the JSON is broken/],
  [`${item("A1")}]\n${item("B2")}`, /the JSON is broken/],
  ["just a title\n", /^line 1: /],
  ["# nothing\n", /no items/],
  [`knightGetDistance": {"source": "A1"}}\n${item("B2")}`, /^line 1: the JSON is broken/],
  ["[".repeat(100_000), /nested/],
])("a broken file names its fault (%#)", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("any mix of its tokens gives items or an input error", () => {
  const token = fc.constantFrom("{", "}", "[", "]", ",", ":", '"items"', '"', "1", "null", "\n", "#", item("A1"));
  const property = fc.property(fc.array(token, { maxLength: 12 }), (tokens) => {
    try {
      return Array.isArray(read(tokens.join("")).items);
    } catch (error) {
      return error instanceof InputError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
