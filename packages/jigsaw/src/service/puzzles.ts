// From the messages that carry a puzzle to the puzzle.

import type * as wire from "@puzzled/api/jigsaw";
import { checkLimit, InputError } from "@puzzled/runtime";
import type { GeneratedPuzzle } from "../engine/generate/index.js";
import { type Bounds, checkSize, limitsOf } from "../engine/limits.js";
import type { Puzzle } from "../engine/puzzle/puzzle.js";
import type { ReadOptions } from "../formats/options.js";
import { PackedPiecesReader, unpackPuzzle } from "../formats/packed-pieces.js";
import { createPuzzle, PieceListReader } from "../formats/piece-list.js";
import { readPuzzle } from "../formats/read-puzzle.js";
import type { Upload } from "./upload.js";

export function missingField(field: string, expected: string): InputError {
  return new InputError("MISSING_FIELD", `${field} is not set; expected ${expected}`, { field, expected });
}

export function readOptionsOf(message: wire.ReadOptions | undefined, bounds: Bounds): ReadOptions {
  if (!message) return bounds;
  const { width, height, anyFirstPiece, damaged, encoding } = message;
  const size = width || height ? { width, height } : undefined;
  if (size) checkSize(size, limitsOf(bounds), { field: "read_options" });
  return { ...bounds, size, anyFirstPiece, damaged, encoding };
}

export async function generatedFrom(recipe: wire.Recipe, bounds: Bounds): Promise<GeneratedPuzzle> {
  const { width, height, image, wordLength, codes, seed, damage } = recipe;
  const limits = limitsOf(bounds);
  const origin = { field: "recipe" };
  checkLimit(limits, "maxWordLength", wordLength, "the word length", origin);
  let picture = { width, height };
  if (image.length === 0) checkSize(picture, limits, origin);
  else if (width || height)
    throw new InputError("BAD_RECIPE", "the recipe has both a size and an image; expected one of them", origin);
  else picture = await (await import("../formats/picture/decode.js")).readGreyPicture(image, bounds);

  const { generatePuzzle } = await import("../engine/generate/index.js");
  const generated = generatePuzzle({
    picture,
    wordLength: wordLength || undefined,
    codes: codes || undefined,
    seed,
    damage,
  });
  const bytes = generated.pieceCount * (4 * generated.wordLength + 8);
  checkLimit(limits, "maxPuzzleBytes", bytes, "the size of the file in bytes", origin);
  return generated;
}

export async function puzzleFrom(message: wire.Puzzle | undefined, bounds: Bounds): Promise<Puzzle> {
  const options = readOptionsOf(message?.readOptions, bounds);
  const source = message?.source;
  switch (source?.case) {
    case "file":
    case "text":
      return readPuzzle(source.value, options);
    case "pieceList":
      return createPuzzle(source.value, options);
    case "packedPieces":
      return unpackPuzzle(source.value, options);
    case "recipe":
      return readPuzzle((await generatedFrom(source.value, bounds)).chunks(), options);
    default:
      throw missingField("puzzle", "one of file, text, piece_list, packed_pieces and recipe");
  }
}

export async function uploadedOptions(upload: Upload, bounds: Bounds): Promise<ReadOptions> {
  return readOptionsOf(await upload.take("readOptions"), bounds);
}

/** Reads the puzzle that follows the options of an upload, and leaves what follows it. */
export async function uploadedPuzzle(upload: Upload, options: ReadOptions): Promise<Puzzle> {
  const packed = await upload.take("packedPieces");
  if (packed) {
    const reader = new PackedPiecesReader(packed, options);
    reader.add(packed);
    for await (const lot of upload.takeRun("packedPieces")) reader.add(lot);
    return reader.finish();
  }
  const list = await upload.take("pieceList");
  if (!list) return readPuzzle(upload.takeRun("data"), options);
  const reader = new PieceListReader(list, options);
  reader.add(list.pieces);
  for await (const { pieces } of upload.takeRun("pieceList")) reader.add(pieces);
  return reader.finish();
}
