import { now, PuzzledError } from "@puzzled/runtime";
import { busy, type MemoryBudget, type Reservation } from "../service/memory.js";
import { type Call, metadataValue } from "../wire/call.js";
import { callerOf, NO_FREE_WORKER, NO_WAIT_HEADER } from "./callers.js";
import { FairQueue } from "./fair-queue.js";

/** Slots beyond the usual number, for callers who have less than an equal share of those. */
export const EXTRA_SLOTS = 4;
/** Parked calls whose threads are part of the process's own allowance. */
const FREE_PARKED = 16;
/** Each further one reserves this, within a quarter of the memory budget. */
const THREAD_BYTES = 24 * 2 ** 20;
export const MAX_PARKED = 256;
/** On an overloaded machine every client is slow, and more threads would add to the load. So they need a wait this long. */
const PAID_PARK_AFTER_MS = 1500;
/** The whole queue holds the quotas of this many callers. */
const MAX_FULL_QUOTAS = 16;

const REFUSED_TO_WAIT = new PuzzledError("RESOURCE_EXHAUSTED", NO_FREE_WORKER, "the server has no free worker", {
  retryAfterMs: 1000,
});

export interface SlotOptions {
  size: number;
  /** The calls of one caller that may wait. */
  maxWaiting: number;
  /** Pays for the threads of parked calls, beyond the first few. */
  memory: MemoryBudget;
  /** Whether every call is brief. Such calls simply wait their turn here, and nobody is told. */
  isQuick?: boolean;
  /** Told how long each call waited. */
  onWaited?(seconds: number): void;
}

/**
 * Lets a fixed number of calls run, and a bounded number wait their turn. A caller below its equal share does not wait for
 * another's calls to end: with two slots both held by one caller, a second caller's first call starts in an extra slot.
 */
export class Slots {
  readonly size: number;
  readonly queue = new FairQueue();
  running = 0;
  /** Calls that have lent their slot out while they wait for their client. */
  parked = 0;
  private readonly paidThreads: Reservation[] = [];

  constructor(private readonly options: SlotOptions) {
    this.size = options.size;
  }

  get queued(): number {
    return this.queue.size;
  }

  /** Waits for a slot. Throws BUSY if the caller's share of the queue is full. */
  async acquire(call: Call): Promise<HeldSlot> {
    const { maxWaiting, isQuick, onWaited } = this.options;
    const caller = callerOf(call);
    if (this.mayStart(caller)) {
      this.take(caller);
      return new HeldSlot(this, caller);
    }
    if (!isQuick && metadataValue(call.metadata, NO_WAIT_HEADER)) throw REFUSED_TO_WAIT;
    if (this.queue.waitingOf(caller) >= maxWaiting || this.queued >= MAX_FULL_QUOTAS * maxWaiting) {
      throw busy(`${this.running} calls are running and ${this.queued} are waiting`);
    }
    const since = now();
    await this.queue.wait(caller, isQuick ? { signal: call.signal } : call, since);
    onWaited?.((now() - since) / 1000);
    return new HeldSlot(this, caller);
  }

  release(caller: string): void {
    this.running--;
    this.queue.countRunning(caller, -1);
    while (this.queued > 0) {
      const next = this.queue.wakeNext((waiting) => this.mayStart(waiting));
      if (next === undefined) return;
      this.take(next);
    }
  }

  /** Lends a held slot out, unless there is no memory for another thread. If it returns true, `unpark` must follow. */
  park(caller: string, waitedMs: number): boolean {
    if (this.parked >= FREE_PARKED && (waitedMs < PAID_PARK_AFTER_MS || !this.payForThread())) return false;
    this.parked++;
    this.release(caller);
    return true;
  }

  /** Takes the slot back at once, though for a while more calls than `size` may then run. */
  unpark(caller: string): void {
    this.parked--;
    this.paidThreads.pop()?.release();
    this.take(caller);
  }

  private payForThread(): boolean {
    const { memory } = this.options;
    const room = Math.min(
      memory.capacity / 4 - this.paidThreads.length * THREAD_BYTES,
      memory.capacity - memory.reservedBytes,
    );
    if (this.parked >= MAX_PARKED || room < THREAD_BYTES) return false;
    const thread = memory.open();
    thread.charge(THREAD_BYTES);
    this.paidThreads.push(thread);
    return true;
  }

  private mayStart(caller: string): boolean {
    if (this.running < this.size) return true;
    if (this.options.isQuick || this.running >= this.size + EXTRA_SLOTS) return false;
    const held = this.queue.runningOf(caller);
    return held === 0 || held < Math.floor(this.size / this.queue.activeCallers);
  }

  private take(caller: string): void {
    this.running++;
    this.queue.countRunning(caller, 1);
  }
}

/** A call keeps its slot through a shorter wait for its client than this, which is normal on any network. */
const PARK_AFTER_MS = 100;
/** Once this many are parked, a call that can do without its thread gives it up, since starting another is slow. */
const FEW_PARKED = 4;

/** One call's slot, which is lent out while its client keeps it waiting. */
export class HeldSlot {
  private timer: NodeJS.Timeout | undefined;
  private isParked = false;
  private isReleased = false;

  constructor(
    private readonly slots: Slots,
    private readonly caller: string,
  ) {}

  /** When threads are scarce, `giveUpThread` is tried first. It says whether the call will do without one. */
  startWaiting(giveUpThread?: () => boolean): void {
    if (this.isReleased || this.timer) return;
    let waitedMs = 0;
    this.timer = setInterval(() => {
      waitedMs += PARK_AFTER_MS;
      if (this.slots.parked >= FEW_PARKED && giveUpThread?.()) return clearInterval(this.timer);
      this.isParked ||= this.slots.park(this.caller, waitedMs);
    }, PARK_AFTER_MS);
  }

  stopWaiting(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    if (this.isParked) this.slots.unpark(this.caller);
    this.isParked = false;
  }

  release(): void {
    this.stopWaiting();
    this.isReleased = true;
    this.slots.release(this.caller);
  }
}
