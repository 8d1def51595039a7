import { setTimeout as sleep } from "node:timers/promises";
import { onAbort } from "@puzzled/rpc/server";
import { newLeaseToken } from "../lifecycle/lease.js";
import type { Repository } from "../lifecycle/repository.js";
import { Revision } from "../lifecycle/revision.js";
import { type JobRecord, Phase, SERVICES, type Service, serviceOf } from "../store/record.js";
import type { Queue } from "../store/store.js";
import { HeadStart } from "./head-start.js";
import { JobRun } from "./job-run.js";
import { Loop } from "./loop.js";
import type { Monitor } from "./monitor.js";
import { shareOut } from "./shares.js";
import type { Solvers } from "./solvers.js";

/** How soon other gateways' jobs and new replicas are noticed. */
const POLL_MS = 250;
/** How long a queue rests after one of its jobs came back unfinished, unless the solver named a time. */
const BACK_OFF_MS = 250;
/** While jobs take less than this, a worker would mostly wait for the next claim, so some are claimed ahead. */
const SHORT_JOB_SECONDS = 0.1;
const MAX_CLAIMED_AHEAD = 16;
/** A job that has not ended this long after its claim stops any more being claimed ahead. */
const LONG_JOB_MS = 1000;
/** How long a closing gateway waits for the store to take its jobs back. */
const HAND_BACK_MS = 5000;

/** What this gateway remembers of a queue. */
interface History {
  claimedAt: number;
  restsUntil: number;
  shortJobsInARow: number;
}

/** Claims waiting jobs as workers come free, and runs them. The rest stay in the store, for any gateway. */
export class Dispatcher {
  private readonly runs = new Map<JobRun, Promise<void>>();
  private readonly histories = new Map<string, History>();
  private readonly headStarts = new Map<string, HeadStart>();
  /** Whether jigsaws were waiting at the last pass, or the gateway is closing. A new one then gets no head start. */
  private hasJigsawBacklog = false;
  private readonly loop: Loop;

  constructor(
    private readonly repository: Repository,
    private readonly solvers: Solvers,
    private readonly monitor: Monitor,
  ) {
    this.loop = new Loop(() => this.dispatch().catch((error) => monitor.storeFailed(error)), POLL_MS);
    repository.onWrite.push(({ base, next }) => next.phase !== base.phase && this.loop.wake());
  }

  /** Begins the call for a jigsaw that is being uploaded, if a worker is idle and no other job is waiting for it. */
  headStart(id: string, caller: string): HeadStart | undefined {
    if (this.hasJigsawBacklog || !this.solvers.isServing("jigsaw") || this.solvers.freeWorkers("jigsaw") < 1)
      return undefined;
    const headStart = new HeadStart(id, caller, this.solvers);
    this.headStarts.set(id, headStart);
    onAbort(headStart.signal, () => this.headStarts.delete(id));
    return headStart;
  }

  /** Claims no more, and returns the running jobs to the queue. */
  async stop(): Promise<void> {
    const handBack = async (): Promise<unknown> => {
      await this.loop.stop();
      this.hasJigsawBacklog = true;
      for (const headStart of this.headStarts.values()) headStart.drop();
      for (const run of this.runs.keys()) run.handBack();
      return Promise.all(this.runs.values());
    };
    await Promise.race([handBack(), sleep(HAND_BACK_MS, undefined, { ref: false })]);
    for (const run of this.runs.keys()) run.abandon();
  }

  private historyOf(caller: string, service: Service): History {
    const history = this.histories.get(service + caller) ?? { claimedAt: 0, restsUntil: 0, shortJobsInARow: 0 };
    this.histories.set(service + caller, history);
    return history;
  }

  private async dispatch(): Promise<void> {
    const ready = [...this.headStarts].filter(([, { isReady }]) => isReady);
    try {
      await this.claimAll(ready.map(([, { caller }]) => caller));
    } finally {
      // Another gateway has claimed these jobs, or others must go first.
      for (const [id] of ready) this.headStarts.get(id)?.drop();
    }
  }

  /** `begun` has the caller of each waiting jigsaw that has a worker already, by its head start. */
  private async claimAll(begun: string[]): Promise<void> {
    const queues = await this.repository.records.queues();
    this.hasJigsawBacklog =
      queues.reduce((sum, each) => sum + (each.service === "jigsaw" ? each.waiting : 0), 0) > begun.length;
    this.monitor.sawQueues(queues);
    const services = SERVICES.filter((service) => this.solvers.isServing(service));
    const shares = services.flatMap((service) => [...this.sharesIn(service, queues)]);
    for (const [queue, share] of shares) {
      const count = Math.max(
        share,
        queue.service === "jigsaw" ? begun.filter((caller) => caller === queue.caller).length : 0,
      );
      if (count > 0) await this.claim(queue, count);
    }
  }

  private sharesIn(service: Service, all: Queue[]): Map<Queue, number> {
    const history = ({ caller }: Queue): History => this.historyOf(caller, service);
    const heldBy = (caller: string): number =>
      all.reduce((sum, each) => sum + (each.caller === caller ? each.held : 0), 0);
    const queues = all
      .filter(
        (queue) => queue.service === service && queue.waiting > 0 && history(queue).restsUntil <= performance.now(),
      )
      .filter(({ caller }) => heldBy(caller) < this.repository.limits.maxCallerRunningJobs)
      .sort((a, b) => history(a).claimedAt - history(b).claimedAt);
    const starting = [...this.runs.keys()].filter(
      (run) => run.isStarting && serviceOf(run.claimed.job.kind) === service,
    );
    const shares = shareOut(queues, this.solvers.freeWorkers(service) - starting.length);
    for (const [queue, share] of shares) {
      const ahead = Math.min(MAX_CLAIMED_AHEAD, history(queue).shortJobsInARow >> 2);
      const unstarted = starting.filter(({ claimed }) => claimed.job.caller === queue.caller).length;
      shares.set(queue, Math.max(share, ahead - unstarted));
    }
    return shares;
  }

  private async claim({ caller, service }: Queue, count: number): Promise<void> {
    const { records, limits } = this.repository;
    const hold = (record: JobRecord): JobRecord =>
      new Revision(record).set({ phase: Phase.HELD, leaseToken: newLeaseToken(), leaseSeconds: limits.jobLeaseSeconds })
        .next;
    const history = this.historyOf(caller, service);
    history.claimedAt = performance.now();
    for (const record of await records.claim({ caller, service, count, maxHeld: limits.maxCallerRunningJobs, hold })) {
      const run = new JobRun(record, this.repository, this.solvers, this.headStarts.get(record.job.id));
      this.headStarts.delete(record.job.id);
      this.runs.set(
        run,
        this.carryOut(run, history).finally(() => this.runs.delete(run)),
      );
    }
  }

  private async carryOut(run: JobRun, history: History): Promise<void> {
    const turnsOutLong = setTimeout(() => {
      history.shortJobsInARow = 0;
    }, LONG_JOB_MS);
    const failure = await run.solve();
    clearTimeout(turnsOutLong);
    if (run.seconds < SHORT_JOB_SECONDS)
      history.shortJobsInARow = Math.min(history.shortJobsInARow + 1, 8 * MAX_CLAIMED_AHEAD);
    else history.shortJobsInARow >>= 1;
    if (failure?.code === "UNAVAILABLE" || failure?.facts.retryAfterMs)
      history.restsUntil = performance.now() + (failure.facts.retryAfterMs ?? BACK_OFF_MS);
    this.loop.wake();
    await run.conclude(failure).catch((error) => this.monitor.storeFailed(error));
  }
}
