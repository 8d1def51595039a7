import { createReadStream } from "node:fs";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { SubmitRequestSchema, SubmitUploadRequestSchema } from "@puzzled/api/jobs";
import { Random } from "@puzzled/runtime";

export type Submission = MessageInitShape<typeof SubmitRequestSchema>;

/** A puzzle file as the messages of a SubmitUpload. */
export async function* uploadOf(
  path: string,
  idempotencyKey = "",
): AsyncGenerator<MessageInitShape<typeof SubmitUploadRequestSchema>> {
  yield { idempotencyKey };
  for await (const value of createReadStream(path, { highWaterMark: 2 ** 20 }))
    yield { task: { case: "jigsaw", value: { chunk: { content: { case: "data", value } } } } };
  yield { task: { case: "jigsaw", value: { last: true } } };
}

export function queens(size: number): Submission {
  return { task: { case: "csp", value: { problem: { kind: { case: "queens", value: { size } } } } } };
}

/** An optimisation that finds solutions at once and no proof, so it runs to its time limit. */
export function hardColoring(timeLimitSeconds: number, kind: "csp" | "race" = "csp"): Submission {
  const vertexCount = 200;
  const random = new Random(1);
  const edges: number[] = [];
  for (let a = 0; a < vertexCount; a++) for (let b = 0; b < a; b++) if (random.below(2)) edges.push(a, b);
  const problem = { kind: { case: "coloring", value: { graph: { vertexCount, edges } } } } as const;
  return { task: { case: kind, value: { problem, options: { timeLimitSeconds, threads: 1 } } } } as Submission;
}
