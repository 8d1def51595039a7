import type { MessageInitShape } from "@bufbuild/protobuf";
import type { PuzzleChunkSchema, ReadOptionsSchema } from "@puzzled/api/jigsaw";
import { type Command, InvalidArgumentError } from "commander";
import type { CommonOptions } from "../shared/index.js";

export interface Size {
  width: number;
  height: number;
}

export interface PuzzleOptions extends CommonOptions {
  size?: Size;
  anyFirstPiece?: boolean;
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
    .option("--any-first-piece", "let any corner piece lie at the top left, not only the file's first");
}

export function readOptionsOf({ size, anyFirstPiece }: PuzzleOptions): MessageInitShape<typeof ReadOptionsSchema> {
  return { ...size, anyFirstPiece };
}

/** A file's bytes as the chunks of an upload, after one that says how to read them. */
export function* puzzleChunks(
  file: Iterable<Uint8Array>,
  options: PuzzleOptions,
): Generator<MessageInitShape<typeof PuzzleChunkSchema>> {
  yield { readOptions: readOptionsOf(options) };
  for (const value of file) yield { content: { case: "data", value } };
}
