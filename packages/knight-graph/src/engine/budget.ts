import {
  type Cancellable,
  CancelledError,
  checkLimit,
  DeadlineError,
  InputError,
  limitExceeded,
  PuzzledError,
  resolveLimits,
  type Stop,
  stopOf,
  WorkMeter,
} from "@puzzled/runtime";
import { KNIGHT_LIMITS, type KnightLimits } from "./limits.js";

/**
 * The options of every query, such as `distance` or `countWalks`. A cancelled query that has no partial answer throws,
 * with the reason `STOPPED`.
 */
export interface Options extends Cancellable {
  /** Limits that differ from their defaults. */
  limits?: Partial<KnightLimits>;
  /** Told of each large allocation before it is made. It may throw to refuse. */
  reserve?: (bytes: number) => void;
}

/** The options of a query that searches for as long as it is allowed. */
export interface TimedOptions extends Options {
  /** Default: 30. */
  timeLimitSeconds?: number;
}

const DEFAULT_LIMITS = resolveLimits(KNIGHT_LIMITS);
const DEFAULT_TIME_LIMIT_SECONDS = 30;
const STEPS_BETWEEN_POLLS = 1_000_000;

export function limitsOf(options: Options): KnightLimits {
  return options.limits ? resolveLimits(KNIGHT_LIMITS, options.limits) : DEFAULT_LIMITS;
}

export function wasStopped(error: unknown): boolean {
  return error instanceof PuzzledError && error.reason === "STOPPED";
}

/**
 * Holds one query to its limits on work, memory and output, and polls its stop. Work is counted in steps of about a
 * nanosecond.
 */
export class Budget {
  readonly limits: KnightLimits;
  private readonly meter = new WorkMeter(STEPS_BETWEEN_POLLS);
  private readonly stop: Stop | undefined;

  constructor(private readonly options: Options = {}) {
    this.limits = limitsOf(options);
    this.stop = options.signal ? stopOf(options) : options.stop;
    // The first step polls, so that work which is cancelled already does not start.
    this.meter.sliceEnd = 0;
  }

  /** A budget that time bounds in place of work. */
  static timed(options: TimedOptions): Budget {
    const limits = limitsOf(options);
    const seconds = options.timeLimitSeconds ?? Math.min(DEFAULT_TIME_LIMIT_SECONDS, limits.maxTimeLimitSeconds);
    const field = "time_limit_seconds";
    if (!(seconds > 0)) {
      throw new InputError("BAD_TIME_LIMIT", `the time limit is ${seconds}; it must be above 0 seconds`, {
        field,
        value: seconds,
      });
    }
    checkLimit(limits, "maxTimeLimitSeconds", seconds, "the time limit in seconds", { field });
    return Budget.unmetered({ ...options, stop: stopOf(options).within(seconds) });
  }

  /** A budget with no limit on work, for work that something else bounds, such as the reader of a stream. */
  static unmetered(options: Options): Budget {
    return new Budget({ ...options, limits: { ...options.limits, maxWork: Infinity } });
  }

  /** Refuses at once if `steps` more would pass the limit. `task` is a phrase such as "counting these walks". */
  expect(steps: number, task: string): void {
    if (this.meter.steps + steps <= this.limits.maxWork) return;
    throw limitExceeded("maxWork", this.limits.maxWork, `${task} needs ${roughly(steps)} steps of work`);
  }

  expectDigits(digits: number, advice = ""): void {
    if (digits <= this.limits.maxDigits) return;
    throw limitExceeded("maxDigits", this.limits.maxDigits, `the count has ${roughly(digits)} digits${advice}`);
  }

  expectOutput(bytes: number, what: string): void {
    if (bytes <= this.limits.maxOutputBytes) return;
    throw limitExceeded("maxOutputBytes", this.limits.maxOutputBytes, `${what} takes ${roughly(bytes)} bytes`);
  }

  /** Records work. Throws once the stop has gone off or the limit is passed. */
  spend(steps: number): void {
    if (this.meter.spend(steps)) this.poll();
  }

  reserve(bytes: number): void {
    this.options.reserve?.(Math.ceil(bytes));
  }

  private poll(): void {
    const { stop } = this;
    if (stop?.cancelled) throw new CancelledError("STOPPED", "the work was stopped before it had an answer");
    if (stop?.expired) throw new DeadlineError("STOPPED", "time ran out before there was an answer");
    if (this.meter.steps > this.limits.maxWork) {
      throw limitExceeded("maxWork", this.limits.maxWork, "the answer needs more steps of work than are allowed");
    }
  }
}

function roughly(amount: number): string {
  return Number.isFinite(amount) ? `about ${Number(Math.ceil(amount).toPrecision(3))}` : "more than 1e+308";
}
