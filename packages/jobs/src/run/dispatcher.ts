import { setTimeout as sleep } from "node:timers/promises";
import type { Kind } from "@puzzled/api/jobs";
import { onAbort } from "@puzzled/rpc/server";
import type { PuzzledError } from "@puzzled/runtime";
import { LEASE_LOST, newLeaseToken } from "../lifecycle/lease.js";
import type { Repository } from "../lifecycle/repository.js";
import { Revision } from "../lifecycle/revision.js";
import { STORE_MISMATCH } from "../store/errors.js";
import { type JobRecord, Phase, SERVICES, type Service, serviceOf } from "../store/record.js";
import type { Queue } from "../store/store.js";
import { HeadStart } from "./head-start.js";
import { JobRun } from "./job-run.js";
import { LastAttempts } from "./last-attempts.js";
import { LocalQueue } from "./local-queue.js";
import { Loop } from "./loop.js";
import type { Monitor } from "./monitor.js";
import { shareOut } from "./shares.js";
import type { Solvers } from "./solvers.js";

/** How soon other gateways' jobs and new replicas are noticed. */
const POLL_MS = 250;
/** While more than BUSY_AHEAD claimed jobs wait for the workers, the store is asked no more often than this. */
const BUSY_PAUSE_MS = 40;
const BUSY_AHEAD = 12;
/** How long a closing gateway waits for the store to take its jobs back. */
const HAND_BACK_MS = 5000;

function sum(numbers: number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

/** Claims waiting jobs as workers come free, and runs them. The rest stay in the store, for any gateway. */
export class Dispatcher {
  /** Each job that has been started or given up, until its ending is stored. */
  private readonly runs = new Map<JobRun, Promise<unknown>>();
  private readonly locals = new Map<string, LocalQueue>();
  private readonly headStarts = new Map<string, HeadStart>();
  private readonly lastAttempts = new LastAttempts();
  /** Whether jigsaws were waiting at the last pass, or the gateway is closing. A new one then gets no head start. */
  private hasJigsawBacklog = false;
  private readonly loop: Loop;

  constructor(
    private readonly repository: Repository,
    private readonly solvers: Solvers,
    private readonly monitor: Monitor,
  ) {
    this.loop = new Loop(() => this.pass(), POLL_MS);
    repository.onWrite.push(({ base, next }) => next.phase !== base.phase && this.loop.wake());
  }

  /** Begins the call for a jigsaw that is being uploaded, if a worker is idle and no other job is waiting for it. */
  headStart(id: string, caller: string): HeadStart | undefined {
    if (this.hasJigsawBacklog || this.freeWorkers("jigsaw") < 1) return undefined;
    const headStart = new HeadStart(id, caller, this.solvers);
    this.headStarts.set(id, headStart);
    onAbort(headStart.signal, () => this.headStarts.delete(id));
    return headStart;
  }

  /** Throws a direct call's error if this gateway lacks the service for a kind of job, and no other shares its store. */
  checkRunnable(kind: Kind | undefined): void {
    const error = kind && !this.repository.store.isShared && this.solvers.notConfigured(serviceOf(kind));
    if (error) throw error;
  }

  /** The fault that keeps a queue's jobs from running at this gateway, if it knows of one. */
  obstacleFor(caller: string, service: Service): PuzzledError | undefined {
    return this.mismatch ?? this.locals.get(service + caller)?.tokenRefusal;
  }

  /** Claims no more, and returns its jobs to the queue. */
  async stop(): Promise<void> {
    const handBack = async (): Promise<unknown> => {
      await this.loop.stop();
      this.hasJigsawBacklog = true;
      for (const headStart of this.headStarts.values()) headStart.drop();
      for (const local of this.locals.values()) for (const run of local.ahead.splice(0)) this.unclaim(run);
      for (const run of this.runs.keys()) run.handBack();
      return Promise.all(this.runs.values());
    };
    await Promise.race([handBack(), sleep(HAND_BACK_MS, undefined, { ref: false })]);
    for (const run of this.runs.keys()) run.abandon();
  }

  /** A gateway with the wrong folder or bucket leaves the jobs to the others. */
  private get mismatch(): PuzzledError | undefined {
    const { checkFault } = this.monitor;
    return checkFault?.reason === STORE_MISMATCH ? checkFault : undefined;
  }

  private localOf({ caller, service }: Queue): LocalQueue {
    const local = this.locals.get(service + caller) ?? new LocalQueue(service);
    this.locals.set(service + caller, local);
    return local;
  }

  private localsOf(service: Service): LocalQueue[] {
    return [...this.locals.values()].filter((local) => local.service === service);
  }

  /** Less those that started jobs are about to take. */
  private freeWorkers(service: Service): number {
    if (!this.solvers.isServing(service)) return 0;
    const preparing = this.localsOf(service).flatMap(({ active }) => [...active].filter((run) => !run.hasCalled));
    return this.solvers.freeWorkers(service) - preparing.length;
  }

  private async pass(): Promise<void> {
    for (const local of this.locals.values()) for (const run of local.takeStuck()) this.unclaim(run);
    const ready = [...this.headStarts].filter(([, { isReady }]) => isReady);
    await this.claimAll(ready.map(([, { caller }]) => caller)).catch((error) => this.monitor.storeFailed(error));
    // Another gateway has claimed the rest of these jobs, or others must go first.
    for (const [id] of ready) this.headStarts.get(id)?.drop();
    for (const service of SERVICES) this.startAhead(service);
    if ([...this.locals.values()].some(({ ahead }) => ahead.length > BUSY_AHEAD)) await sleep(BUSY_PAUSE_MS);
  }

  /** `begun` has the caller of each waiting jigsaw that has a worker already, by its head start. */
  private async claimAll(begun: string[]): Promise<void> {
    const all = await this.repository.records.queues();
    this.monitor.sawQueues(all);
    this.hasJigsawBacklog = sum(all.map(({ service, waiting }) => (service === "jigsaw" ? waiting : 0))) > begun.length;
    if (this.mismatch) return;
    const hasRoom = ({ caller }: Queue): boolean =>
      sum(all.map((each) => (each.caller === caller ? each.held : 0))) < this.repository.limits.maxCallerRunningJobs;
    for (const service of SERVICES.filter((each) => this.solvers.isServing(each))) {
      const queues = all
        .filter(
          (queue) => queue.service === service && queue.waiting > 0 && hasRoom(queue) && !this.localOf(queue).isResting,
        )
        .sort((a, b) => this.localOf(a).claimedAt - this.localOf(b).claimedAt);
      this.startAhead(service);
      for (const [queue, share] of shareOut(queues, this.freeWorkers(service))) {
        const headStarts = service === "jigsaw" ? begun.filter((caller) => caller === queue.caller).length : 0;
        await this.claim(queue, Math.max(share, headStarts));
      }
    }
  }

  /** Claims `share` jobs to start at once, and perhaps more to follow them. */
  private async claim(queue: Queue, share: number): Promise<void> {
    const { records, limits } = this.repository;
    const local = this.localOf(queue);
    const count = share + local.wantedAhead;
    if (count === 0) return;
    local.claimedAt = performance.now();
    const lease = { phase: Phase.HELD, leaseSeconds: limits.jobLeaseSeconds };
    const hold = (record: JobRecord): JobRecord =>
      new Revision(record).set({ ...lease, leaseToken: newLeaseToken() }).next;
    const claimed = await records.claim({ ...queue, count, maxHeld: limits.maxCallerRunningJobs, hold });
    for (const [index, record] of claimed.entries()) {
      const headStart = this.headStarts.get(record.job.id);
      this.headStarts.delete(record.job.id);
      const run = new JobRun(record, this.repository, this.solvers, headStart);
      if (index < share || headStart) this.start(run, local);
      else local.ahead.push(run);
    }
  }

  /** Gives free workers to the jobs that were claimed ahead, the callers with the fewest first. */
  private startAhead(service: Service): void {
    for (;;) {
      const waiting = this.localsOf(service).filter(({ ahead }) => ahead.length > 0);
      const [local] = waiting.sort((a, b) => a.active.size - b.active.size);
      if (!local || (local.active.size > 0 && this.freeWorkers(service) < 1)) return;
      this.start(local.ahead.shift() as JobRun, local);
    }
  }

  private start(run: JobRun, local: LocalQueue): void {
    local.active.add(run);
    const solved = run.isLastAttempt ? this.lastAttempts.solve(run) : run.solve();
    const ended = solved.then((failure) => {
      local.ended(run, failure);
      this.startAhead(local.service);
      this.loop.wake();
      return run.conclude(failure);
    });
    this.track(run, ended);
  }

  private unclaim(run: JobRun): void {
    this.track(run, run.unclaim());
  }

  private track(run: JobRun, ended: Promise<void>): void {
    const noteFailure = (error: unknown): unknown => error === LEASE_LOST || this.monitor.storeFailed(error);
    this.runs.set(
      run,
      ended.catch(noteFailure).finally(() => this.runs.delete(run)),
    );
  }
}
