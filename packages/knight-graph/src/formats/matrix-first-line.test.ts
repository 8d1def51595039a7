import { expect, test } from "vitest";
import { distance, readMatrix } from "../index.js";

test.each([
  ["0,x\n1,0\n", "x"],
  ["0,x,3\n1,0,2\n3,2,0\n", "x"],
  ["0,l,0,0\n1,0,1,2\n2,1,0,1\n3,2,1,0\n", "l"],
  ["0 x x\n1 0 1\n2 1 0\n", "x"],
])("a stray cell in the first row of %j is refused", (text, value) => {
  expect(() => readMatrix(text)).toThrow(
    expect.objectContaining({ reason: "BAD_CELL", facts: expect.objectContaining({ line: 1, value }) }),
  );
});

test("a header of words may have a number in its corner", () => {
  expect(distance(readMatrix("0,a,b\n1,0,1\n2,0,0\n"), "a", "b")).toBe(1);
});

test.each([",", " "])("a header after # gives labels only when that is stated, with %j between cells", (separator) => {
  const text = `# ${"a,b,c\n0,1,0\n0,0,1\n0,0,0\n".replaceAll(",", separator)}`;
  expect(distance(readMatrix(text), "1", "3")).toBe(2);
  expect(distance(readMatrix(text, { labels: "columns" }), "a", "c")).toBe(2);
});
