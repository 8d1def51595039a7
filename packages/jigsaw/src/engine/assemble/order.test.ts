import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { createPuzzle, solve } from "../../index.js";
import { damagedPuzzle } from "../../test-support/damaged-puzzle.js";
import { cutPuzzle, randomWord } from "../../test-support/plain-puzzle.js";
import { DAMAGED_ENGINE_VERSION, ENGINE_VERSION } from "./token.js";

const PUZZLES = {
  walked: cutPuzzle(140, 70, 1, (random) => randomWord(24, random)),
  flooded: cutPuzzle(30, 30, 2, (random) => randomWord(10, random)),
  deduced: cutPuzzle(24, 24, 3, (random) => randomWord(4, random)),
  guessed: cutPuzzle(6, 6, 4, (random) => randomWord(1, random)),
};

// A client resumes a stream on whichever replica answers, and so on another release during a
// rollout. If a change moves one of these digests, raise ENGINE_VERSION along with it.
it("keeps the order of the placements within a version of the engine", async () => {
  const digests = {};
  for (const [name, plain] of Object.entries(PUZZLES)) {
    const { piece, x, y, turns } = (await solve(createPuzzle(plain), { seed: 1 })).placements;
    digests[name] = createHash("sha256").update([piece, x, y, turns].join()).digest("hex").slice(0, 12);
  }
  expect({ version: ENGINE_VERSION, ...digests }).toMatchInlineSnapshot(`
    {
      "deduced": "70038c3fdcad",
      "flooded": "d3dccf0dac09",
      "guessed": "2f987a98eea7",
      "version": 1,
      "walked": "971b20b57232",
    }
  `);
});

it("keeps the placements of a damaged puzzle within a version of its engine", async () => {
  const hash = createHash("sha256");
  for (const length of [7, 10, 24]) {
    const plain = damagedPuzzle(
      16,
      12,
      (random) => randomWord(length, random),
      { lost: 0.15, strays: 0.1, misread: 0.1 },
      1,
    );
    const { piece, x, y, turns } = (await solve(createPuzzle(plain, { damaged: true }))).placements;
    hash.update([piece, x, y, turns].join());
  }
  expect([DAMAGED_ENGINE_VERSION, hash.digest("hex").slice(0, 12)]).toMatchInlineSnapshot(`
    [
      1,
      "08f8058539c5",
    ]
  `);
});
