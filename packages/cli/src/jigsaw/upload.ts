// The messages that carry a puzzle file to a reconstruction.
import { statSync } from "node:fs";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { PuzzleChunkSchema, ReconstructUploadRequestSchema, ReconstructUploadResponse } from "@puzzled/api/jigsaw";
import { toPuzzledError } from "@puzzled/runtime";
import { progress, streamInput } from "../shared/index.js";
import { type PuzzleOptions, puzzleChunks, readOptionsOf } from "./puzzle-input.js";

type Request = MessageInitShape<typeof ReconstructUploadRequestSchema>;
type Reconstruct = (requests: Iterable<Request>) => AsyncIterable<ReconstructUploadResponse>;

/** A smaller file is sent about as soon as it is packed. */
const MIN_BYTES_TO_PACK = 2 ** 20;

function* requestsOf(
  chunks: Iterable<MessageInitShape<typeof PuzzleChunkSchema>>,
  options: PuzzleOptions,
): Generator<Request> {
  yield { options: { seed: options.seed, timeLimitSeconds: options.timeLimit, threads: options.threads } };
  for (const chunk of chunks) yield { chunk };
  yield { last: true };
}

function* withProgress(file: Iterable<Uint8Array>): Generator<Uint8Array> {
  let bytes = 0;
  for (const chunk of file) {
    bytes += chunk.length;
    yield chunk;
    if (bytes >= 1e6) progress(`${Math.round(bytes / 1e6)} MB read`);
  }
}

export function fileUpload(file: Iterable<Uint8Array>, options: PuzzleOptions): Generator<Request> {
  return requestsOf(puzzleChunks(withProgress(file), options), options);
}

/** Only a regular file can be read again, should packing fail. */
export function isWorthPacking(path: string, { server, encoding }: PuzzleOptions): boolean {
  const file = server === undefined || encoding || path === "-" ? undefined : statSync(path, { throwIfNoEntry: false });
  return file?.isFile() === true && file.size >= MIN_BYTES_TO_PACK;
}

/**
 * Sends the file as packed pieces. If it is not plain enough for that, or the server refuses them, as one of an earlier
 * release does, the file is sent again as it is. So an error always speaks of the file itself.
 */
export async function* reconstructPacked(
  path: string,
  options: PuzzleOptions,
  reconstruct: Reconstruct,
): AsyncGenerator<ReconstructUploadResponse> {
  const { NotPlainError, packFile } = await import("@puzzled/jigsaw/pack");
  let isPlain = true;
  function* chunks(): Generator<MessageInitShape<typeof PuzzleChunkSchema>> {
    yield { readOptions: readOptionsOf(options) };
    try {
      for (const value of packFile(withProgress(streamInput(path, { reuse: true }))))
        yield { content: { case: "packedPieces", value } };
    } catch (error) {
      isPlain = !(error instanceof NotPlainError);
      throw error;
    }
  }
  let hasBegun = false;
  try {
    for await (const response of reconstruct(requestsOf(chunks(), options))) {
      hasBegun = true;
      yield response;
    }
  } catch (error) {
    if (hasBegun || (isPlain && toPuzzledError(error).code !== "INVALID_ARGUMENT")) throw error;
    yield* reconstruct(fileUpload(streamInput(path, { reuse: true }), options));
  }
}
