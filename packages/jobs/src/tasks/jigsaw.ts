import { fromBinary } from "@bufbuild/protobuf";
import {
  type Batch,
  BatchSchema,
  type Header,
  HeaderSchema,
  ReconstructRequestSchema,
  ReconstructResponseSchema,
  ResumeSchema,
} from "@puzzled/api/jigsaw";
import { encode, withField } from "@puzzled/rpc/server";
import { mapStream } from "@puzzled/rpc/service";
import { ConflictError, toPuzzledError } from "@puzzled/runtime";
import { decodeWithoutLists, eventOf } from "../messages.js";
import { type Attempt, type Entry, endedEarly } from "./task.js";

/** A reconstruction resumes after its last stored batch. It keeps its whole time limit, since the search runs again. */
export async function* jigsawTask(attempt: Attempt): AsyncGenerator<Entry> {
  let header: Header | undefined;
  let resume = { offset: 0, token: "" };
  for await (const response of attempt.history()) {
    const { name, content } = eventOf(ReconstructResponseSchema, response);
    if (name === "header") {
      header = fromBinary(HeaderSchema, content);
      resume.token = header.token;
    } else if (name === "batch") {
      const { offset, count, token } = decodeWithoutLists(BatchSchema, content);
      resume = { offset: offset + count, token };
    }
  }
  if (!header) return yield* entriesOf(attempt.call(), false);
  if (resume.token) {
    try {
      // The field has the same number in an upload's first message.
      const field = ReconstructRequestSchema.field.resume;
      return yield* entriesOf(
        attempt.call((request) => withField(request, field, encode(ResumeSchema, resume))),
        true,
      );
    } catch (error) {
      if (toPuzzledError(error).code !== "FAILED_PRECONDITION") throw error;
    }
  }
  yield* entriesOf(await unstoredPlacements(attempt, header, resume.offset), true);
}

async function* entriesOf(responses: AsyncIterable<Uint8Array>, hasHeader: boolean): AsyncGenerator<Entry> {
  // What comes between the last batch and the summary is sent whole by every attempt.
  const ending: Uint8Array[] = [];
  for await (const response of responses) {
    const { name, content } = eventOf(ReconstructResponseSchema, response);
    if (name === "header") {
      const { width, height } = fromBinary(HeaderSchema, content);
      if (!hasHeader) yield { responses: [response], progress: { total: width * height } };
    } else if (name === "batch") {
      const { offset, count } = decodeWithoutLists(BatchSchema, content);
      yield { responses: [response], progress: { completed: offset + count }, advances: true };
    } else if (name === "progress") {
      yield { responses: [response], role: "progress" };
    } else if (ending.push(response) && name === "summary") {
      return yield { responses: ending, role: "result" };
    }
  }
  throw endedEarly();
}

const COLUMNS = BatchSchema.fields.filter(({ fieldKind }) => fieldKind === "list").map(({ localName }) => localName);

/**
 * After an upgrade, the engine may place pieces in another order, and so refuses the token. This
 * rebuilds the puzzle from its start, and leaves out the placements that are stored already. The
 * batches that remain have no token, since no stream could be resumed from them.
 */
async function unstoredPlacements(
  attempt: Attempt,
  { width, height }: Header,
  storedCount: number,
): Promise<AsyncIterable<Uint8Array>> {
  /** For each cell, 0 if it is empty and otherwise one more than `4 * piece + turns`. */
  const cells = new Uint32Array(width * height);
  const isPlaced = new Uint8Array(width * height);
  const cellOf = (batch: Batch, index: number): number => batch.y[index] * width + batch.x[index];
  const contentAt = (batch: Batch, index: number): number => 4 * batch.piece[index] + batch.turns[index] + 1;
  const batchIn = (response: Uint8Array): Batch | undefined => {
    const { name, content } = eventOf(ReconstructResponseSchema, response);
    return name === "batch" ? fromBinary(BatchSchema, content) : undefined;
  };
  for await (const batch of mapStream(attempt.history(), batchIn)) {
    batch?.piece.forEach((piece, index) => {
      cells[cellOf(batch, index)] = contentAt(batch, index);
      isPlaced[piece] = 1;
    });
  }

  function isNew(batch: Batch, index: number): boolean {
    const stored = cells[cellOf(batch, index)];
    if (stored === contentAt(batch, index)) return false;
    if (stored === 0 && !isPlaced[batch.piece[index]]) return true;
    const message =
      "the engine was upgraded while the job ran, and finds another assembly than the one begun; submit the job again";
    throw new ConflictError("ENGINE_CHANGED", message);
  }

  return (async function* () {
    let offset = storedCount;
    for await (const response of attempt.call()) {
      const batch = batchIn(response);
      if (!batch) {
        yield response;
        continue;
      }
      const kept = batch.piece.map((_, index) => isNew(batch, index));
      const columns = COLUMNS.map((name) => [
        name,
        (batch[name as keyof Batch] as unknown[]).filter((_, at) => kept[at]),
      ]);
      const count = kept.filter(Boolean).length;
      const value = { ...Object.fromEntries(columns), offset, count };
      if (count > 0) yield encode(ReconstructResponseSchema, { event: { case: "batch", value } });
      offset += count;
    }
  })();
}
