import { State } from "@puzzled/api/jobs";
import type { Telemetry } from "@puzzled/rpc/server";
import { messageOf, type PuzzledError } from "@puzzled/runtime";
import { KINDS } from "../kinds.js";
import type { Revision } from "../lifecycle/revision.js";
import { Phase, SERVICES } from "../store/record.js";
import type { Queue } from "../store/store.js";
import type { WriteFaults } from "../store/write-faults.js";

/** A fault that lasts is logged again after this long. */
const REPEAT_MS = 60_000;

/** The jobs' metrics and log lines. The gauges describe the whole store, as this gateway last saw it. */
export class Monitor {
  /** Why the latest check of the store failed, if it did. */
  checkFault: PuzzledError | undefined;
  private queues: Queue[] = [];
  private usage = new Map<string, number>();
  private readonly knownCallers = new Set<string>();
  private failedAt = -Infinity;
  private isStoreUp = true;
  private readonly loggedAt = new Map<string, number>();
  private readonly finished: ReturnType<Telemetry["metrics"]["counter"]>;

  constructor(
    private readonly telemetry: Telemetry,
    writeFaults: WriteFaults,
  ) {
    const { metrics } = telemetry;
    this.finished = metrics.counter("puzzled_jobs_total", "Jobs that this gateway ended.", ["caller", "kind", "state"]);
    metrics.watch("puzzled_job_store_up", "Whether the job store answers and takes new data.", {}, () =>
      Number(this.isStoreUp && !this.checkFault && !writeFaults.isFailing),
    );
    for (const service of SERVICES) {
      const values = (read: (queue: Queue) => number): number[] =>
        this.queues.filter((queue) => queue.service === service).map(read);
      const sum = (read: (queue: Queue) => number): number => values(read).reduce((a, b) => a + b, 0);
      metrics.watch("puzzled_job_queue_depth", "Jobs that are queued, in the whole store.", { service }, () =>
        sum(({ waiting, held, running }) => waiting + held - running),
      );
      metrics.watch("puzzled_job_oldest_wait_seconds", "How long the oldest of them has waited.", { service }, () =>
        Math.max(0, ...values(({ oldestSince = Infinity }) => (Date.now() - oldestSince) / 1000)),
      );
      metrics.watch("puzzled_jobs_running", "Jobs that are running, in the whole store.", { service }, () =>
        sum(({ running }) => running),
      );
    }
  }

  get secondsSinceOutage(): number {
    return (performance.now() - this.failedAt) / 1000;
  }

  sawQueues(queues: Queue[]): void {
    this.queues = queues;
    if (!this.isStoreUp) this.telemetry.log.info("the job store is back");
    this.isStoreUp = true;
  }

  sawUsage(usage: Map<string, number>): void {
    this.usage = usage;
    for (const caller of usage.keys()) {
      if (this.knownCallers.has(caller)) continue;
      this.knownCallers.add(caller);
      const read = (): number => this.usage.get(caller) ?? 0;
      this.telemetry.metrics.watch("puzzled_job_stored_bytes", "Bytes of a caller's stored jobs.", { caller }, read);
    }
  }

  storeFailed(error: unknown): void {
    this.failedAt = performance.now();
    this.isStoreUp = false;
    this.warn("the job store failed", error);
  }

  sawCheck(fault: PuzzledError | undefined): void {
    if (fault) this.warn("the job store failed its check", fault);
    else if (this.checkFault) this.telemetry.log.info("the job store passes its check again");
    this.checkFault = fault;
  }

  tidyingFailed(error: unknown): void {
    this.warn("an overdue job could not be dealt with", error);
  }

  /** Logs a job that has entered the queue or ended. */
  wrote({ base, next: { job, phase } }: Revision): void {
    if (phase === base.phase || (phase !== Phase.WAITING && phase !== Phase.FINISHED)) return;
    const labels = { caller: job.caller, kind: KINDS.get(job.kind)?.name, state: State[job.state] };
    if (phase === Phase.FINISHED) this.finished.inc(labels);
    const { id, attempts, detail, error } = job;
    const entry = {
      job: id,
      ...labels,
      attempts,
      detail: detail || undefined,
      reason: error?.reason,
      error: error?.message,
    };
    this.telemetry.log.info(entry, "job");
  }

  private warn(what: string, error: unknown): void {
    if (performance.now() - (this.loggedAt.get(what) ?? -Infinity) < REPEAT_MS) return;
    this.loggedAt.set(what, performance.now());
    this.telemetry.log.warn({ error: messageOf(error) }, what);
  }
}
