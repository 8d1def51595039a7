import { State } from "@puzzled/api/jobs";
import { abortError, CANCELLED, isRefusal, onAbort, REQUEST_ID, untilAborted } from "@puzzled/rpc/server";
import { PuzzledError, toPuzzledError } from "@puzzled/runtime";
import { infoOf } from "../kinds.js";
import { LEASE_LOST, Lease } from "../lifecycle/lease.js";
import { storedRequests, storedResponses } from "../lifecycle/logs.js";
import type { Repository } from "../lifecycle/repository.js";
import { type Revision, waitingBecause } from "../lifecycle/revision.js";
import { isStoreOutage, STORE_MISMATCH } from "../store/errors.js";
import { isVisible, type JobRecord } from "../store/record.js";
import { TASKS } from "../tasks/index.js";
import { type Attempt, interrupted } from "../tasks/task.js";
import { EventWriter } from "./event-writer.js";
import type { HeadStart } from "./head-start.js";
import type { Solvers } from "./solvers.js";

/** An attempt that lasts this long is no sign of a job that kills its worker, however it ends. */
export const STEADY_SECONDS = 60;

/** Whether the job was turned away or sent back, and did no harm. */
function isDeferral(error: PuzzledError): boolean {
  return (
    isRefusal(error) || isStoreOutage(error) || ["NO_REPLICA", "SHUTTING_DOWN", STORE_MISMATCH].includes(error.reason)
  );
}

function isLostWorker({ code, reason }: PuzzledError): boolean {
  return code === "UNAVAILABLE" || code === "CANCELLED" || reason === "WORKER_CRASHED" || reason === "STALLED";
}

/** One attempt at a job that this gateway has claimed: the call to the solver, and the writing of what comes back. */
export class JobRun {
  /** Whether its call has been made, and so counts against the free workers. */
  hasCalled = false;
  private readonly controller = new AbortController();
  private readonly lease: Lease;
  private readonly writer: EventWriter;
  /** By `performance.now`, when the call reached a replica and when it ended. */
  private startedAt: number | undefined;
  private endedAt: number | undefined;
  private responses: AsyncGenerator<Uint8Array> | undefined;

  constructor(
    private readonly claimed: JobRecord,
    private readonly repository: Repository,
    private readonly solvers: Solvers,
    private readonly headStart?: HeadStart,
  ) {
    this.lease = new Lease(repository, claimed, { waitsForStore: true, stamp: (revision) => this.stamp(revision) });
    this.writer = new EventWriter(repository, this.lease);
    for (const signal of [this.lease.signal, this.writer.failed])
      onAbort(signal, (error) => this.controller.abort(error));
    onAbort(this.controller.signal, () => headStart?.drop());
  }

  get seconds(): number {
    return this.startedAt === undefined ? 0 : ((this.endedAt ?? performance.now()) - this.startedAt) / 1000;
  }

  /** Whether the job has lost its worker before, and fails if it does so once more. */
  get isLastAttempt(): boolean {
    const { lostAttempts } = this.claimed;
    return lostAttempts > 0 && lostAttempts + 1 >= this.repository.limits.maxJobAttempts;
  }

  /** Makes the call, after `turn` if there is one. It resolves once its worker is free, with the failure if there was one. */
  async solve(turn?: Promise<unknown>): Promise<PuzzledError | undefined> {
    const { signal } = this.controller;
    try {
      if (turn) await untilAborted(signal, turn);
      const task = TASKS[this.claimed.job.kind];
      if (!task) throw new PuzzledError("UNAVAILABLE", "NO_REPLICA", "this gateway is too old for its kind of job");
      for await (const entry of task(this.attempt())) await this.writer.add(entry);
      // A call that is left after its result would count as cancelled, and hold its worker a little longer.
      await this.responses?.next().catch(() => {});
      return undefined;
    } catch (error) {
      return signal.aborted ? abortError(signal) : toPuzzledError(error);
    } finally {
      this.endedAt = performance.now();
      this.controller.abort(CANCELLED);
      this.responses?.return(undefined).catch(() => {}); // How it ends no longer matters.
    }
  }

  /** Stores how the call ended, and gives the job up. */
  async conclude(failure: PuzzledError | undefined): Promise<void> {
    const { limits, records, store } = this.repository;
    const { id } = this.claimed.job;
    if (failure && isDeferral(failure)) this.writer.withdrawStart();
    try {
      await this.writer.end((revision) => {
        if (!failure) revision.finish(State.SUCCEEDED, limits);
        else if (isDeferral(failure)) revision.enqueue(waitingBecause(failure));
        else if (isLostWorker(failure)) revision.lose(failure.message, limits);
        else revision.finish(State.FAILED, limits, failure);
      });
    } catch (error) {
      // The events could not be stored: they belong in another gateway's blob store, or would pass a quota.
      const cause = toPuzzledError(error);
      if (cause.reason === STORE_MISMATCH)
        await this.lease.write((revision) => revision.enqueue(waitingBecause(cause)));
      else if (error !== LEASE_LOST) await this.lease.write((revision) => revision.finish(State.FAILED, limits, cause));
      // A blob may have been written after the job's deletion had removed the others.
      else if (!isVisible(await records.get(id))) await store.blobs.removeAll(id);
    } finally {
      this.lease.end();
    }
  }

  /** Ends the call, so that the job goes back to the queue with all that it has found. */
  handBack(): void {
    this.controller.abort(interrupted("its gateway shut down"));
  }

  /** Returns a job that has not been started to the queue. */
  unclaim(): Promise<void> {
    return this.lease.write((revision) => revision.enqueue(revision.next.job.detail)).finally(() => this.lease.end());
  }

  /** Gives up on a store that does not answer. */
  abandon(): void {
    this.lease.end();
  }

  private stamp(revision: Revision): void {
    const runSeconds = this.claimed.job.runSeconds + this.seconds;
    revision.set(this.seconds >= STEADY_SECONDS ? { lostAttempts: 0 } : {}, { runSeconds });
  }

  private attempt(): Attempt {
    const { job } = this.claimed;
    return {
      job,
      canWaitFor: (service) => this.repository.store.isShared || !this.solvers.notConfigured(service),
      history: (offset) => (job.attempts > 0 ? storedResponses(this.repository.segments, job, offset) : nothing()),
      call: (rewrite = (request) => request) => {
        const responses = this.call(rewrite);
        this.responses = responses;
        // It has no `return`, so a task that stops reading leaves the call open.
        return { [Symbol.asyncIterator]: () => ({ next: () => responses.next() }) };
      },
    };
  }

  private async *call(rewrite: (request: Uint8Array) => Uint8Array): AsyncGenerator<Uint8Array> {
    const { id, kind, caller, attempts } = this.claimed.job;
    this.hasCalled = this.headStart !== undefined;
    const responses = attempts === 0 ? await this.headStart?.takeOver() : undefined;
    if (responses) {
      this.noteStart();
      return yield* responses;
    }
    this.headStart?.drop();
    const { segments } = this.repository;
    let opened: ReturnType<typeof storedRequests> | undefined = storedRequests(segments, id);
    const { request, isUpload } = (await opened.next()).value;
    const first = rewrite(request);
    /** A failure to read the input, which the transport would report only as a cancelled call. */
    let unread: unknown;
    async function* requests(): AsyncGenerator<Uint8Array> {
      const [stored, isAgain] = [opened ?? storedRequests(segments, id), !opened];
      opened = undefined;
      yield first;
      if (!isUpload) return;
      try {
        if (isAgain) await stored.next();
        for await (const { request } of stored) yield request;
      } catch (error) {
        unread = error;
        throw error;
      }
    }
    const { method, uploadMethod = method } = infoOf(kind);
    const call = {
      method: isUpload ? uploadMethod : method,
      requests: { [Symbol.asyncIterator]: requests },
      onStart: () => this.noteStart(),
      signal: this.controller.signal,
      deadline: Infinity,
      caller,
      metadata: [[REQUEST_ID, id] as [string, string]],
      responseHeaders: [],
      responseTrailers: [],
    };
    this.controller.signal.throwIfAborted();
    this.hasCalled = true;
    try {
      for await (const response of this.solvers.invoke(call)) {
        this.noteStart();
        yield response;
      }
    } catch (error) {
      throw unread ?? error;
    }
  }

  private noteStart(): void {
    if (this.startedAt !== undefined || this.endedAt !== undefined) return;
    this.startedAt = performance.now();
    this.writer.started();
  }
}

async function* nothing(): AsyncGenerator<Uint8Array> {}
