import type { DescMethod, DescService, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { MethodShape, Stream, StreamsIn, StreamsOut } from "./definition.js";
import { single, streamsIn, streamsOut } from "./methods.js";

export interface CallOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
  /** The call's deadline, in milliseconds from now. Default: none. */
  timeoutMs?: number;
  /** Request metadata, such as `x-request-id`. */
  metadata?: Record<string, string>;
  /** Told if the call has to wait for one of the server's workers. */
  onWaiting?: () => void;
}

type Method<M extends MethodShape> = (
  request: M extends StreamsIn ? Stream<MessageInitShape<M["input"]>> : MessageInitShape<M["input"]>,
  options?: CallOptions,
) => M extends StreamsOut ? AsyncIterable<MessageShape<M["output"]>> : Promise<MessageShape<M["output"]>>;

/** A service's methods. Streams are async iterables, and leaving one early cancels its call. */
export type Client<S extends DescService> = { [K in keyof S["method"]]: Method<S["method"][K]> };

/** Makes a call of any kind, as a stream of messages to a stream of messages. */
export type MessageCall = (method: DescMethod, requests: Stream<object>, options: CallOptions) => AsyncIterable<object>;

/** Gives each method of `service` its typed form. */
export function clientOver<S extends DescService>(service: S, call: MessageCall): Client<S> {
  const methods = service.methods.map((method) => [
    method.localName,
    (request: object, options: CallOptions = {}) => {
      const responses = call(method, streamsIn(method) ? (request as Stream<object>) : [request], options);
      return streamsOut(method) ? responses : single(responses);
    },
  ]);
  return Object.fromEntries(methods) as Client<S>;
}
