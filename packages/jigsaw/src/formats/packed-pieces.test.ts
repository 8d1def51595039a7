import { expect, it } from "vitest";
import { createPuzzle, solve, unpackPuzzle } from "../index.js";
import { cutPuzzle, EXAMPLE, inChunks, packedOf, piecesOf, randomWord, textOf } from "../test-support/plain-puzzle.js";
import { NotPlainError, packFile } from "./pack-file.js";

it("gives the pieces and the token of the same puzzle in words, at every word length", async () => {
  for (const length of [...Array.from({ length: 70 }, (_, index) => index + 1), 1001, 65_536]) {
    const plain = cutPuzzle(2, 2, length, (random) => randomWord(length, random));
    const puzzle = unpackPuzzle(packedOf(plain));
    expect(piecesOf(puzzle)).toEqual(plain.pieces);
    expect((await solve(puzzle)).header).toEqual((await solve(createPuzzle(plain))).header);
  }
});

it("reads more than one block, and ignores the spare bits of a word", () => {
  const plain = cutPuzzle(90, 80, 1, (random) => randomWord(21, random));
  const packed = packedOf(plain);
  for (let at = 5; at < packed.pieces.length; at += 25) packed.pieces[at] |= 0xfc;
  expect(piecesOf(unpackPuzzle(packed))).toEqual(plain.pieces);
});

it.each([
  ["BAD_CHARACTER", "piece 2", (bytes) => bytes.with(2 * 13 + 4, 0x30)],
  ["PARTIAL_PIECE", "multiple of 13", (bytes) => bytes.subarray(1)],
  ["WRONG_PIECE_COUNT", "found 3 pieces", (bytes) => bytes.subarray(13)],
])("refuses bad bytes with %s", (reason, text, spoil) => {
  const packed = packedOf(cutPuzzle(2, 2, 1, (random) => randomWord(10, random)));
  const unpack = () => unpackPuzzle({ ...packed, pieces: spoil(packed.pieces) });
  expect(unpack).toThrow(expect.objectContaining({ reason, message: expect.stringContaining(text) }));
});

it("packs a plain file as a slow packer does, however its lines end and its chunks fall", () => {
  for (const length of [4, 5, 15, 16, 17, 24, 33, 100]) {
    const plain = cutPuzzle(20, 15, length, (random) => randomWord(length, random));
    for (const text of [textOf(plain), textOf(plain).replaceAll("\n", "\r\n").trimEnd()]) {
      const [lot] = packFile(inChunks(Buffer.from(text), 97));
      expect({ ...lot, pieces: Uint8Array.from(lot.pieces) }).toEqual({ ...packedOf(plain), firstLine: 2 });
    }
  }
});

it.each([
  `title\n${EXAMPLE}`,
  `${EXAMPLE}\n`,
  EXAMPLE.replace("=-+", "=x+"),
  EXAMPLE.replace("= 7", "= 256"),
  EXAMPLE.replace("= 7", "= 7 1"),
  EXAMPLE.replace("= 7", "== 7"),
  EXAMPLE.slice(0, -9),
  "",
])("leaves any other file to the full reader (%#)", (text) => {
  expect(() => [...packFile([Buffer.from(text)])]).toThrow(NotPlainError);
});
