import { Random } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { countAssemblies, solve } from "./test-support/judge.js";
import { plant } from "./test-support/planted.js";

const SIZES = {
  boards: [
    [2, 2],
    [3, 2],
    [2, 3],
    [4, 2],
    [2, 5],
    [3, 3],
    [4, 3],
    [3, 4],
  ],
  strips: [
    [1, 1],
    [2, 1],
    [1, 3],
    [4, 1],
    [1, 6],
    [8, 1],
    [1, 9],
  ],
};

/** Leaves a puzzle whole, or exchanges two sides, which keeps the codes balanced, or overwrites one. */
function tamper({ sides, codeCount }, random) {
  const inner = [...sides.keys()].filter((side) => sides[side] !== 0);
  const [a, b] = [0, 1].map(() => inner[random.below(inner.length)]);
  const how = random.below(8);
  if (how < 3 && inner.length > 0) [sides[a], sides[b]] = [sides[b], sides[a]];
  else if (how === 3) sides[random.below(sides.length)] = random.below(codeCount);
}

test.each(Object.entries(SIZES))(
  "agrees with brute force on 2,500 tiny %s",
  (_, sizes) => {
    const seen = [0, 0, 0];
    for (let seed = 0; seed < 2500; seed++) {
      const random = new Random(seed);
      const [width, height] = sizes[random.below(sizes.length)];
      const palindromes = random.below(4);
      const pairs = random.below(4) + (palindromes === 0 || width * height > 10 ? 2 : 0);
      const puzzle = plant({ width, height, seed, palindromes, pairs, firstPieceFixed: random.below(3) > 0 });
      tamper(puzzle, random);

      const assemblies = countAssemblies(puzzle);
      const { outcome, poses } = solve(puzzle, seed);
      const answer = outcome.status === "complete" ? outcome.uniqueness : outcome.status;
      expect(answer, `seed ${seed}`).toBe(["no-assembly", "unique", "several"][assemblies]);
      if (outcome.status === "no-assembly") expect(poses[outcome.failure.cell], `seed ${seed}`).toBe(-1);
      seen[assemblies]++;
    }
    expect(Math.min(...seen)).toBeGreaterThan(200);
  },
  60_000,
);
