// Gives a handler the engine's options for its call, and puts the readers' warnings in its reply or its error.
import type { CallContext } from "@puzzled/rpc/service";
import { InputError, withFields } from "@puzzled/runtime";
import type { KnightLimits } from "../engine/limits.js";
import type { ReadOptions } from "../formats/source.js";

type Context = CallContext<KnightLimits>;
export type CallOptions = ReadOptions & { limits: KnightLimits };

function optionsOf(context: Context, warnings: string[]): CallOptions {
  return {
    stop: context.stop,
    limits: context.limits,
    reserve: (bytes) => context.reserve(bytes),
    onWarning: (message) => warnings.push(message),
  };
}

/** The reply with the warnings that have come since the last one. */
function withWarnings<Reply>(reply: Reply, warnings: string[]): Reply {
  if (warnings.length === 0) return reply;
  return { ...reply, warnings: warnings.splice(0).map((warning) => withFields(warning)) };
}

/** How a file was read may be why a vertex is not found in it. */
function explained(error: unknown, warnings: string[]): unknown {
  if (error instanceof InputError && warnings.length > 0)
    error.message += ` (in reading the file: ${warnings.join("; ")})`;
  return error;
}

export function unary<Request, Reply>(
  answer: (request: Request, options: CallOptions) => Reply,
): (request: Request, context: Context) => Reply {
  return (request, context) => {
    const warnings: string[] = [];
    const finish = (reply: Reply): Reply => withWarnings(reply, warnings);
    try {
      const reply = answer(request, optionsOf(context, warnings));
      if (!(reply instanceof Promise)) return finish(reply);
      return reply.then(finish, (error) => Promise.reject(explained(error, warnings))) as Reply;
    } catch (error) {
      throw explained(error, warnings);
    }
  };
}

/** The warnings go in the first message. */
export function streaming<Request, Reply>(
  answer: (request: Request, options: CallOptions) => Iterable<Reply> | AsyncIterable<Reply>,
): (request: Request, context: Context) => AsyncIterable<Reply> {
  return async function* (request, context) {
    const warnings: string[] = [];
    try {
      for await (const reply of answer(request, optionsOf(context, warnings))) yield withWarnings(reply, warnings);
    } catch (error) {
      throw explained(error, warnings);
    }
  };
}
