// Counts, listings and explanations. A complete search keeps its place only in memory, so each attempt starts it over.
import { fromBinary } from "@bufbuild/protobuf";
import {
  CountSolutionsResponseSchema,
  Ending,
  ExplainConflictResponseSchema,
  ListSolutionsResponseSchema,
  TallySchema,
} from "@puzzled/api/csp";
import { encode } from "@puzzled/rpc/server";
import { single } from "@puzzled/rpc/service";
import { ConflictError } from "@puzzled/runtime";
import { eventOf } from "../messages.js";
import { type Attempt, type Entry, endedEarly, interrupted } from "./task.js";

function checkNotStopped(ending: Ending | undefined): void {
  if (ending === Ending.STOPPED) throw interrupted("its replica shut down");
}

export async function* countTask(attempt: Attempt): AsyncGenerator<Entry> {
  const response = await single(attempt.call());
  checkNotStopped(fromBinary(CountSolutionsResponseSchema, response).tally?.ending);
  yield { responses: [response], role: "result" };
}

export async function* explanationTask(attempt: Attempt): AsyncGenerator<Entry> {
  const response = await single(attempt.call());
  checkNotStopped(fromBinary(ExplainConflictResponseSchema, response).ending);
  yield { responses: [response], role: "result" };
}

/** One engine always lists in the same order, so an attempt repeats the stored responses before it adds any. */
export async function* listingTask(attempt: Attempt): AsyncGenerator<Entry> {
  const stored = attempt.history()[Symbol.asyncIterator]();
  let completed = attempt.job.progress?.completed ?? 0;
  const parts: Uint8Array[] = [];
  for await (const response of attempt.call()) {
    const { name, content } = eventOf(ListSolutionsResponseSchema, response);
    if (name === "tally") {
      const tally = fromBinary(TallySchema, content);
      checkNotStopped(tally.ending);
      // Its time may have run out before it had caught up with earlier attempts.
      const value = { ...tally, count: String(completed) };
      const last = encode(ListSolutionsResponseSchema, { event: { case: "tally", value } });
      return yield { responses: [last], role: "result" };
    }
    const earlier = await stored.next();
    if (!earlier.done) {
      if (Buffer.compare(earlier.value, response) === 0) continue;
      const message = "the engine was upgraded while the job ran, and lists in another order; submit the job again";
      throw new ConflictError("ENGINE_CHANGED", message);
    }
    parts.push(response);
    if (name === "solution") yield { responses: parts.splice(0), progress: { completed: ++completed }, advances: true };
    else if (name !== "chunk") yield { responses: parts.splice(0) };
  }
  throw endedEarly();
}
