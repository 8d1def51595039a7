// Gives a handler the engine's options for its call, and puts the readers' warnings in its reply.
import type { CallContext } from "@puzzled/rpc/service";
import { withFields } from "@puzzled/runtime";
import type { KnightLimits } from "../engine/limits.js";
import type { ReadOptions } from "../formats/source.js";

type Context = CallContext<KnightLimits>;
export type CallOptions = ReadOptions & { limits: KnightLimits };

function optionsOf(context: Context, warnings: string[]): CallOptions {
  return {
    stop: context.stop,
    limits: context.limits,
    reserve: (bytes) => context.reserve(bytes),
    onWarning: (message) => warnings.push(withFields(message)),
  };
}

export function unary<Request, Reply>(
  answer: (request: Request, options: CallOptions) => Reply,
): (request: Request, context: Context) => Reply {
  return (request, context) => {
    const warnings: string[] = [];
    const reply = answer(request, optionsOf(context, warnings));
    if (reply instanceof Promise) return reply.then((fields) => ({ ...fields, warnings })) as Reply;
    return warnings.length === 0 ? reply : { ...reply, warnings };
  };
}

/** The warnings go in the first message. */
export function streaming<Request, Reply>(
  answer: (request: Request, options: CallOptions) => Iterable<Reply> | AsyncIterable<Reply>,
): (request: Request, context: Context) => AsyncIterable<Reply> {
  return async function* (request, context) {
    const warnings: string[] = [];
    for await (const reply of answer(request, optionsOf(context, warnings))) {
      yield warnings.length === 0 ? reply : { ...reply, warnings: warnings.splice(0) };
    }
  };
}
