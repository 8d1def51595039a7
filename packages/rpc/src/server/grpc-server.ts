import type { Readable } from "node:stream";
import type { DescMethod } from "@bufbuild/protobuf";
import {
  Server,
  type ServerCredentials,
  ServerInterceptingCall,
  type ServerInterceptingCallInterface,
  type StatusObject,
  status,
} from "@grpc/grpc-js";
import { type PuzzledError, toPuzzledError } from "@puzzled/runtime";
import { pathOf, streamsOut } from "../service/methods.js";
import { AsyncQueue } from "../wire/async-queue.js";
import { CANCELLED, DEADLINE_EXCEEDED, type Metadata, untilAborted, WAITING_HEADER } from "../wire/call.js";
import { EnvelopeScanner } from "../wire/envelopes.js";
import { asBuffer, DETAILS_TRAILER, fromGrpcMetadata, toGrpcMetadata } from "../wire/grpc-metadata.js";
import { codeNumber, encodeStatus, statusMessage } from "../wire/status.js";
import type { IncomingCall, Router } from "./router.js";

/** Above what the queues hold, so that a gateway's health checks never wait behind its calls. */
const MAX_STREAMS_PER_CONNECTION = 16_384;

/** grpc-js shows a message only when it holds all of it, so its size is learnt from the HTTP/2 stream beneath. */
function watchArrivals(stream: ServerInterceptingCallInterface, call: IncomingCall): void {
  const scanner = new EnvelopeScanner({ start: (length) => call.admission.expect(length) });
  (stream as unknown as { stream: Readable }).stream.on("data", (chunk: Buffer) => {
    if (call.signal.aborted) return;
    call.admission.noteArrival();
    try {
      scanner.write(chunk);
    } catch (error) {
      call.abort(toPuzzledError(error));
    }
  });
}

function toStatus(error: PuzzledError | undefined, trailers: Metadata): StatusObject {
  const metadata = toGrpcMetadata(trailers);
  if (!error) return { code: status.OK, details: "", metadata };
  metadata.set(DETAILS_TRAILER, asBuffer(encodeStatus(error)));
  return { code: codeNumber(error), details: statusMessage(error), metadata };
}

/** Carries one call between grpc-js and the router. */
function serveCall(method: DescMethod, stream: ServerInterceptingCallInterface, router: Router): void {
  const controller = new AbortController();
  const requests = new AsyncQueue<Uint8Array>(() => stream.startRead());
  const sendStatus = stream.sendStatus.bind(stream);
  // grpc-js keeps a timeout in 32 bits, and so puts a deadline that is a month away in the past.
  const hasWrapped = Number(stream.getDeadline()) < Date.now() - 1000;
  const call: IncomingCall = {
    method,
    requests,
    signal: controller.signal,
    deadline: hasWrapped ? Number.POSITIVE_INFINITY : Number(stream.getDeadline()),
    metadata: [],
    responseHeaders: [],
    responseTrailers: [],
    peer: stream.getPeer(),
    admission: router.admissionFor(method, controller.signal),
    abort: finish,
    onWaiting: () => sendHeaders([[WAITING_HEADER, "true"]]),
  };
  let sentHeaders = false;

  function sendHeaders(more: Metadata = []): void {
    if (sentHeaders || controller.signal.aborted) return;
    sentHeaders = true;
    stream.sendMetadata(toGrpcMetadata([...call.responseHeaders, ...more]));
  }

  /** Ends the call, once. The signal aborts even on success, so that nothing started for it lingers. */
  function finish(error: PuzzledError | undefined): void {
    if (controller.signal.aborted) return;
    controller.abort(error ?? CANCELLED);
    requests.abort(error ?? CANCELLED);
    sendStatus(
      toStatus(error, sentHeaders ? call.responseTrailers : [...call.responseHeaders, ...call.responseTrailers]),
    );
  }

  // grpc-js ends a call by itself at its deadline or for a message too large, and says so with no details.
  stream.sendStatus = (own) => {
    if (own.code === status.RESOURCE_EXHAUSTED) finish(call.admission.tooLarge());
    else if (own.code !== status.DEADLINE_EXCEEDED) sendStatus(own);
    else if (!hasWrapped) finish(DEADLINE_EXCEEDED);
  };
  watchArrivals(stream, call);

  async function respond(): Promise<void> {
    for await (const response of router.invoke(call)) {
      if (controller.signal.aborted) return;
      sendHeaders();
      const sent = new Promise<void>((resolve) => stream.sendMessage(response, resolve));
      if (streamsOut(method)) await untilAborted(controller.signal, sent);
    }
  }

  stream.start({
    onReceiveMetadata(metadata) {
      call.metadata = fromGrpcMetadata(metadata);
      respond().then(
        () => finish(undefined),
        (error) => finish(toPuzzledError(error)),
      );
    },
    onReceiveMessage: (message: Buffer) => requests.push(message),
    onReceiveHalfClose: () => requests.end(),
    onCancel: () => finish(CANCELLED),
  });
}

/**
 * A grpc-js server for the router's services. Calls are taken at its interceptor, which reads one
 * message at a time; its stream handlers would buffer sixteen, of any size.
 */
export function createGrpcServer(router: Router, maxRequestBytes: number): Server {
  const methods = new Map(router.methods.map((method) => [pathOf(method), method]));
  const server = new Server({
    // Channelz stays on: without its records, `forceShutdown` leaves connections open.
    "grpc.max_receive_message_length": maxRequestBytes,
    "grpc.max_concurrent_streams": MAX_STREAMS_PER_CONNECTION,
    interceptors: [
      ({ path }, stream) =>
        new ServerInterceptingCall(stream, {
          start: () => serveCall(methods.get(path) as DescMethod, stream, router),
        }),
    ],
  });
  for (const path of methods.keys())
    server.register(
      path,
      () => {},
      asBuffer,
      (bytes) => bytes,
      "unary",
    );
  return server;
}

export function bind(server: Server, address: string, credentials: ServerCredentials): Promise<number> {
  return new Promise((resolve, reject) => {
    server.bindAsync(address, credentials, (error, port) => (error ? reject(error) : resolve(port)));
  });
}
