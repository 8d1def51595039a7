import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readDimacs } from "../library.js";
import { refusal } from "../test-support/refusal.js";

const PATH = "p edge 4 2\ne 1 2\ne 2 3\n";

test.each<[string, string | Uint8Array, RegExp?]>([
  ["plain", PATH],
  ["p col", PATH.replace("edge", "col")],
  ["p edges, with stray spaces and no last newline", "  p  edges\t4   2 \n\n e 1\t2 \n\ne 2 3"],
  ["a title and comments", `paths, part 2\nc first\n${PATH}c last\n# end\n`],
  ["UTF-16 with CRLF", Buffer.from(`\ufeff${PATH.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["gzipped Windows-1252", gzipSync(Buffer.from(`c café\n${PATH}`, "latin1"))],
  ["both directions, counted as lines", "p edge 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2"],
  ["both directions, counted as edges", "p edge 4 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2"],
  ["each edge counted twice", PATH.replace("4 2", "4 4"), /twice/],
  ["more edges than promised", PATH.replace("4 2", "4 1"), /promises 1/],
  ["a self-loop", "p edge 4 3\ne 1 2\ne 4 4\ne 2 3", /line 3: skipped a self-loop/],
  ["weights", `${PATH}n 1 5\n`, /weights are ignored/],
])("reads %s", (_, file, warning) => {
  const { graph, warnings } = readDimacs(file);
  expect([graph.vertexCount, Array.from(graph.edges)]).toEqual([4, [0, 1, 1, 2]]);
  expect(warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
});

test.each([
  ["", "EMPTY_FILE", undefined],
  ["1 2\n2 3", "BAD_DIMACS", 1],
  ["c x\ne 1 2\np edge 2 1", "BAD_DIMACS", 2],
  ["p cnf 3 1\n1 2 0", "BAD_DIMACS", 1],
  ["p band 3 2\ne 1 2 3", "BAD_DIMACS", 1],
  ["Title\n1 2\np edge 2 1\ne 1 2", "BAD_DIMACS", 2],
  ["p edge 0 0", "BAD_DIMACS", 1],
  ["p edge 4 3\ne 1 2\ne 2 3", "BAD_DIMACS", 1],
  [`${PATH}e 0 1`, "BAD_DIMACS", 4],
  [`${PATH}e 1 5`, "BAD_DIMACS", 4],
  [`${PATH}e 1`, "BAD_DIMACS", 4],
  [`${PATH}${PATH}`, "BAD_DIMACS", 4],
  ["p edge 999999999 999999999", "LIMIT_EXCEEDED", 1],
])("refuses %j", (text, reason, line) => {
  const error = refusal(() => readDimacs(text));
  expect([error.reason, error.facts.line]).toEqual([reason, line]);
});

test("refuses a gzip that expands past the limit", () => {
  const bomb = gzipSync(PATH + " ".repeat(100_000));
  expect(refusal(() => readDimacs(bomb, { limits: { maxFileBytes: 1000 } })).facts.limit).toBe("--max-file-bytes");
});
