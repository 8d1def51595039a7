// A trial runs a call within a small budget of time and memory, and throws the work away if that is not enough. So cheap
// calls find a short path, and no service has to predict what a request will cost.
import type { DescMethod } from "@bufbuild/protobuf";
import { now, Stop } from "@puzzled/runtime";
import type { CallContext, Stream } from "../service/definition.js";
import { type Init, streamsOut } from "../service/methods.js";
import { decodeRequest, encode } from "../wire/codec.js";

export interface TrialBudget {
  milliseconds: number;
  /** What the handler may reserve. */
  bytes: number;
}

/** A stream longer than this needs backpressure, which a trial does not have. */
const MAX_RESPONSE_BYTES = 2 ** 20;
const OVER_BUDGET = new Error("the trial is over its budget");

/** All of a call's responses, or undefined if they did not come within the budget. */
export async function runTrial(
  handlers: object,
  method: DescMethod,
  request: Uint8Array,
  limits: unknown,
  budget: TrialBudget,
): Promise<Uint8Array[] | undefined> {
  const stop = new Stop({ flags: [new Int32Array(1)], expiresAt: now() + budget.milliseconds });
  let reserved = 0;
  function reserve(bytes: number): void {
    reserved += bytes;
    if (!(reserved <= budget.bytes)) throw OVER_BUDGET;
  }
  // A handler that was stopped may return a partial result or throw an error, and neither is the call's answer.
  const isOverBudget = (): boolean => stop.expired || !(reserved <= budget.bytes);
  const handler = (handlers as Record<string, (request: unknown, context: CallContext<unknown>) => unknown>)[
    method.localName
  ];
  const responses: Uint8Array[] = [];
  let responseBytes = 0;
  try {
    const result = handler.call(handlers, decodeRequest(method.input, request), { stop, limits, threads: 1, reserve });
    for await (const response of streamsOut(method) ? (result as Stream<Init>) : [result as Init]) {
      if (isOverBudget()) return undefined;
      const encoded = encode(method.output, response);
      responseBytes += encoded.length;
      if (responseBytes > MAX_RESPONSE_BYTES) return undefined;
      responses.push(encoded);
    }
  } catch (error) {
    if (isOverBudget() || responses.length > 0) return undefined;
    throw error;
  }
  return streamsOut(method) && isOverBudget() ? undefined : responses;
}
