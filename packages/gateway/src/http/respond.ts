import type { Writable } from "node:stream";
import { promisify } from "node:util";
import { constants, createGzip, gzip } from "node:zlib";
import {
  type IncomingCall,
  ResponseWriter,
  type Router,
  SLICE_BYTES,
  untilAborted,
  WAITING_HEADER,
} from "@puzzled/rpc/server";
import { single } from "@puzzled/rpc/service";
import { type PuzzledError, toPuzzledError } from "@puzzled/runtime";
import type { Exchange } from "./exchange.js";
import type { Protocol } from "./protocols.js";

export const DEFAULT_HEARTBEAT_MS = 5000;
/** A heartbeat commits to status 200, so a stream that may yet fail with a status lets this many pass first. */
const BEATS_BEFORE_STATUS = 6;
/** A smaller reply fits in a packet or two as it is. */
const MIN_COMPRESSED_BYTES = 2048;
/** Lists of numbers shrink almost as much at the fastest level. */
const GZIP_LEVEL = constants.Z_BEST_SPEED;

/** Makes the call, and answers in the protocol's form. What it throws is for `sendError`. */
export function respond(router: Router, exchange: Exchange, protocol: Protocol, heartbeatMs: number): Promise<void> {
  const call = exchange.call(protocol.requests);
  return protocol.stream
    ? respondInParts(router, exchange, call, protocol, protocol.stream, heartbeatMs)
    : respondWhole(router, exchange, call, protocol);
}

/** Marks a JSON response as gzipped if its client accepts that, and says whether it did. */
function agreeOnGzip({ request, response }: Exchange, { contentType }: Protocol): boolean {
  if (!/^application\/(x-nd)?json$/.test(contentType)) return false;
  response.appendHeader("vary", "accept-encoding");
  const accepts = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i.test(String(request.headers["accept-encoding"]));
  if (accepts) response.setHeader("content-encoding", "gzip");
  return accepts;
}

function passHeaders(call: IncomingCall, { response }: Exchange): void {
  for (const [name, value] of call.responseHeaders) response.appendHeader(name, value);
}

async function respondWhole(router: Router, exchange: Exchange, call: IncomingCall, protocol: Protocol): Promise<void> {
  const { response, admission } = exchange;
  let body: Uint8Array;
  try {
    const encoded = protocol.encode(await single(router.invoke(call)));
    body = Array.isArray(encoded) ? Buffer.concat(encoded) : encoded;
  } finally {
    passHeaders(call, exchange);
    for (const [name, value] of call.responseTrailers) response.appendHeader(`trailer-${name}`, value);
  }
  if (body.length > SLICE_BYTES) {
    // The call has ended, but its reply stays in memory until the client has read it.
    admission.memory.charge(body.length);
    response.setTimeout(router.maxStallSeconds * 1000, () => response.destroy());
  }
  if (body.length >= MIN_COMPRESSED_BYTES && agreeOnGzip(exchange, protocol)) {
    body = await promisify(gzip)(body, { level: GZIP_LEVEL });
  }
  response.setHeader("content-type", protocol.contentType).end(body);
}

async function respondInParts(
  router: Router,
  exchange: Exchange,
  call: IncomingCall,
  protocol: Protocol,
  { end, failsWithStatus, beginsWhenWaiting, heartbeat }: NonNullable<Protocol["stream"]>,
  heartbeatMs: number,
): Promise<void> {
  const { request, response, signal } = exchange;
  let body: { output: Writable; writer: ResponseWriter } | undefined;
  let writing: Promise<void> | undefined;

  /** Sends the status and the headers, the first time. */
  function begin(): NonNullable<typeof body> {
    if (body) return body;
    passHeaders(call, exchange);
    // The second header tells nginx to pass each message on at once.
    response.setHeader("content-type", protocol.contentType).setHeader("x-accel-buffering", "no");
    const zipper = agreeOnGzip(exchange, protocol) && createGzip({ level: GZIP_LEVEL, flush: constants.Z_SYNC_FLUSH });
    response.flushHeaders();
    const output = zipper || response;
    const writer = new ResponseWriter(output, call.admission);
    if (zipper) zipper.pipe(response);
    response.once("close", () => {
      writer.drop();
      if (zipper) zipper.destroy();
    });
    body = { output, writer };
    return body;
  }

  // A proxy stops sending a request once the response has begun, so neither of these begins one before the upload's end.
  call.onWaiting = () => {
    if (body || (failsWithStatus && !beginsWhenWaiting) || !request.complete) return;
    response.setHeader(WAITING_HEADER, "true");
    begin();
  };
  let beats = 0;
  let isInsideMessage = false;
  const timer = setInterval(() => {
    if (!body && (!request.complete || (failsWithStatus && ++beats < BEATS_BEFORE_STATUS))) return;
    const { output, writer } = begin();
    if (heartbeat && !isInsideMessage && !writer.isWriting && output.writableLength === 0) output.write(heartbeat);
  }, heartbeatMs);

  let error: PuzzledError | undefined;
  try {
    for await (const message of router.invoke(call)) {
      signal.throwIfAborted();
      for (const bytes of [protocol.encode(message)].flat()) {
        isInsideMessage = true;
        writing = begin().writer.write(Buffer.from(bytes.subarray(0, SLICE_BYTES)), bytes.subarray(SLICE_BYTES));
        await untilAborted(signal, writing);
      }
      isInsideMessage = false;
      timer.refresh();
    }
  } catch (failure) {
    error = toPuzzledError(failure);
  } finally {
    clearInterval(timer);
  }
  if (error && failsWithStatus && !body) {
    passHeaders(call, exchange);
    throw error;
  }
  // If the client never takes the rest of a message, the exchange closes its connection.
  await writing;
  const last = end(error, call.responseTrailers);
  if (!response.destroyed) begin().output.end(last);
}
