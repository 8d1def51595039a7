import { type SearchOptions, SearchOptionsSchema } from "@puzzled/api/csp";
import { DEFAULT_TIME_LIMIT_SECONDS, stepsLeft } from "@puzzled/api/resumed-search";
import { decodeRequest, encode, splitOff, withField } from "@puzzled/rpc/server";
import { now } from "@puzzled/runtime";

/** Zero would ask for the default. */
const LEAST_TIME_LIMIT_SECONDS = 0.001;

/** Joins the calls that are made to one replica after another into one stream for the client. */
export interface JoinedSearch {
  readonly budget: SearchBudget;
  /** Whether the client has the result. */
  readonly isFinished: boolean;
  /** Whether another replica could go on from what the client has. */
  readonly canContinue: boolean;
  /** Counts the improvements. */
  readonly solutions: number;
  /** The request of the next attempt, which starts from the best solution with what is left of the budget. */
  nextRequest(): Uint8Array;
  /** Notes a replica's response, and returns what the client should get for it. */
  accept(response: Uint8Array): Uint8Array[];
  /** The events that end the stream with the best solution so far, or nothing if there is none. */
  bestResult(): Uint8Array[] | undefined;
}

/** The time and the steps that a search has used, in all of its attempts. */
export class SearchBudget {
  /** The client's options, without their start, which may be large. */
  readonly options: SearchOptions;
  /** As last reported. */
  steps = 0n;
  /** What earlier attempts spent, which is added to what this one reports. */
  private before = { seconds: 0, steps: 0n };
  private sentAt = 0;
  private startedAt: number | undefined;

  constructor(private readonly ownOptions: Uint8Array) {
    this.options = decodeRequest(SearchOptionsSchema, splitOff(ownOptions, [SearchOptionsSchema.field.start]).rest);
  }

  /** A replica may still refuse the call, so its time counts only once it answers. */
  noteSent(): void {
    this.sentAt = now();
  }

  noteResponse(): void {
    this.startedAt ??= this.sentAt;
  }

  get hasStarted(): boolean {
    return this.startedAt !== undefined;
  }

  get isResumed(): boolean {
    return this.before.seconds > 0;
  }

  get seconds(): number {
    return this.startedAt === undefined ? 0 : (now() - this.startedAt) / 1000;
  }

  get secondsLeft(): number {
    return (this.options.timeLimitSeconds || DEFAULT_TIME_LIMIT_SECONDS) - this.seconds;
  }

  /** Begins an attempt, and returns its encoded SearchOptions. `start` is the packed values of the best solution. */
  nextOptions(start: Uint8Array | undefined): Uint8Array {
    if (!this.hasStarted) return this.ownOptions;
    this.before = { seconds: this.seconds, steps: this.steps };
    const left = encode(SearchOptionsSchema, {
      ...this.options,
      timeLimitSeconds: Math.max(LEAST_TIME_LIMIT_SECONDS, this.secondsLeft),
      steps: stepsLeft(this.options, this.steps),
    });
    // Of two values for a field the later counts, so the client's own start stands while there is no better one.
    return start ? withField(left, SearchOptionsSchema.field.start, start) : Buffer.concat([this.ownOptions, left]);
  }

  /** Notes what the present attempt reports of itself, and returns the figures for the whole search. */
  totals({ seconds, steps }: { seconds: number; steps: bigint }): { seconds: number; steps: bigint } {
    this.steps = this.before.steps + steps;
    return { seconds: this.before.seconds + seconds, steps: this.steps };
  }
}
