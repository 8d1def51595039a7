import { setTimeout as sleep } from "node:timers/promises";
import { type JobService, State, type StateChange, type WatchResponse } from "@puzzled/api/jobs";
import type { Client } from "@puzzled/rpc/service";
import { CancelledError, PuzzledError, STATUS_NAMES, toPuzzledError } from "@puzzled/runtime";
import { note } from "../shared/index.js";

/** How long the gateway may be out of reach before the command gives up. The job goes on either way. */
const RECONNECT_SECONDS = 60;
const RETRY_MS = 500;
/** A shorter wait is not worth a message. */
const QUIET_WAIT_MS = 1000;

export const JOB_CANCELLED = new CancelledError("JOB_CANCELLED", "the job was cancelled");

type Event = WatchResponse["event"];
type Responses = { [E in Event as NonNullable<E["case"]>]: E["value"] };

/** Each of a job's events once, across lost connections. */
async function* eventsOf(jobs: Client<typeof JobService>, id: string): AsyncGenerator<Event> {
  let offset = 0;
  let giveUpAt: number | undefined;
  const onConnected = (): void => {
    giveUpAt = undefined;
  };
  for (;;) {
    try {
      for await (const response of jobs.watch({ id, offset }, { onWaiting: onConnected })) {
        onConnected();
        offset = response.offset + 1;
        yield response.event;
      }
      return;
    } catch (error) {
      const failure = toPuzzledError(error);
      if (failure.code !== "UNAVAILABLE" && failure.reason !== "STALLED") throw failure;
      if (giveUpAt === undefined) note(`${failure.message}; trying again for ${RECONNECT_SECONDS} s`);
      giveUpAt ??= Date.now() + 1000 * RECONNECT_SECONDS;
      if (Date.now() > giveUpAt) throw failure;
    }
    await sleep(RETRY_MS);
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
  for await (const event of eventsOf(jobs, id)) {
    clearTimeout(waiting);
    if (event.case === kind) yield event.value as Responses[K];
    if (event.case !== "change") continue;
    throwIfEndedBadly(event.value);
    if (event.value.state === State.QUEUED) waiting = setTimeout(note, QUIET_WAIT_MS, event.value.detail);
  }
}
