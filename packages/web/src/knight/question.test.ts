import { expect, test } from "vitest";
import { FIRST_QUESTION, fileName, onBoard } from "./question.js";

test("files are lettered as in a spreadsheet", () => {
  expect([0, 25, 26, 49].map(fileName)).toEqual(["A", "Z", "AA", "AX"]);
});

test("a smaller board draws the ends in, and leaves out the blocks beyond it", () => {
  const blocked = [
    { x: 2, y: 2 },
    { x: 3, y: 2 },
  ];
  expect(onBoard({ ...FIRST_QUESTION, width: 3, blocked })).toMatchObject({
    target: { x: 2, y: 7 },
    blocked: [blocked[0]],
  });
});
