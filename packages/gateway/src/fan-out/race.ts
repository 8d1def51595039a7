import { create, fromBinary, type MessageInitShape } from "@bufbuild/protobuf";
import {
  Algorithm,
  CspService,
  Ending,
  type Header,
  type Result,
  SearchOptionsSchema,
  SolveStreamRequestSchema,
  SolveStreamResponseSchema,
  Status,
  type ValueChunk,
} from "@puzzled/api/csp";
import {
  type RaceRequest,
  RaceRequestSchema,
  RaceResponseSchema,
  RaceStreamRequestSchema,
  RaceStreamResponseSchema,
} from "@puzzled/api/gateway";
import { type Bound, judgedBy, tightest } from "@puzzled/api/resumed-search";
import { type Call, contentOf, decodeRequest, encode, splitOff, withField } from "@puzzled/rpc/server";
import { MAX_REPLY_BYTES, replyTooLarge, single } from "@puzzled/rpc/service";
import { checkLimit, PuzzledError, toPuzzledError } from "@puzzled/runtime";
import type { GatewayLimits } from "../limits.js";
import type { Forwarder } from "../routing/forwarder.js";
import { Leader } from "./leader.js";
import { callStatus, Subcalls } from "./subcall.js";

const DEFAULT_ALGORITHMS = [Algorithm.AUTO, Algorithm.TABU, Algorithm.ANNEALING, Algorithm.MIN_CONFLICTS];

/** The copies of the problem that each entrant holds: one in its request, and one in the transport. */
const ENTRANT_COPIES = 2;

interface Entrant {
  seed: number;
  algorithm: Algorithm;
  replica: string;
  headers: Header[];
  /** The leading values of its result. */
  chunks: ValueChunk[];
  result?: Result;
  error?: PuzzledError;
}

type Finisher = Entrant & { result: Result };

function hasSolution({ status }: Result): boolean {
  return status === Status.FOUND || status === Status.OPTIMAL;
}

/** Whether no other entrant could do better. */
function settles({ status, optimization }: Result): boolean {
  return status === Status.OPTIMAL || status === Status.IMPOSSIBLE || (status === Status.FOUND && !optimization);
}

function isBetter(a: Result, b: Result): boolean {
  if (settles(a) !== settles(b)) return settles(a);
  if (hasSolution(a) !== hasSolution(b)) return hasSolution(a);
  if (!a.verdict || !b.verdict) return a.verdict !== undefined;
  return hasSolution(a) ? a.verdict.cost < b.verdict.cost : a.verdict.conflicts < b.verdict.conflicts;
}

/** Runs races. It judges by what the services report, and never reads the model. */
export class Racer {
  constructor(
    private readonly forwarder: Forwarder,
    private readonly limits: GatewayLimits,
  ) {}

  async *race(call: Call): AsyncGenerator<Uint8Array> {
    const { winner, entrants } = await this.run(call, await single(call.requests));
    const values = [...winner.chunks, winner.result].flatMap((part) => part.values);
    const response = encode(
      RaceResponseSchema,
      summary({ ...winner.result, values }, winner.headers, winner, entrants),
    );
    if (response.length > MAX_REPLY_BYTES) throw replyTooLarge(response.length, "RaceStream");
    yield response;
  }

  async *raceStream(call: Call): AsyncGenerator<Uint8Array> {
    const { taken, rest } = splitOff(await single(call.requests), [RaceStreamRequestSchema.field.race]);
    const leader = decodeRequest(RaceStreamRequestSchema, rest).solutions ? new Leader() : undefined;
    const running = this.run(call, Buffer.concat(taken), leader);
    if (leader) yield* leader.eventsUntil(running);
    const { winner, entrants } = await running;
    for (const value of winner.headers.slice(0, -1))
      yield encode(RaceStreamResponseSchema, { event: { case: "header", value } });
    for (const value of winner.chunks) yield encode(RaceStreamResponseSchema, { event: { case: "chunk", value } });
    const value = summary(winner.result, winner.headers.slice(-1), winner, entrants);
    yield encode(RaceStreamResponseSchema, { event: { case: "race", value } });
  }

  private async run(
    call: Call,
    bytes: Uint8Array,
    leader?: Leader,
  ): Promise<{ winner: Finisher; entrants: Entrant[] }> {
    const { problem, options } = RaceRequestSchema.field;
    const request = decodeRequest(RaceRequestSchema, splitOff(bytes, [problem, options]).rest);
    const { taken: start, rest } = splitOff(contentOf(bytes, options), [SearchOptionsSchema.field.start]);
    request.options = decodeRequest(SearchOptionsSchema, rest);
    // The problem and the start may be large, and go to every entrant as they came.
    const shared = withField(
      withField(
        encode(SolveStreamRequestSchema, { omitSolutionValues: !leader }),
        SolveStreamRequestSchema.field.options,
        withField(new Uint8Array(0), SearchOptionsSchema.field.start, Buffer.concat(start)),
      ),
      SolveStreamRequestSchema.field.problem,
      contentOf(bytes, problem),
    );
    const entrants = this.entrantsOf(request);
    call.reserve?.(ENTRANT_COPIES * entrants.length * shared.length);
    const subcalls = new Subcalls(call);
    let winner: Finisher | undefined;
    let refusal: PuzzledError | undefined;
    const searches = entrants.map(async (entrant) => {
      try {
        const result = await this.search(entrant, request, shared, subcalls, leader);
        if (!winner || (!settles(winner.result) && isBetter(result, winner.result)))
          winner = Object.assign(entrant, { result });
        if (settles(result) || result.ending === Ending.GAP_LIMIT) subcalls.cancel();
      } catch (error) {
        entrant.error = toPuzzledError(error);
        if (entrant.error.code === "INVALID_ARGUMENT") refusal ??= entrant.error;
      }
    });
    await Promise.all(searches);
    subcalls.cancel();
    if (!winner) throw refusal ?? entrants[0].error;
    const bound = entrants.reduce<Bound>((best, { result }) => tightest(best, result ?? {}), {});
    winner.result = { ...winner.result, ...judgedBy(winner.result, bound) };
    return { winner, entrants };
  }

  private entrantsOf({ options, entrants, algorithms }: RaceRequest): Entrant[] {
    const count =
      entrants ||
      algorithms.length ||
      Math.min(Math.max(2, this.forwarder.pool.healthy.length), this.limits.maxRaceEntrants);
    checkLimit(this.limits, "maxRaceEntrants", count, "the number of entrants", { field: "entrants" });
    const byDefault = options?.algorithm ? [options.algorithm] : DEFAULT_ALGORITHMS;
    const rotation = algorithms.length > 0 ? algorithms : byDefault;
    return Array.from({ length: count }, (_, index) => ({
      seed: ((options?.seed ?? 0) + index) >>> 0,
      algorithm: rotation[index % rotation.length] || Algorithm.AUTO,
      replica: "",
      headers: [],
      chunks: [],
    }));
  }

  private async search(
    entrant: Entrant,
    { options }: RaceRequest,
    shared: Uint8Array,
    subcalls: Subcalls,
    leader: Leader | undefined,
  ): Promise<Result> {
    const settings = encode(SolveStreamRequestSchema, {
      options: { ...create(SearchOptionsSchema, options), seed: entrant.seed, algorithm: entrant.algorithm },
    });
    const call = subcalls.create(CspService.method.solveStream, Buffer.concat([settings, shared]));
    const responses = this.forwarder.invoke(call, {
      onReplica({ address }) {
        entrant.replica = address;
      },
    });
    for await (const response of responses) {
      const { event } = fromBinary(SolveStreamResponseSchema, response);
      if (event.case === "header") entrant.headers.push(event.value);
      if (event.case === "chunk") entrant.chunks.push(event.value);
      if (event.case === "solution") leader?.offer(entrant.chunks.splice(0), event.value);
      if (event.case === "result") entrant.result = event.value;
    }
    if (!entrant.result)
      throw new PuzzledError("INTERNAL", "INTERNAL", `the replica at ${entrant.replica} sent no result`);
    return entrant.result;
  }
}

function summary(
  result: Result,
  headers: Header[],
  winner: Entrant,
  entrants: Entrant[],
): MessageInitShape<typeof RaceResponseSchema> {
  return {
    result,
    variables: headers.flatMap(({ variables }) => variables),
    warnings: winner.headers.flatMap(({ warnings }) => warnings),
    winner: entrants.indexOf(winner),
    entrants: entrants.map(({ seed, algorithm, replica, result: own, error }) => ({
      seed,
      algorithm,
      replica,
      status: callStatus(error),
      outcome: own?.status,
      cost: own && hasSolution(own) ? own.verdict?.cost : undefined,
    })),
  };
}
