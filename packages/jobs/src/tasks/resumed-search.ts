import { type DescField, type DescMessage, fromBinary } from "@bufbuild/protobuf";
import { Ending, SearchOptionsSchema, SolutionSchema, Status, type Verdict, VerdictSchema } from "@puzzled/api/csp";
import { DEFAULT_TIME_LIMIT_SECONDS, stepsLeft } from "@puzzled/api/resumed-search";
import { contentOf, decodeRequest, encode, withField } from "@puzzled/rpc/server";
import { eventOf, without } from "../messages.js";
import { type Attempt, type Entry, interrupted } from "./task.js";

/** A search with no time left still needs some to read its model. This doubles with each attempt. */
const LEAST_SECONDS = 0.25;

/** What searches of every kind share: going on from the best stored solution, with the time and steps that are left. */
export class ResumedSearch {
  /** The cost of the best solution, stored or found since. */
  private cost: bigint | undefined;
  private start: number[] = [];
  private isTimeShort = false;

  private constructor(private readonly attempt: Attempt) {
    this.cost = attempt.job.progress?.cost;
  }

  /** `schema` is that of the solver's responses. */
  static async of(attempt: Attempt, schema: DescMessage): Promise<ResumedSearch> {
    const search = new ResumedSearch(attempt);
    const offset = attempt.job.bestSolutionOffset;
    for await (const response of offset === undefined ? [] : attempt.history(offset)) {
      const { name, content } = eventOf(schema, response);
      // A chunk and a solution both have their values in their first field.
      search.start = search.start.concat(fromBinary(SolutionSchema, content).values);
      if (name !== "chunk") break;
    }
    return search;
  }

  /** `request` with its SearchOptions, in `field`, changed to go on from earlier attempts. */
  rewrite(request: Uint8Array, field: DescField): Uint8Array {
    const { attempts, runSeconds, progress } = this.attempt.job;
    if (attempts === 0) return request;
    const options = decodeRequest(SearchOptionsSchema, contentOf(request, field));
    const limit = options.timeLimitSeconds || DEFAULT_TIME_LIMIT_SECONDS;
    // A limit that the solver would refuse is left for it to refuse.
    if (limit > 0)
      options.timeLimitSeconds = Math.min(limit, Math.max(limit - runSeconds, LEAST_SECONDS * 2 ** attempts));
    this.isTimeShort = options.timeLimitSeconds < limit;
    options.steps = stepsLeft(options, progress?.steps ?? 0n);
    if (this.start.length > 0) options.start = this.start;
    return withField(without(request, field), field, encode(SearchOptionsSchema, options));
  }

  /** The entry for a solution, unless it is no better than the best. A resumed search first repeats its start. */
  *solution(responses: Uint8Array[], solution: Uint8Array): Generator<Entry> {
    const { cost, objective }: Verdict = fromBinary(VerdictSchema, contentOf(solution, SolutionSchema.field.verdict));
    if (this.cost !== undefined && cost >= this.cost) return;
    this.cost = cost;
    yield { responses, role: "solution", progress: { cost, objective } };
  }

  get hasSolution(): boolean {
    return this.cost !== undefined;
  }

  /** Throws if a search that ended in this way has not given the job's answer. */
  checkFinal({ status, ending }: { status: Status; ending: Ending }): void {
    if (ending === Ending.STOPPED) throw interrupted("its replica shut down");
    if (status === Status.NOT_FOUND && this.start.length > 0 && this.isTimeShort)
      throw interrupted("its time ran out before the model had been read again");
  }
}
