import type { DescMethod } from "@bufbuild/protobuf";
import { PuzzledError } from "@puzzled/runtime";
import type { Stream } from "../service/definition.js";
import type { CallSignal } from "./call-signal.js";

/** Names are in lower case and may repeat. The value of a `-bin` name is in base64. */
export type Metadata = [name: string, value: string][];

/** One call of any kind, over any transport, with its messages left encoded. */
export interface Call {
  method: DescMethod;
  requests: Stream<Uint8Array>;
  /** Aborts when the answer is no longer wanted, with a PuzzledError as its reason. */
  signal: CallSignal;
  /** In milliseconds since 1970, or Infinity. */
  deadline: number;
  metadata: Metadata;
  /** The code that answers the call adds these before its first response. */
  responseHeaders: Metadata;
  /** The code that answers the call adds these before the call ends. */
  responseTrailers: Metadata;
  /** Sets memory aside until the call ends, or throws. Only a server's calls have it. */
  reserve?(bytes: number): void;
  /** The memory that the server holds for the call so far, its request included. Only a server's calls have it. */
  reservedBytes?(): number;
  /** The name of the token that the call came with. A server sets it, and "anonymous" stands for no name. */
  caller?: string;
  /** Told that the call has to wait for a worker, perhaps more than once. */
  onWaiting?: () => void;
  /** Told that a long call has been given a worker, perhaps more than once. */
  onStart?: () => void;
}

/** The response header that a server sends at once, before any message, when a call has to wait for a worker. */
export const WAITING_HEADER = "x-puzzled-waiting";

/**
 * Answers a call. Servers, worker pools, channels and the gateway all meet at this one shape.
 * The next response is made only when it is asked for, which carries backpressure through them.
 */
export type Invoke = (call: Call) => AsyncIterable<Uint8Array>;

export function metadataValue(metadata: Metadata, name: string): string | undefined {
  return metadata.find(([key]) => key === name)?.[1];
}

export function withMetadata(metadata: Metadata, name: string, value: string): Metadata {
  return [...metadata.filter(([key]) => key !== name), [name, value]];
}

/** Headers that belong to one connection or protocol, and are never passed to the next hop. */
const HOP_BY_HOP =
  /^(:|grpc-|connect-|content-|accept|proxy-|sec-|(te|host|date|user-agent|connection|keep-alive|upgrade|expect|trailer|transfer-encoding|http2-settings|cookie|x-grpc-web)$)/;

export function isHopByHop(name: string): boolean {
  return HOP_BY_HOP.test(name);
}

/** Whether gRPC can carry this header onward. */
export function isEndToEnd([name, value]: Metadata[number]): boolean {
  return !isHopByHop(name) && /^[\w.-]+$/.test(name) && /^[ -~]*$/.test(value);
}

// These errors are made once, since each new one costs a stack trace and every call ends by aborting its signal.
export const CANCELLED = new PuzzledError("CANCELLED", "CANCELLED", "the call was cancelled");
export const DEADLINE_EXCEEDED = new PuzzledError(
  "DEADLINE_EXCEEDED",
  "DEADLINE_EXCEEDED",
  "the call's deadline passed",
);

/** Why `signal` was aborted, as an error of ours. */
export function abortError(signal: CallSignal): PuzzledError {
  return signal.reason instanceof PuzzledError ? signal.reason : CANCELLED;
}

/** Runs `listener` once `signal` aborts, at once if it has. Returns the way to stop listening. */
export function onAbort(signal: CallSignal, listener: (error: PuzzledError) => void): () => void {
  const notify = (): void => listener(abortError(signal));
  if (signal.aborted) notify();
  else signal.addEventListener("abort", notify);
  return () => signal.removeEventListener("abort", notify);
}

/** Waits for `promise`, but throws as soon as `signal` aborts. */
export function untilAborted<T>(signal: CallSignal, promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stopListening = onAbort(signal, reject);
    promise.then(resolve, reject).then(stopListening);
  });
}
