import {
  checkLimit,
  type ErrorFacts,
  InputError,
  limitExceeded,
  PuzzledError,
  resolveLimits,
  type Stop,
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
export class Interrupted extends PuzzledError {
  constructor() {
    super("CANCELLED", "CANCELLED", "stopped while the problem was being read");
  }
}

/** Estimates of what the parts of a model take. */
export const BYTES = { variable: 12, entry: 4, node: 64, constraint: 640 } as const;

const SETTLE_EVERY_BYTES = 2 ** 17;
/** A trial is cut short when it has really made this much. */
const MAX_TRIAL_BYTES = 2 ** 16;

/**
 * Keeps account of a model as it is read. A few characters can ask for billions of terms, so each part is charged before it
 * is made. Since all work is charged, this also bounds the time taken, and is where the stop is polled.
 */
export class MemoryAccount {
  readonly limits: CspLimits;
  private bytes = 0;
  private settled = 0;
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

  charge(bytes: number): void {
    const { tried } = this;
    if (tried !== undefined) {
      tried.bytes += bytes * tried.factor;
      tried.made += bytes;
      if (tried.made > MAX_TRIAL_BYTES) throw new InputError("LIMIT_EXCEEDED", "the trial is cut short");
      return;
    }
    this.foresee(bytes);
    this.bytes += bytes;
    if (this.bytes - this.settled < SETTLE_EVERY_BYTES) return;
    this.allowance.reserve?.(this.bytes - this.settled);
    this.settled = this.bytes;
    if (this.allowance.stop?.requested) throw new Interrupted();
  }

  /** Reserves memory that is no part of the model, such as a file's text. */
  reserve(bytes: number): void {
    this.allowance.reserve?.(bytes);
    if (this.allowance.stop?.requested) throw new Interrupted();
  }

  /** Refuses now if this much more, which is due to be charged in time, would pass the limit. */
  foresee(bytes: number): void {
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
