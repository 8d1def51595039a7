import { fromBinary } from "@bufbuild/protobuf";
import {
  Algorithm,
  Ending,
  ProgressSchema,
  ResultSchema,
  SolutionSchema,
  SolveStreamRequestSchema,
  SolveStreamResponseSchema,
  Status,
  ValueChunkSchema,
  type Verdict,
  VerdictSchema,
} from "@puzzled/api/csp";
import { type Bound, judgedBy, tightest } from "@puzzled/api/resumed-search";
import { contentOf, decodeRequest, encode, fieldsOf, splitOff, withField } from "@puzzled/rpc/server";
import { type JoinedSearch, SearchBudget } from "./search-budget.js";

const EVENT = SolveStreamResponseSchema.field;
const REQUEST = SolveStreamRequestSchema.field;
const NOTHING = new Uint8Array(0);

/** A solution whose values stay packed as they came, since they may be millions. */
interface Incumbent {
  /** The chunk events that hold its leading values. */
  chunks: Uint8Array[];
  lastValues: Uint8Array;
  verdict: Verdict;
}

/** A SolveStream call across replicas. It passes each header once, and only solutions that improve. */
export class SearchState implements JoinedSearch {
  readonly budget: SearchBudget;
  readonly canContinue = true;
  isFinished = false;
  solutions = 0;
  private best: Incumbent | undefined;
  private bound: Bound = {};
  private readonly problem: Uint8Array;
  private readonly wants: { omitSolutionValues: boolean; progressValues: boolean };
  private headers = { passed: 0, ofAttempt: 0 };
  /** Held back until the event that completes them, so that a lost replica leaves no half of an assignment. */
  private chunks: Uint8Array[] = [];

  /** `request` is a SolveStreamRequest, or a SolveRequest, which has the same first fields. */
  constructor(request: Uint8Array) {
    const settings = splitOff(request, [REQUEST.problem, REQUEST.options]).rest;
    const { omitSolutionValues, progressValues } = decodeRequest(SolveStreamRequestSchema, settings);
    this.wants = { omitSolutionValues, progressValues };
    this.problem = contentOf(request, REQUEST.problem);
    this.budget = new SearchBudget(contentOf(request, REQUEST.options));
  }

  nextRequest(): Uint8Array {
    this.headers.ofAttempt = 0;
    this.chunks = [];
    const settings = encode(SolveStreamRequestSchema, { progressValues: this.wants.progressValues });
    const start = this.best && Buffer.concat([...this.best.chunks.map(valuesOfChunk), this.best.lastValues]);
    const options = this.budget.nextOptions(start);
    return withField(withField(settings, REQUEST.options, options), REQUEST.problem, this.problem);
  }

  accept(response: Uint8Array): Uint8Array[] {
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

  bestResult(): Uint8Array[] | undefined {
    if (!this.best) return undefined;
    const { chunks, lastValues, verdict } = this.best;
    const { options, steps, seconds, secondsLeft } = this.budget;
    const result = encode(ResultSchema, {
      status: Status.FOUND,
      verdict,
      optimization: true,
      ending: secondsLeft > 0 ? Ending.STOPPED : Ending.TIME_LIMIT,
      algorithm: options.algorithm || Algorithm.AUTO,
      seed: options.seed,
      steps,
      seconds,
      ...tightest(this.bound, {}, verdict.cost),
    });
    return [...chunks, withField(NOTHING, EVENT.result, withField(result, ResultSchema.field.values, lastValues))];
  }

  private acceptProgress(response: Uint8Array, content: Uint8Array): Uint8Array {
    const progress = fromBinary(ProgressSchema, splitOff(content, [ProgressSchema.field.values]).rest);
    this.bound = tightest(progress, this.bound, progress.cost);
    const totals = { ...this.budget.totals(progress), ...this.bound };
    return this.budget.isResumed ? withField(response, EVENT.progress, encode(ProgressSchema, totals)) : response;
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
    const totals = this.budget.totals(result);
    // Only a replica that is shutting down stops a search which nobody has cancelled. Another can go on with it.
    if (result.ending === Ending.STOPPED && result.status === Status.FOUND) {
      this.bound = tightest(result, this.bound);
      this.improve(this.chunks, contentOf(content, values), contentOf(content, verdict));
      return [];
    }
    this.isFinished = true;
    // With little time left, the new replica may not even have read the model.
    const earlier = result.status === Status.NOT_FOUND ? this.bestResult() : undefined;
    if (earlier) return earlier;
    if (!this.budget.isResumed) return [...this.chunks, response];
    result.verdict = fromBinary(VerdictSchema, contentOf(content, verdict));
    const changes = encode(ResultSchema, { ...totals, ...judgedBy(result, this.bound) });
    return [...this.chunks, withField(response, EVENT.result, changes)];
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
