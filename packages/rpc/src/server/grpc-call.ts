import type { ServerHttp2Stream } from "node:http2";
import type { DescMethod } from "@bufbuild/protobuf";
import { type ServerInterceptingCallInterface, type StatusObject, status } from "@grpc/grpc-js";
import { type PuzzledError, toPuzzledError } from "@puzzled/runtime";
import { streamsIn, streamsOut } from "../service/methods.js";
import { CANCELLED, DEADLINE_EXCEEDED, type Metadata, onAbort, untilAborted, WAITING_HEADER } from "../wire/call.js";
import { CallController } from "../wire/call-signal.js";
import { enveloped } from "../wire/envelopes.js";
import { takeStream } from "../wire/grpc-internals.js";
import { asBuffer, DETAILS_TRAILER, fromGrpcMetadata, toGrpcMetadata } from "../wire/grpc-metadata.js";
import { codeNumber, encodeStatus, statusMessage } from "../wire/status.js";
import type { ClientConnection } from "./client-connection.js";
import type { HeldUpload } from "./receive-window.js";
import { RequestReader } from "./request-reader.js";
import { ResponseWriter, SLICE_BYTES } from "./response-writer.js";
import type { IncomingCall, Router } from "./router.js";

/** How long a call that fails goes on with a response that it has begun. Its status then follows a cut message. */
const FINISH_RESPONSE_MS = 200;

function toStatus(error: PuzzledError | undefined, trailers: Metadata): StatusObject {
  const metadata = toGrpcMetadata(trailers);
  if (!error) return { code: status.OK, details: "", metadata };
  metadata.set(DETAILS_TRAILER, asBuffer(encodeStatus(error)));
  return { code: codeNumber(error), details: statusMessage(error), metadata };
}

/** Carries one call between grpc-js and the router. */
export function serveCall(
  method: DescMethod,
  grpc: ServerInterceptingCallInterface,
  router: Router,
  connectionOf: (stream: ServerHttp2Stream) => ClientConnection | undefined,
): void {
  const { stream, encoding } = takeStream(grpc);
  const connection = connectionOf(stream);
  if (!connection) return; // It has already closed.
  connection.track(stream);

  const signal = new CallController();
  const admission = router.admissionFor(method, signal);
  let held: HeldUpload | undefined;
  const requests = new RequestReader(stream, encoding, admission, (bytesRead) => {
    if (!streamsIn(method)) return;
    if (!held) {
      held = connection.window.hold();
      stream.once("end", held.release);
      onAbort(signal, held.release);
    }
    held.noteRead(bytesRead);
  });
  const sendStatus = grpc.sendStatus.bind(grpc);
  // grpc-js keeps a timeout in 32 bits, and so puts a deadline that is a month away in the past.
  const hasWrapped = Number(grpc.getDeadline()) < Date.now() - 1000;
  const call: IncomingCall = {
    method,
    requests,
    signal,
    deadline: hasWrapped ? Number.POSITIVE_INFINITY : Number(grpc.getDeadline()),
    metadata: [],
    responseHeaders: [],
    responseTrailers: [],
    peer: connection.peer,
    admission,
    abort: finish,
    onWaiting: () => sendHeaders([[WAITING_HEADER, "true"]]),
  };
  let sentHeaders = false;
  let writer: ResponseWriter | undefined;
  let writing: Promise<void> | undefined;

  function sendHeaders(more: Metadata = []): void {
    if (sentHeaders || signal.aborted) return;
    sentHeaders = true;
    grpc.sendMetadata(toGrpcMetadata([...call.responseHeaders, ...more]));
  }

  /** Ends the call, once. The signal aborts even on success, so that nothing started for it lingers. */
  function finish(error: PuzzledError | undefined): void {
    if (signal.aborted) return;
    // A client also resets a call whose deadline has passed, or whose upload is refused, perhaps after it has ended here.
    if (error === CANCELLED || error === DEADLINE_EXCEEDED || (error && streamsIn(method))) connection?.noteReset();
    signal.abort(error ?? CANCELLED);
    requests.close(error ?? CANCELLED);
    const last = toStatus(
      error,
      sentHeaders ? call.responseTrailers : [...call.responseHeaders, ...call.responseTrailers],
    );
    if (writer?.isWriting) {
      const timer = setTimeout(() => writer?.drop(), FINISH_RESPONSE_MS);
      writing?.then(() => sendStatus(last)).then(() => clearTimeout(timer));
    } else {
      sendStatus(last);
    }
  }

  // grpc-js ends a call by itself at its deadline, and says so with no details.
  grpc.sendStatus = (own) => {
    if (own.code !== status.DEADLINE_EXCEEDED) sendStatus(own);
    else if (!hasWrapped) finish(DEADLINE_EXCEEDED);
  };

  async function respond(): Promise<void> {
    for await (const response of router.invoke(call)) {
      if (signal.aborted) return;
      sendHeaders();
      if (!streamsOut(method) && response.length <= SLICE_BYTES) {
        grpc.sendMessage(response, () => {});
        continue;
      }
      writer ??= new ResponseWriter(stream, admission);
      writing = writer.write(
        enveloped(0, response.subarray(0, SLICE_BYTES), response.length),
        response.subarray(SLICE_BYTES),
      );
      await untilAborted(signal, writing);
    }
  }

  grpc.start({
    onReceiveMetadata(metadata) {
      call.metadata = fromGrpcMetadata(metadata);
      respond().then(
        () => finish(undefined),
        (error) => finish(toPuzzledError(error)),
      );
    },
    onReceiveMessage() {},
    onReceiveHalfClose() {},
    onCancel: () => finish(CANCELLED),
  });
}
