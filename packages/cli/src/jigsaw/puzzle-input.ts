import { resolve } from "node:path";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { PuzzleChunkSchema, ReadOptionsSchema } from "@puzzled/api/jigsaw";
import { InputError, quote } from "@puzzled/runtime";
import { type Command, InvalidArgumentError } from "commander";
import type { CommonOptions } from "../shared/index.js";

export interface Size {
  width: number;
  height: number;
}

export interface PuzzleOptions extends CommonOptions {
  size?: Size;
  anyFirstPiece?: boolean;
  damaged?: boolean;
}

export function parseSize(text: string): Size {
  const [width, height] = /^\s*(\d+)\s*[x×*,]\s*(\d+)\s*$/i.exec(text)?.slice(1).map(Number) ?? [];
  if (width >= 1 && height >= 1 && Math.max(width, height) < 2 ** 32) return { width, height };
  throw new InvalidArgumentError("Expected a width and a height of at least 1, such as 64x48.");
}

export function addPuzzleArgument(command: Command): Command {
  return command
    .argument("<file>", "the puzzle, in words or edge numbers; - for standard input")
    .option("--size <WxH>", "the size of a picture in tiles, or of an edge-matching board with no header", parseSize)
    .option("--any-first-piece", "let any corner piece lie at the top left, not only the file's first")
    .option("--damaged", "accept lost pieces, stray pieces and misread sides");
}

export function readOptionsOf({
  size,
  anyFirstPiece,
  damaged,
  encoding,
}: PuzzleOptions): MessageInitShape<typeof ReadOptionsSchema> {
  return { ...size, anyFirstPiece, damaged, encoding };
}

/** A file's bytes as the chunks of an upload, after one that says how to read them. */
export function* puzzleChunks(
  file: Iterable<Uint8Array>,
  options: PuzzleOptions,
): Generator<MessageInitShape<typeof PuzzleChunkSchema>> {
  yield { readOptions: readOptionsOf(options) };
  for (const value of file) yield { content: { case: "data", value } };
}

export function checkDistinct(...paths: (string | undefined)[]): void {
  const files = paths.flatMap((file) => (file === undefined || file === "-" ? [] : [resolve(file)]));
  const twice = files.find((file, index) => files.indexOf(file) < index);
  if (twice)
    throw new InputError("USAGE", `${quote(twice, 200)} is named twice, so one file would overwrite the other`);
}
