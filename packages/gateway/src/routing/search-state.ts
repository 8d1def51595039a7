import { fromBinary, type MessageInitShape } from "@bufbuild/protobuf";
import {
  Algorithm,
  Ending,
  type Progress,
  ProgressSchema,
  ResultSchema,
  type SearchOptions,
  SearchOptionsSchema,
  SolutionSchema,
  SolveStreamRequestSchema,
  SolveStreamResponseSchema,
  Status,
  ValueChunkSchema,
  type Verdict,
  VerdictSchema,
} from "@puzzled/api/csp";
import { contentOf, decodeRequest, encode, fieldsOf, splitOff, withField } from "@puzzled/rpc/server";
import { now } from "@puzzled/runtime";

const EVENT = SolveStreamResponseSchema.field;
const REQUEST = SolveStreamRequestSchema.field;
const NOTHING = new Uint8Array(0);
const DEFAULT_TIME_LIMIT_SECONDS = 60;
/** Zero would ask for the default. */
const LEAST_TIME_LIMIT_SECONDS = 0.001;

/** A solution whose values stay packed as they came, since they may be millions. */
interface Incumbent {
  /** The chunk events that hold its leading values. */
  chunks: Uint8Array[];
  lastValues: Uint8Array;
  verdict: Verdict;
}

/**
 * Joins the SolveStream calls that are made to one replica after another into one stream for the client. It passes each
 * header once and only solutions that improve, and keeps the best so that the next replica can start from it.
 */
export class SearchState {
  /** Whether the client has the result. */
  isFinished = false;
  /** Counts the improvements. */
  solutions = 0;
  private best: Incumbent | undefined;
  private readonly problem: Uint8Array;
  private readonly options: SearchOptions;
  private readonly ownOptions: Uint8Array;
  private readonly wants: { omitSolutionValues: boolean; progressValues: boolean };
  private startedAt: number | undefined;
  private headers = { passed: 0, ofAttempt: 0 };
  /** Held back until the event that completes them, so that a lost replica leaves no half of an assignment. */
  private chunks: Uint8Array[] = [];
  private latestProgress: Progress | undefined;
  /** What earlier attempts spent, which is added to what this one reports. */
  private before = { seconds: 0, steps: 0n };
  private steps = 0n;

  /** `request` is a SolveStreamRequest, or a SolveRequest, which has the same first fields. */
  constructor(request: Uint8Array) {
    const settings = splitOff(request, [REQUEST.problem, REQUEST.options]).rest;
    const { omitSolutionValues, progressValues } = decodeRequest(SolveStreamRequestSchema, settings);
    this.ownOptions = contentOf(request, REQUEST.options);
    const { rest } = splitOff(this.ownOptions, [SearchOptionsSchema.field.start]);
    this.wants = { omitSolutionValues, progressValues };
    this.problem = contentOf(request, REQUEST.problem);
    this.options = decodeRequest(SearchOptionsSchema, rest);
  }

  get hasStarted(): boolean {
    return this.startedAt !== undefined;
  }

  get secondsLeft(): number {
    return (this.options.timeLimitSeconds || DEFAULT_TIME_LIMIT_SECONDS) - this.seconds;
  }

  private get seconds(): number {
    return this.startedAt === undefined ? 0 : (now() - this.startedAt) / 1000;
  }

  /** The request of the next attempt, which starts from the best solution with the time and steps that are left. */
  nextRequest(): Uint8Array {
    this.before = { seconds: this.seconds, steps: this.steps };
    this.headers.ofAttempt = 0;
    this.chunks = [];
    const settings = encode(SolveStreamRequestSchema, { progressValues: this.wants.progressValues });
    const options = this.hasStarted ? this.resumedOptions() : this.ownOptions;
    return withField(withField(settings, REQUEST.options, options), REQUEST.problem, this.problem);
  }

  private resumedOptions(): Uint8Array {
    const options = { ...this.options, timeLimitSeconds: Math.max(LEAST_TIME_LIMIT_SECONDS, this.secondsLeft) };
    if (options.steps > 0n) options.steps = options.steps > this.steps ? options.steps - this.steps : 1n;
    const encoded = encode(SearchOptionsSchema, options);
    // Of two values for a field the later counts, so the client's own start stands while there is no better one.
    if (!this.best) return Buffer.concat([this.ownOptions, encoded]);
    const start = Buffer.concat([...this.best.chunks.map(valuesOfChunk), this.best.lastValues]);
    return withField(encoded, SearchOptionsSchema.field.start, start);
  }

  /** Notes a replica's response, and returns what the client should get for it. */
  accept(response: Uint8Array): Uint8Array[] {
    this.startedAt ??= now();
    const [event] = fieldsOf(response);
    switch (event?.number) {
      case EVENT.header.number:
        if (++this.headers.ofAttempt <= this.headers.passed) return [];
        this.headers.passed++;
        return [response];
      case EVENT.chunk.number:
        this.chunks.push(response);
        return [];
      case EVENT.progress.number:
        return [this.acceptProgress(response, event.content)];
      case EVENT.solution.number:
        return this.acceptSolution(response, event.content);
      case EVENT.result.number:
        return this.acceptResult(response, event.content);
      default:
        return [response];
    }
  }

  /** The events of a result that holds the best solution so far, or nothing if there is none. */
  bestResult(): Uint8Array[] | undefined {
    if (!this.best) return undefined;
    const { chunks, lastValues, verdict } = this.best;
    const { bound, costBound } = this.latestProgress ?? {};
    const result = encode(ResultSchema, {
      status: Status.FOUND,
      verdict,
      optimization: true,
      ending: this.secondsLeft > 0 ? Ending.STOPPED : Ending.TIME_LIMIT,
      algorithm: this.options.algorithm || Algorithm.AUTO,
      seed: this.options.seed,
      steps: this.steps,
      seconds: this.seconds,
      bound,
      costBound,
      gap:
        costBound === undefined
          ? undefined
          : Number(verdict.cost - costBound) / Math.max(1, Math.abs(Number(verdict.cost))),
    });
    return [...chunks, withField(NOTHING, EVENT.result, withField(result, ResultSchema.field.values, lastValues))];
  }

  private acceptProgress(response: Uint8Array, content: Uint8Array): Uint8Array {
    this.latestProgress = fromBinary(ProgressSchema, splitOff(content, [ProgressSchema.field.values]).rest);
    const totals = this.totals(this.latestProgress);
    return this.before.seconds > 0 ? withField(response, EVENT.progress, encode(ProgressSchema, totals)) : response;
  }

  private acceptSolution(response: Uint8Array, content: Uint8Array): Uint8Array[] {
    const chunks = this.chunks.splice(0);
    const { values, verdict } = SolutionSchema.field;
    if (!this.improve(chunks, contentOf(content, values), contentOf(content, verdict))) return [];
    if (!this.wants.omitSolutionValues) return [...chunks, response];
    return [withField(NOTHING, EVENT.solution, withField(NOTHING, verdict, contentOf(content, verdict)))];
  }

  private acceptResult(response: Uint8Array, content: Uint8Array): Uint8Array[] {
    const { values, verdict } = ResultSchema.field;
    const result = fromBinary(ResultSchema, splitOff(content, [values, verdict]).rest);
    const totals: MessageInitShape<typeof ResultSchema> = this.totals(result);
    // Only a replica that is shutting down stops a search which nobody has cancelled. Another can go on with it.
    if (result.ending === Ending.STOPPED && result.status === Status.FOUND) {
      this.improve(this.chunks, contentOf(content, values), contentOf(content, verdict));
      return [];
    }
    this.isFinished = true;
    // With little time left, the new replica may not even have read the model.
    const earlier = result.status === Status.NOT_FOUND ? this.bestResult() : undefined;
    if (earlier) return earlier;
    return [
      ...this.chunks,
      this.before.seconds > 0 ? withField(response, EVENT.result, encode(ResultSchema, totals)) : response,
    ];
  }

  private totals({ seconds, steps }: { seconds: number; steps: bigint }): { seconds: number; steps: bigint } {
    this.steps = this.before.steps + steps;
    return { seconds: this.before.seconds + seconds, steps: this.steps };
  }

  /** Keeps a solution if it is the best so far, and says whether it is. */
  private improve(chunks: Uint8Array[], lastValues: Uint8Array, encodedVerdict: Uint8Array): boolean {
    const verdict = fromBinary(VerdictSchema, encodedVerdict);
    if (this.best && verdict.cost >= this.best.verdict.cost) return false;
    this.best = { chunks, lastValues, verdict };
    this.solutions++;
    return true;
  }
}

/** The packed values of a chunk event. */
export function valuesOfChunk(response: Uint8Array): Uint8Array {
  return contentOf(contentOf(response, EVENT.chunk), ValueChunkSchema.field.values);
}
