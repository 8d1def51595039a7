import { type JobService, State, type StateChange, type WatchResponse } from "@puzzled/api/jobs";
import type { Client } from "@puzzled/rpc/service";
import { CancelledError, PuzzledError, STATUS_NAMES } from "@puzzled/runtime";
import { note } from "../shared/index.js";
import { Reconnection } from "./reconnect.js";

/** A shorter wait is not worth a message. */
const QUIET_WAIT_MS = 1000;

export const JOB_CANCELLED = new CancelledError("JOB_CANCELLED", "the job was cancelled");

type Event = WatchResponse["event"];
type Responses = { [E in Event as NonNullable<E["case"]>]: E["value"] };

/** Each of a job's events once, across lost connections. */
async function* eventsOf(jobs: Client<typeof JobService>, id: string): AsyncGenerator<Event> {
  let offset = 0;
  const reconnection = new Reconnection();
  for (;;) {
    try {
      for await (const response of jobs.watch({ id, offset }, { onWaiting: () => reconnection.connected() })) {
        reconnection.connected();
        offset = response.offset + 1;
        yield response.event;
      }
      return;
    } catch (error) {
      await reconnection.after(error);
    }
  }
}

function throwIfEndedBadly({ state, error }: StateChange): void {
  if (state === State.CANCELLED) throw JOB_CANCELLED;
  if (error) throw new PuzzledError(STATUS_NAMES[error.code], error.reason, error.message, error.metadata);
}

/** A job as the call that it stands for: the solver's responses, and then its error if it failed. */
export async function* responsesOf<K extends Exclude<keyof Responses, "change">>(
  jobs: Client<typeof JobService>,
  id: string,
  kind: K,
): AsyncGenerator<Responses[K]> {
  let waiting: NodeJS.Timeout | undefined;
  /** The reason for a wait may change with no event, so the job is asked for the present one. */
  async function noteWait(): Promise<void> {
    const timer = waiting;
    const response = await jobs.get({ id }).catch(() => undefined); // The stream reports any failure.
    if (waiting === timer && response?.job?.state === State.QUEUED) note(response.job.detail);
  }
  for await (const event of eventsOf(jobs, id)) {
    clearTimeout(waiting);
    waiting = undefined;
    if (event.case === kind) yield event.value as Responses[K];
    if (event.case !== "change") continue;
    throwIfEndedBadly(event.value);
    if (event.value.state === State.QUEUED) waiting = setTimeout(noteWait, QUIET_WAIT_MS);
  }
}
