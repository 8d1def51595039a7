import type { WatchRequest } from "@puzzled/api/jobs";
import type { Call } from "@puzzled/rpc/server";
import { PuzzledError } from "@puzzled/runtime";
import { notFound, type Repository } from "../lifecycle/repository.js";
import { isVisible, type JobRecord } from "../store/record.js";

/** A job's encoded events. Viewers read only the store, at their own pace, so none can hold up the job or another. */
export async function* watch(
  repository: Repository,
  { id, offset }: WatchRequest,
  caller: string,
  { signal, onWaiting }: Pick<Call, "signal" | "onWaiting">,
): AsyncGenerator<Uint8Array> {
  const following = repository.feed.follow(id.toLowerCase());
  try {
    let record: JobRecord | undefined = await repository.find(id, caller);
    const { eventCount } = record.job;
    if (offset > eventCount) {
      const facts = { field: "offset", value: offset, expected: `at most ${eventCount}` };
      const message = `the offset is ${offset}, but the job has only ${eventCount} events so far`;
      throw new PuzzledError("OUT_OF_RANGE", "OFFSET_TOO_HIGH", message, facts);
    }
    for (let next = offset; isVisible(record); record = await following.after(record, signal)) {
      for await (const event of repository.segments.events(record.job.id, next, record.job.eventCount)) {
        signal.throwIfAborted();
        yield event;
        next++;
      }
      if (record.job.done) return;
      if (next === offset) onWaiting?.();
    }
    throw notFound(id);
  } finally {
    following.stop();
  }
}
