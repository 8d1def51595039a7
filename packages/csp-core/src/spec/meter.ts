import { checkLimit, type ErrorFacts, limitExceeded, PuzzledError, resolveLimits, type Stop } from "@puzzled/rpc/core";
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

/**
 * Keeps account of a model as it is read. A few characters can ask for billions of terms, so each part is charged before it
 * is made. Since all work is charged, this also bounds the time taken, and is where the stop is polled.
 */
export class Meter {
  readonly limits: CspLimits;
  private bytes = 0;
  private settled = 0;

  constructor(private readonly allowance: Allowance = {}) {
    this.limits = resolveLimits(CSP_LIMITS, allowance.limits);
  }

  charge(bytes: number): void {
    this.foresee(bytes);
    this.bytes += bytes;
    if (this.bytes - this.settled < SETTLE_EVERY_BYTES) return;
    this.allowance.reserve?.(this.bytes - this.settled);
    this.settled = this.bytes;
    if (this.allowance.stop?.requested) throw new Interrupted();
  }

  /** Refuses now if this much more, which is sure to be charged in time, would pass the limit. */
  foresee(bytes: number): void {
    const { maxModelBytes } = this.limits;
    if (this.bytes + bytes <= maxModelBytes) return;
    throw limitExceeded(
      "maxModelBytes",
      maxModelBytes,
      `written out, the model takes at least ${this.bytes + bytes} bytes`,
    );
  }

  checkVariables(count: number, facts?: ErrorFacts): void {
    checkLimit(this.limits, "maxVariables", count, "the number of variables", facts);
  }
}
