// Packs a puzzle file on its way to a server, which then has a quarter of the bytes to carry and none to parse.
import { createKernel, createMemory } from "../engine/puzzle/kernel.js";
import type { PackedPieces } from "./packed-pieces.js";

const LINE_FEED = 0x0a;
const PAGE_BYTES = 2 ** 16;
const TEXT_BYTES = 2 ** 21;
const PACKED_AT = TEXT_BYTES + PAGE_BYTES;
/** The pieces go out once they fill this much. */
const LOT_BYTES = 2 ** 20;
/** Shorter words gain too little, and the output would need more room than the text. */
const MIN_WORD_LENGTH = 4;
const HEADER = /^([1-9]\d{0,8}) ([1-9]\d{0,8}) ([1-9]\d{0,4})\r?\n/;

/** The file has something that only the full reader can read, or explain. */
export class NotPlainError extends Error {}

/**
 * The pieces of a file, in lots. The file must be as plain as `generatePuzzle` writes it, but for the kind of line end,
 * and come in chunks of at most 1 MiB. Otherwise this throws `NotPlainError`, perhaps after some lots.
 */
export function* packFile(chunks: Iterable<Uint8Array>): Generator<PackedPieces> {
  const memory = createMemory((PACKED_AT + LOT_BYTES + TEXT_BYTES) / PAGE_BYTES, false);
  const bytes = Buffer.from(memory.buffer);
  const kernel = createKernel({ memory, puzzle: [0, 0, 0, 0, 0, 0] });
  let shape: Omit<PackedPieces, "pieces" | "firstLine"> | undefined;
  let firstLine = 2;
  let textBytes = 0;
  let packedBytes = 0;

  function packWholeLines(): void {
    const header = shape ? undefined : HEADER.exec(bytes.toString("latin1", 0, Math.min(textBytes, 32)));
    if (header) {
      shape = { width: Number(header[1]), height: Number(header[2]), wordLength: Number(header[3]) };
      kernel.usePuzzle(0, 0, shape.wordLength, 0, 0, 0);
    }
    if (!shape || shape.wordLength < MIN_WORD_LENGTH) throw new NotPlainError();
    const end = bytes.subarray(0, textBytes).lastIndexOf(LINE_FEED) + 1;
    const written = kernel.packLines(header?.[0].length ?? 0, end, PACKED_AT + packedBytes);
    if (written < 0) throw new NotPlainError();
    packedBytes += written;
    textBytes = bytes.copy(bytes, 0, end, textBytes);
  }

  function* takeLot(): Generator<PackedPieces> {
    if (!shape) throw new NotPlainError();
    yield { ...shape, firstLine, pieces: Buffer.from(bytes.subarray(PACKED_AT, PACKED_AT + packedBytes)) };
    firstLine += packedBytes / (4 * Math.ceil(shape.wordLength / 4) + 1);
    packedBytes = 0;
  }

  for (const chunk of chunks) {
    if (textBytes + chunk.length > TEXT_BYTES) throw new NotPlainError();
    bytes.set(chunk, textBytes);
    textBytes += chunk.length;
    packWholeLines();
    if (packedBytes >= LOT_BYTES) yield* takeLot();
  }
  if (textBytes > 0) {
    bytes[textBytes++] = LINE_FEED;
    packWholeLines();
  }
  yield* takeLot();
}
