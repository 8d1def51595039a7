import { Random } from "@puzzled/runtime";
import { expect, it } from "vitest";
import { createPuzzle } from "../../index.js";
import { randomWord, reverse } from "../../test-support/plain-puzzle.js";
import { PackedPuzzle } from "../puzzle/puzzle.js";
import { mateOf } from "../search/types.js";
import { encodePuzzle } from "./codes.js";
import { AMBIGUOUS, findLinks, NO_MATE } from "./links.js";

function finish(slices) {
  for (;;) {
    const { done, value } = slices.next();
    if (done) return value;
  }
}

/** Pieces with no thought of an assembly: words that come once, twice or often, either way round. */
function jumble(length, pieceCount) {
  const random = new Random(length);
  const pool = Array.from({ length: 2 * pieceCount }, () => randomWord(length, random));
  pool.push("=".repeat(length), "+".repeat(length));
  const words = Array.from({ length: 4 * pieceCount }, () => pool[random.below(pool.length)]).map((word) =>
    random.below(2) ? word : reverse(word),
  );
  const pieces = Array.from({ length: pieceCount }, (_, piece) => ({
    sides: words.slice(4 * piece, 4 * piece + 4),
    grey: 0,
  }));
  return { words, puzzle: PackedPuzzle.of(createPuzzle({ width: pieceCount, height: 1, pieces })) };
}

const CASES = [
  [1, 20],
  [4, 30],
  [7, 500],
  [20, 20_000],
  [33, 300],
  [100, 300],
];

it.each(CASES)("links words of %i as a map of strings does", (length, pieceCount) => {
  const { words, puzzle } = jumble(length, pieceCount);
  const keyOf = (word) => [word, reverse(word)].sort()[0];
  const groups = new Map();
  for (const [side, word] of words.entries()) groups.set(keyOf(word), [...(groups.get(keyOf(word)) ?? []), side]);
  const expected = words.map((word, side) => {
    const others = /[+-]/.test(word) ? groups.get(keyOf(word)).filter((other) => other !== side) : [];
    return others.length > 1 ? AMBIGUOUS : others[0] + 1 || NO_MATE;
  });
  const links = finish(findLinks(puzzle));
  expect([...puzzle.arena.int32(links.region).subarray(0, words.length)]).toEqual(expected);
  expect(links.hasUnmatchedSides).toBe(words.some((word, side) => /[+-]/.test(word) && expected[side] === NO_MATE));
});

it.each(CASES)("gives words of %i codes that fit just when they do", (length, pieceCount) => {
  const { words, puzzle } = jumble(length, pieceCount);
  for (const links of [undefined, finish(findLinks(puzzle))]) {
    const { sides, firstPaired, codeCount } = finish(encodePuzzle(puzzle, links));
    const codeOf = new Map(words.map((word, side) => [word, sides[side]]));
    const wordOf = new Map(words.map((word, side) => [sides[side], word]));
    const codes = [...sides];
    expect(words.map((word) => codeOf.get(word))).toEqual(codes);
    expect(codes.map((code) => wordOf.get(code))).toEqual(words);
    const mates = words.map((word) => (codeOf.has(reverse(word)) ? reverse(word) : undefined));
    expect(codes.map((code) => wordOf.get(mateOf(code, firstPaired)))).toEqual(mates);
    expect(codeOf.get("=".repeat(length)) ?? 0).toBe(0);
    expect(codes.every((code) => code >= 0 && code < codeCount)).toBe(true);
  }
});
