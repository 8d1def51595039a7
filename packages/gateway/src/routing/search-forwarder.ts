import { setTimeout as sleep } from "node:timers/promises";
import {
  CspService,
  HeaderSchema,
  ProblemSchema,
  ResultSchema,
  SolveRequestSchema,
  SolveResponseSchema,
  SolveStreamResponseSchema,
} from "@puzzled/api/csp";
import {
  CANCELLED,
  type Call,
  contentOf,
  fewFieldsOf,
  fieldsOf,
  isBusy,
  onAbort,
  untilAborted,
  withField,
} from "@puzzled/rpc/server";
import { MAX_REPLY_BYTES, replyTooLarge, single } from "@puzzled/rpc/service";
import { now, PuzzledError, toPuzzledError } from "@puzzled/runtime";
import { REPLICA_LOST } from "../replicas/remote-replica.js";
import type { Replica } from "../replicas/replica.js";
import { MAX_LOSSES, NO_REPLICA, RESUME_POLL_MS, RESUME_WAIT_MS } from "./attempts.js";
import { FlatZincState } from "./flatzinc-state.js";
import { Forwarder, type ForwardOptions } from "./forwarder.js";
import type { JoinedSearch } from "./search-budget.js";
import { SearchState, valuesOfChunk } from "./search-state.js";

const NOTHING = new Uint8Array(0);
/** How long before its deadline a search that has failed over returns its best, if the new replica has not. */
const DEADLINE_MARGIN_MS = 50;
/** How long past its time limit such a search waits for the new replica's result. */
const RESULT_WAIT_MS = 1000;

/**
 * The constraint service's forwarder. A search that loses its replica goes on at another, from its best solution and with
 * the time that is left. If it cannot go on, it returns that solution.
 */
export class SearchForwarder extends Forwarder {
  /** For each running search, the way to make it return its best solution now. */
  private readonly running = new Set<() => void>();

  override async *invoke(call: Call, options: ForwardOptions = {}): AsyncGenerator<Uint8Array> {
    const { solve, solveStream, solveFlatZinc } = CspService.method;
    const isSearch = [solve, solveStream, solveFlatZinc].some((method) => method === call.method);
    if (this.pool.isLocal || options.failover === false || !isSearch) return yield* super.invoke(call, options);
    const request = await single(call.requests);
    if (call.method === solveFlatZinc) return yield* this.search(call, new FlatZincState(request), options);
    if (call.method === solveStream) return yield* this.search(call, new SearchState(request), options);
    if (!mayBeOptimisation(request)) return yield* super.invoke({ ...call, requests: [request] }, options);
    // Only the streaming form shows the gateway the solutions on the way.
    yield await asSolveResponse(this.search({ ...call, method: solveStream }, new SearchState(request), options));
  }

  override wrapUp(): void {
    super.wrapUp();
    for (const cutShort of this.running) cutShort();
  }

  private async *search(call: Call, state: JoinedSearch, options: ForwardOptions): AsyncGenerator<Uint8Array> {
    const controller = new AbortController();
    const stopListening = onAbort(call.signal, (error) => controller.abort(error));
    const cutShort = (): void => {
      if (state.solutions > 0) controller.abort(CANCELLED);
    };
    let timer: NodeJS.Timeout | undefined;
    const onLoss = (): void => {
      const { secondsLeft } = state.budget;
      const ms = Math.min(call.deadline - Date.now() - DEADLINE_MARGIN_MS, secondsLeft * 1000 + RESULT_WAIT_MS);
      timer ??= setTimeout(cutShort, Math.min(ms, 2 ** 31 - 1));
    };
    this.running.add(cutShort);
    try {
      yield* this.attempts({ ...call, signal: controller.signal }, state, options, onLoss);
    } catch (error) {
      const best = call.signal.aborted ? undefined : state.bestResult();
      if (!best) throw error;
      yield* best;
    } finally {
      this.running.delete(cutShort);
      clearTimeout(timer);
      stopListening();
    }
  }

  private async *attempts(
    call: Call,
    state: JoinedSearch,
    options: ForwardOptions,
    onLoss: () => void,
  ): AsyncGenerator<Uint8Array> {
    function onReplica(replica: Replica): void {
      state.budget.noteSent();
      options.onReplica?.(replica);
    }
    let losses = 0;
    let giveUpAt = 0;
    for (;;) {
      const solutionsBefore = state.solutions;
      try {
        const attempt = { ...call, requests: [state.nextRequest()] };
        for await (const response of super.invoke(attempt, { ...options, onReplica })) {
          state.budget.noteResponse();
          yield* state.accept(response);
        }
        throw new PuzzledError("UNAVAILABLE", REPLICA_LOST, "a replica ended the search early");
      } catch (error) {
        if (state.isFinished) return;
        const failure = toPuzzledError(error);
        if (call.signal.aborted || !state.budget.hasStarted || !state.canContinue) throw failure;
        if (failure.reason === NO_REPLICA || isBusy(failure)) {
          if (now() > giveUpAt) throw failure;
          await untilAborted(call.signal, sleep(RESUME_POLL_MS));
          continue;
        }
        losses = state.solutions > solutionsBefore ? 1 : losses + 1;
        if (failure.code !== "UNAVAILABLE" || losses >= MAX_LOSSES) throw failure;
        giveUpAt = now() + RESUME_WAIT_MS;
        this.options.countRetry(this.pool.name, failure.reason);
        onLoss();
      }
    }
  }
}

function mayBeOptimisation(request: Uint8Array): boolean {
  const { model, modelFile, coloring } = ProblemSchema.field;
  const problem = contentOf(request, SolveRequestSchema.field.problem);
  return fewFieldsOf(problem).some(({ number }) => [model, modelFile, coloring].some((kind) => kind.number === number));
}

/** Gathers the events of a SolveStream into the reply that Solve would have given. */
async function asSolveResponse(responses: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const { header, chunk, solution, result } = SolveStreamResponseSchema.field;
  const reply = SolveResponseSchema.field;
  const parts: Uint8Array[] = [];
  let leadingValues: Uint8Array[] = [];
  for await (const response of responses) {
    const [event] = fieldsOf(response);
    if (event?.number === header.number) {
      for (const { number, content } of fieldsOf(event.content)) {
        if (number === HeaderSchema.field.variables.number) parts.push(withField(NOTHING, reply.variables, content));
        if (number === HeaderSchema.field.warnings.number) parts.push(withField(NOTHING, reply.warnings, content));
      }
    }
    if (event?.number === chunk.number)
      leadingValues.push(withField(NOTHING, ResultSchema.field.values, valuesOfChunk(response)));
    if (event?.number === solution.number) leadingValues = [];
    if (event?.number === result.number) {
      parts.push(withField(NOTHING, reply.result, Buffer.concat([...leadingValues, contentOf(response, result)])));
    }
  }
  const whole = Buffer.concat(parts);
  if (whole.length > MAX_REPLY_BYTES) throw replyTooLarge(whole.length, "SolveStream");
  return whole;
}
