import { Random } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { coloring } from "../engine/puzzles/coloring.js";
import { sudoku } from "../engine/puzzles/sudoku.js";
import { compileModel } from "../engine/spec/compile.js";
import { readDimacs, readModel, readSudoku } from "../library.js";
import { filledSudoku, KNAPSACK, mycielski, toDimacs } from "../test-support/examples.js";
import { accepts } from "../test-support/refusal.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1500);
const SCRAPS = [
  ...' \n\t,;|-+.*[]{}():"0159aeZé',
  "",
  "",
  "..",
  "99999999999",
  "-1",
  "null",
  "[]",
  "1e400",
  "p ",
  "for i in 0..9",
];
const limits = { maxModelBytes: 2 ** 22, maxVariables: 10_000 };

function mutate(text: string, random: Random): string {
  const at = random.below(text.length);
  const from = random.below(text.length);
  const insert =
    random.below(4) === 0 ? text.slice(from, from + random.below(20)) : SCRAPS[random.below(SCRAPS.length)];
  const mutant = text.slice(0, at) + insert + text.slice(at + random.below(3));
  return random.below(3) === 0 ? mutate(mutant, random) : mutant;
}

const EVERY_RULE = {
  ...KNAPSACK,
  fixed: { "take[0]": 0 },
  start: { variables: ["take[1..2]"], values: [1, 0] },
  constraints: [
    { forEach: ["k in 0..1"], weight: 2, allDifferent: { variables: ["take[k..k+1]", "load + 1"], offsetStep: 1 } },
    { linear: { variables: "take", coefficients: [1, 2, 3, 4], atMost: 9 } },
    { notEqual: { variables: "take", pairs: [[0, 1]] } },
    { table: { variables: "take[0..1]", tuples: [[0, 1]] } },
    { element: { index: "take[0]", items: "weight", value: 5 } },
    { cardinality: { variables: "take", values: [1], atMost: [3] } },
    { cumulative: { starts: "take", durations: "weight", demands: "worth", capacity: 200 } },
  ],
};

test.each<[string, string, (text: string) => unknown]>([
  ["model", JSON.stringify(EVERY_RULE), (text) => readModel(text, { limits })],
  ["graph", toDimacs(mycielski(3)), (text) => compileModel(coloring(readDimacs(text, { limits }).graph))],
  [
    "sudoku",
    `Title\n${filledSudoku(2, 2)
      .join(" ")
      .replace(/(. .) (. .) ?/g, "$1 | $2\n")}`,
    (text) => compileModel(sudoku(readSudoku(text))),
  ],
])("a damaged %s file is read or refused, and never crashes", (_, text, read) => {
  const random = new Random(9);
  const accepted = Array.from({ length: ROUNDS }, () => mutate(text, random)).filter((mutant) =>
    accepts(() => read(mutant)),
  );
  expect(accepted.length).toBeGreaterThan(ROUNDS / 100);
  expect(accepted.length).toBeLessThan(ROUNDS);
});
