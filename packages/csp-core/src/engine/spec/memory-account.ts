import {
  CancelledError,
  checkLimit,
  type ErrorFacts,
  InputError,
  limitExceeded,
  resolveLimits,
  type Stop,
  type Work,
} from "@puzzled/runtime";
import { CSP_LIMITS, type CspLimits } from "../limits.js";

/** What reading a problem may use. */
export interface Allowance {
  /** Limits that differ from their defaults. */
  readonly limits?: Partial<CspLimits>;
  /** Reading ends with `Interrupted` when this goes off. */
  readonly stop?: Stop;
  /** Called before memory is taken. It may throw. */
  readonly reserve?: (bytes: number) => void;
}

/** The stop went off before the problem had been read. */
export class Interrupted extends CancelledError {
  constructor() {
    super("CANCELLED", "stopped while the problem was being read");
  }
}

/** Estimates of what the parts of a model take. */
export const BYTES = { variable: 12, entry: 4, node: 64, constraint: 640 } as const;

const RESERVE_EVERY_BYTES = 2 ** 17;
const POLL_EVERY_ENTRIES = 2 ** 14;
const ITEMS_PER_CHARGE = 256;
const ENTRIES_PER_ITEM = 16;
/** A trial is cut short when it has really made this much. */
const MAX_TRIAL_BYTES = 2 ** 16;

/**
 * Accounts for a model's memory while it is read. A few characters can ask for billions of terms, so each part is charged
 * before it is made. Nearly all the work of reading allocates, so the stop is polled here too.
 *
 * A *trial* is a dry run of part of a loop, which measures what it would be charged. `Loops` forecasts sizes from trials.
 */
export class MemoryAccount {
  readonly limits: CspLimits;
  private bytes = 0;
  /** Bytes that have not been passed on to `allowance.reserve` yet. */
  private unreserved = 0;
  private entriesSincePoll = 0;
  private hasPolled = false;
  /** The running trial: the bytes that it really made, the bytes that those stand for, and the present multiplier. */
  private tried: { made: number; bytes: number; factor: number } | undefined;

  constructor(private readonly allowance: Allowance = {}) {
    this.limits = resolveLimits(CSP_LIMITS, allowance.limits);
  }

  get used(): number {
    return this.bytes;
  }

  get inTrial(): boolean {
    return this.tried !== undefined;
  }

  /** `scratch` is further memory that reading takes for this part. It is reserved, but is no part of the model's size. */
  charge(bytes: number, scratch = 0): void {
    const { tried } = this;
    if (tried !== undefined) {
      tried.bytes += bytes * tried.factor;
      tried.made += bytes;
      if (tried.made > MAX_TRIAL_BYTES) throw new InputError("LIMIT_EXCEEDED", "the trial is cut short");
      return;
    }
    this.requireRoomFor(bytes);
    this.bytes += bytes;
    this.unreserved += bytes + scratch;
    if (this.unreserved < RESERVE_EVERY_BYTES) return;
    this.reserve(this.unreserved);
    this.unreserved = 0;
  }

  /** Records a pass over this many entries that allocates nothing, and polls the stop now and then. */
  readonly countWork = (entries: number): void => {
    this.entriesSincePoll += entries;
    if (this.entriesSincePoll >= POLL_EVERY_ENTRIES) this.poll();
  };

  /** Throws `Interrupted` if the stop has gone off. */
  poll(): void {
    this.entriesSincePoll = 0;
    this.hasPolled = true;
    if (this.allowance.stop?.requested) throw new Interrupted();
  }

  /** True once after each poll. A reader then yields, since an abort or a Ctrl-C can arrive only through the event loop. */
  sliceIsOver(): boolean {
    const { hasPolled } = this;
    this.hasPolled = false;
    return hasPolled;
  }

  /** Visits the items in turn, charges `bytes` for each, and yields between slices. */
  *each<Item>(items: readonly Item[], bytes: number, visit: (item: Item, index: number) => void): Work {
    for (let i = 0; i < items.length; i++) {
      if (i % ITEMS_PER_CHARGE === 0) {
        this.charge(bytes * Math.min(ITEMS_PER_CHARGE, items.length - i));
        this.countWork(ENTRIES_PER_ITEM * ITEMS_PER_CHARGE);
      }
      visit(items[i], i);
      if (this.hasPolled && this.sliceIsOver()) yield;
    }
  }

  /** Reserves memory that is no part of the model, such as a file's text. */
  reserve(bytes: number): void {
    this.allowance.reserve?.(bytes);
    this.poll();
  }

  /** Refuses now if this much more, which is due to be charged in time, would pass the limit. */
  requireRoomFor(bytes: number): void {
    const { maxModelBytes } = this.limits;
    if (this.bytes + bytes <= maxModelBytes) return;
    throw limitExceeded(
      "maxModelBytes",
      maxModelBytes,
      `written out, the model is estimated at ${this.bytes + bytes} bytes`,
    );
  }

  /** What `work` would be charged. Nothing goes on the account, and a charge throws an InputError to end a long trial. */
  trial(work: () => void): number {
    const tried = { made: 0, bytes: 0, factor: 1 };
    this.tried = tried;
    work();
    this.tried = undefined;
    return tried.bytes;
  }

  /** In a trial, runs `work` once and counts it `count` times. */
  times(count: number, work: () => void): void {
    const { tried } = this;
    if (tried === undefined) throw new Error("only a trial can count work that is not done");
    const { factor } = tried;
    tried.factor *= count;
    work();
    tried.factor = factor;
  }

  checkVariables(count: number, facts?: ErrorFacts): void {
    checkLimit(this.limits, "maxVariables", count, "the number of variables", facts);
  }
}
