import { type DescMethod, fromBinary, toJsonString } from "@bufbuild/protobuf";
import { type IncomingCall, type Router, untilAborted } from "@puzzled/rpc/server";
import { single, streamsIn, streamsOut } from "@puzzled/rpc/service";
import { InputError } from "@puzzled/runtime";
import type { Exchange } from "./exchange.js";
import { fromJson, wholeBody } from "./requests.js";

/** Zeros and empty lists are written out: a distance of 0 should not look like a missing one. */
function toLine(method: DescMethod, response: Uint8Array): string {
  return `${toJsonString(method.output, fromBinary(method.output, response), { alwaysEmitImplicit: true })}\n`;
}

/** Answers with one JSON object, or with one a line if the method streams. */
export async function respondWithJson(
  router: Router,
  call: IncomingCall,
  { response, signal }: Exchange,
): Promise<void> {
  const passHeaders = (): void => {
    if (!response.headersSent)
      for (const [name, value] of call.responseHeaders.splice(0)) response.appendHeader(name, value);
  };
  try {
    if (!streamsOut(call.method)) {
      const line = toLine(call.method, await single(router.invoke(call)));
      passHeaders();
      for (const [name, value] of call.responseTrailers) response.appendHeader(`trailer-${name}`, value);
      response.setHeader("content-type", "application/json").end(line);
      return;
    }
    response.setHeader("content-type", "application/x-ndjson");
    for await (const message of router.invoke(call)) {
      passHeaders();
      await untilAborted(signal, new Promise((sent) => response.write(toLine(call.method, message), sent)));
    }
    response.end();
  } finally {
    passHeaders();
  }
}

/** The request of a plain JSON call. */
export async function* jsonRequest(exchange: Exchange): AsyncGenerator<Uint8Array> {
  const { method } = exchange;
  if (streamsIn(method)) {
    throw new InputError(
      "NEEDS_STREAMING",
      `${method.name} takes a stream of requests, which plain JSON cannot send; call its single-request form, or use gRPC`,
    );
  }
  yield* fromJson(wholeBody(exchange), exchange);
}
