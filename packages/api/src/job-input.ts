import type { MessageInitShape } from "@bufbuild/protobuf";
import type { PuzzleSchema } from "./gen/puzzled/jigsaw/v1/jigsaw_pb.js";
import type { Input } from "./gen/puzzled/jobs/v1/jobs_pb.js";

export function joinBytes(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** A jigsaw job's puzzle as one message, as Draw takes it, however it was submitted. */
export function puzzleIn({ request, upload }: Input): MessageInitShape<typeof PuzzleSchema> {
  if (request?.task.case === "jigsaw") return request.task.value.puzzle ?? {};
  const chunks = upload.flatMap(({ task }) => (task.case === "jigsaw" && task.value.chunk ? [task.value.chunk] : []));
  const lists = chunks.flatMap(({ content }) => (content.case === "pieceList" ? [content.value] : []));
  const data = chunks.flatMap(({ content }) => (content.case === "data" ? [content.value] : []));
  const packed = chunks.flatMap(({ content }) => (content.case === "packedPieces" ? [content.value] : []));
  const { readOptions } = chunks[0] ?? {};
  if (lists.length > 0) {
    const value = { ...lists[0], pieces: lists.flatMap(({ pieces }) => pieces) };
    return { readOptions, source: { case: "pieceList", value } };
  }
  if (packed.length > 0) {
    const value = { ...packed[0], pieces: joinBytes(packed.map(({ pieces }) => pieces)) };
    return { readOptions, source: { case: "packedPieces", value } };
  }
  return { readOptions, source: { case: "file", value: joinBytes(data) } };
}
