import {
  create,
  type DescMessage,
  type DescService,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { InputError, messageOf } from "@puzzled/runtime";
import type { Handlers } from "../service/definition.js";
import { callHandler, type Init, mapStream, streamsOut } from "../service/methods.js";
import type { Call, Invoke } from "./call.js";
import { encodeChunk } from "./encode-chunk.js";

export function encode<D extends DescMessage>(schema: D, init: MessageInitShape<D>): Uint8Array {
  return toBinary(schema, create(schema, init));
}

/** Decodes a request, whose faults are the caller's. */
export function decodeRequest<D extends DescMessage>(schema: D, bytes: Uint8Array): MessageShape<D> {
  try {
    return fromBinary(schema, bytes);
  } catch (error) {
    throw new InputError("MALFORMED_MESSAGE", `the request is not a valid ${schema.typeName}: ${messageOf(error)}`);
  }
}

/** Runs a handler between a call's encoded requests and its encoded responses. */
export function callEncoded<C>(
  handlers: object,
  call: Pick<Call, "method" | "requests">,
  context: C,
): AsyncIterable<Uint8Array> {
  const { method } = call;
  const requests = mapStream(call.requests, (bytes) => decodeRequest(method.input, bytes));
  const encodeResponse = streamsOut(method) ? encodeChunk : encode;
  return mapStream(callHandler(handlers, method, requests, context), (response) =>
    encodeResponse(method.output, response as Init),
  );
}

/** Handlers that do no heavy work, and so run on the main thread with the call itself as context. */
export type LightHandlers<S extends DescService> = {
  [K in keyof S["method"]]: (
    request: Parameters<Handlers<S, never>[K]>[0],
    call: Call,
  ) => ReturnType<Handlers<S, never>[K]>;
};

export function invokerOf<S extends DescService>(handlers: LightHandlers<S>): Invoke {
  return (call) => callEncoded(handlers, call, call);
}
