import { expect, test } from "vitest";
import { shareOut } from "./shares.js";

test.for([
  { held: [0, 0], waiting: [9, 9], free: 5, expected: [3, 2] },
  { held: [3, 1], waiting: [9, 9], free: 2, expected: [0, 2] },
  { held: [0, 0], waiting: [1, 9], free: 5, expected: [1, 4] },
  { held: [4, 0], waiting: [9, 9], free: -3, expected: [0, 1] },
])("$free free workers are shared as $expected", ({ held, waiting, free, expected }) => {
  const queues = held.map((count, index) => ({ held: count, waiting: waiting[index] }));
  expect([...shareOut(queues, free).values()]).toEqual(expected);
});
