import { expect, test } from "vitest";
import type { Layout } from "./layout.js";
import { drawSvg } from "./svg.js";
import { drawText } from "./text.js";

const given = new Set<number>();
const QUEENS: Layout = { kind: "queens", size: 3, given };
const GRID: Layout = { kind: "grid", side: 2, boxWidth: 2, boxHeight: 1, given };
const GRAPH: Layout = { kind: "graph", graph: { vertexCount: 3, edges: [0, 1, 1, 2] } };
const MODEL: Layout = {
  kind: "model",
  arrays: [
    { name: "x", first: 0, shape: [] },
    { name: "m", first: 1, shape: [2, 2] },
  ],
};

test.each<[Layout, number[], string]>([
  [QUEENS, [1, 2, 0], ". Q .\n. . Q\nQ . .\n"],
  [GRID, [1, 12, 2, 1], " 1 12\n-----\n 2  1\n"],
  [GRAPH, [0, 1, 0], "0 1 0\n"],
  [MODEL, [7, -1, 2, 3, 4], "x = 7\nm[0] = -1  2\nm[1] =  3  4\n"],
])("text of $kind", (layout, values, text) => {
  expect([...drawText(layout, values)].join("")).toBe(text);
});

test("a large board is one line of numbers", () => {
  const values = Array.from({ length: 50_001 }, (_, i) => i);
  expect([...drawText({ ...QUEENS, size: values.length }, values)].join("")).toBe(`${values.join(" ")}\n`);
});

test.each<[Layout, number[], RegExp, number]>([
  [QUEENS, [1, 2, 0], /fill="#d62828"/g, 2],
  [GRID, [1, 2, 2, 2], /fill="#d62828"/g, 3],
  [GRID, [1, 2, 2, 1], /fill="#d62828"/g, 0],
  [GRAPH, [0, 0, 1], /stroke="#d62828"[^>]*>\n<path[^>]*>\n<\/g>/g, 1],
])("the picture of $kind marks what clashes", (layout, values, mark, count) => {
  expect([...[...drawSvg(layout, values)].join("").matchAll(mark)]).toHaveLength(count);
});

test("a name stays text in a picture", () => {
  const svg = [...drawSvg({ kind: "model", arrays: [{ name: "<script>", first: 0, shape: [] }] }, [1])].join("");
  expect(svg).toContain("&#60;script&#62;");
});
