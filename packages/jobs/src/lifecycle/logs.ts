// A job's two logs, as the solver's own messages.
import { InputSchema, type Job, WatchResponseSchema } from "@puzzled/api/jobs";
import { fieldsOf } from "@puzzled/rpc/server";
import { fieldFor } from "../kinds.js";
import { taskOf } from "../messages.js";
import type { Segments } from "../store/segments.js";

/** The responses among a job's events from `offset` on. */
export async function* storedResponses(segments: Segments, job: Readonly<Job>, offset = 0): AsyncGenerator<Uint8Array> {
  const wanted = fieldFor(WatchResponseSchema, job.kind).number;
  for await (const event of segments.events(job.id, offset, job.eventCount))
    for (const { number, content } of fieldsOf(event)) if (number === wanted) yield content;
}

export async function* storedRequests(
  segments: Segments,
  id: string,
): AsyncGenerator<{ request: Uint8Array; isUpload: boolean }> {
  for await (const segment of segments.input(id)) {
    for (const { number, content } of fieldsOf(segment)) {
      const isUpload = number === InputSchema.field.upload.number;
      const task = taskOf(content, isUpload);
      if (task) yield { request: task.request, isUpload };
    }
  }
}
