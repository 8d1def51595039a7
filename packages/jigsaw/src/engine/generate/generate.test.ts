import { createHash } from "node:crypto";
import { Random } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { generatePuzzle } from "./generate.js";
import { Permutation } from "./scramble.js";
import { Vocabulary } from "./vocabulary.js";

const reversed = (word) => [...word].reverse().join("");
const isFlat = (word) => /^=+$/.test(word);
const count = (word, step) => word.split(step).length - 1;
const isLevel = (word) => /^=([-+=]*=)?$/.test(word) && count(word, "+") === count(word, "-");
const fileOf = (recipe) => Buffer.concat([...generatePuzzle(recipe).chunks()]).toString();

/** Reads the file back, lays each piece where it came from, and checks every side. Returns the inner words. */
function reassemble(recipe) {
  const puzzle = generatePuzzle(recipe);
  const { width, height, wordLength } = puzzle;
  const [header, ...lines] = fileOf(recipe).trimEnd().split("\n");
  expect(header).toBe(`${width} ${height} ${wordLength}`);
  expect(lines).toHaveLength(width * height);
  const cells = [];
  const greys = new Uint8Array(width * height);
  for (const [piece, line] of lines.entries()) {
    const fields = line.split(" ");
    const { x, y, turns } = puzzle.originOf(piece);
    cells[y * width + x] = [0, 1, 2, 3].map((direction) => fields[(direction - turns) & 3]);
    greys[y * width + x] = Number(fields[4]);
  }
  const faults = lines.flatMap((_, cell) => {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    const [up, right, down, left] = cells[cell];
    const isRight =
      cells[cell].every((word) => word.length === wordLength && isLevel(word)) &&
      [isFlat(up), isFlat(right), isFlat(down), isFlat(left)].join() ===
        [y === 0, x === width - 1, y === height - 1, x === 0].join() &&
      (x === 0 || left === reversed(cells[cell - 1][1])) &&
      (y === 0 || up === reversed(cells[cell - width][2]));
    return isRight ? [] : [cell];
  });
  expect(faults).toEqual([]);
  expect(puzzle.originOf(0)).toMatchObject({ x: 0, y: 0, turns: 0 });
  return { words: cells.flat().filter((word) => !isFlat(word)), greys };
}

describe("a generated puzzle", () => {
  test.each([
    [1, 1, 1],
    [2, 1, 4],
    [1, 9, undefined],
    [17, 15, 10],
    [30, 20, 11],
    [40, 30, undefined],
    [12, 9, 24],
    [12, 9, 27],
    [5, 4, 300],
  ])("of %ix%i with word length %s has a word for each side", (width, height, wordLength) => {
    const { words } = reassemble({ picture: { width, height }, wordLength, seed: width });
    expect(new Set(words).size).toBe(words.length);
  });

  test.each([
    [1, undefined],
    [2, 4],
    [7, 30],
    [18, 6],
    [17, 6],
    [40, undefined],
  ])("with %i codes and word length %s uses them all, evenly", (codes, wordLength) => {
    const { words } = reassemble({ picture: { width: 50, height: 50 }, codes, wordLength });
    const counts = new Map();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    expect(counts.size).toBe(codes);
    expect(Math.max(...counts.values())).toBeLessThan(1.5 * Math.min(...counts.values()));
  });

  test("carries its picture", () => {
    const greys = Uint8Array.from({ length: 300 }, (_, pixel) => pixel);
    expect(reassemble({ picture: { width: 20, height: 15, greys } }).greys).toEqual(greys);
  });

  test("is shuffled and rotated", () => {
    const puzzle = generatePuzzle({ picture: { width: 40, height: 40 } });
    const origins = Array.from({ length: 1600 }, (_, piece) => puzzle.originOf(piece));
    expect(origins.filter(({ x, y }, piece) => Math.abs(y * 40 + x - piece) < 3).length).toBeLessThan(20);
    for (const turns of [0, 1, 2, 3]) expect(origins.filter((at) => at.turns === turns).length).toBeGreaterThan(330);
  });

  test("comes in whole lines of at most 1 MiB, at any size", () => {
    for (const recipe of [
      { picture: { width: 4096, height: 4096 }, wordLength: 24 },
      { picture: { width: 1024, height: 1024 }, wordLength: 20 },
      { picture: { width: 3, height: 3 }, wordLength: 65_536 },
    ]) {
      const [first, second] = generatePuzzle(recipe).chunks();
      expect(Math.max(first.length, second.length)).toBeLessThanOrEqual(2 ** 20);
      expect([first.at(-1), second.at(-1)]).toEqual([10, 10]);
    }
  });

  test("depends on its seed, and stays the same from release to release", () => {
    const digestOf = (recipe) => createHash("sha256").update(fileOf(recipe)).digest("hex").slice(0, 16);
    const picture = { width: 30, height: 20 };
    expect(
      [{ picture }, { picture, seed: 1 }, { picture, codes: 51, wordLength: 31 }].map(digestOf),
    ).toMatchInlineSnapshot(`
      [
        "4d44b57de479953c",
        "341465f387b539e4",
        "630de23ae66c156b",
      ]
    `);
  });
});

test.each([
  [{ picture: { width: 64, height: 64 }, wordLength: 10 }, "TOO_MANY_CODES", /16128 codes.*only 1088.*at least 13/],
  [{ picture: { width: 4, height: 4 }, wordLength: 6, codes: 19 }, "TOO_MANY_CODES", /is 19.*only 18/],
  [{ picture: { width: 4, height: 4 }, wordLength: 5, codes: 3 }, "TOO_MANY_CODES", /palindrome/],
  [{ picture: { width: 2, height: 1 }, wordLength: 1 }, "TOO_MANY_CODES", /only 0/],
  [{ picture: { width: 0, height: 4 } }, "BAD_RECIPE", /width is 0/],
  [{ picture: { width: 2.5, height: 4 } }, "BAD_RECIPE", /width is 2.5/],
  [{ picture: { width: 4, height: 4 }, codes: 0 }, "BAD_RECIPE", /codes is 0/],
  [{ picture: { width: 1e6, height: 1e6 } }, "BAD_RECIPE", /pieces/],
  [{ picture: { width: 2, height: 2, greys: new Uint8Array(3) } }, "BAD_IMAGE", /needs 4 bytes/],
])("refuses %j", (recipe, reason, message) => {
  expect(() => generatePuzzle(recipe)).toThrow(
    expect.objectContaining({ reason, message: expect.stringMatching(message) }),
  );
});

test("the vocabulary holds every level word once", () => {
  for (let length = 2, inner = [""]; length <= 10; length++) {
    const vocabulary = new Vocabulary(length);
    const spell = (word, isReversed) => {
      const bytes = Buffer.alloc(length);
      vocabulary.write(word, isReversed, bytes, 0);
      return bytes.toString();
    };
    const words = [];
    for (let word = 0; word < vocabulary.pairs; word++) words.push(spell(word, false), spell(word, true));
    for (let word = 0; word < vocabulary.palindromes; word++) words.push(spell(vocabulary.pairs + word, false));
    const all = inner.map((steps) => `=${steps}=`).filter((word) => isLevel(word) && !isFlat(word));
    expect(words.sort()).toEqual(all.sort());
    inner = inner.flatMap((steps) => [..."+=-"].map((step) => steps + step));
  }
});

test.each([1, 2, 15, 16, 17, 1000, 4097])("a permutation of %i hits each number once", (size) => {
  const permutation = new Permutation(size, new Random(size));
  const numbers = Array.from({ length: size }, (_, index) => index);
  expect(numbers.map((index) => permutation.at(index)).sort((a, b) => a - b)).toEqual(numbers);
});
