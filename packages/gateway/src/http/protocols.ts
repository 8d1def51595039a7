// The ways to make a call on the HTTP port: plain JSON, Connect (connectrpc.com/docs/protocol) and gRPC-Web. Binary
// messages pass through undecoded, and every request is read within the call's limits.
import { type DescMethod, fromBinary, toJsonString } from "@bufbuild/protobuf";
import { JobService } from "@puzzled/api/jobs";
import { codeNumber, encodeStatus, enveloped, type Metadata, statusMessage } from "@puzzled/rpc/server";
import { type Stream, streamsIn, streamsOut } from "@puzzled/rpc/service";
import { InputError, PuzzledError, quote } from "@puzzled/runtime";
import { errorJson } from "./errors.js";
import type { Exchange } from "./exchange.js";
import { envelopedBody, fromBase64, fromJson, wholeBody } from "./requests.js";

const CONNECT_END_FLAG = 0x02;
const GRPC_WEB_TRAILERS_FLAG = 0x80;

export interface Protocol {
  contentType: string;
  requests: Stream<Uint8Array>;
  /** A response message as it goes in the body, whole or in parts. */
  encode(message: Uint8Array): Uint8Array | Uint8Array[];
  /** Absent if the body is one message, which is sent when the call has ended. */
  stream?: {
    /** The last bytes of the body. */
    end(error: PuzzledError | undefined, trailers: Metadata): Uint8Array | undefined;
    /** Whether an error that comes before the first message is given as the HTTP status. */
    failsWithStatus?: boolean;
    /** Whether such a stream settles on status 200 as soon as its call has to wait. */
    beginsWhenWaiting?: boolean;
    /** Bytes that clients skip between two messages. Envelopes have none. */
    heartbeat?: Uint8Array;
  };
}

function toJson({ output }: DescMethod, message: Uint8Array, alwaysEmitImplicit: boolean): string {
  return toJsonString(output, fromBinary(output, message), { alwaysEmitImplicit });
}

/** The viewers of a job are given the same arrays, so each of its events is turned to JSON once. */
const eventLines = new WeakMap<Uint8Array, Uint8Array>();

export function jsonLine(method: DescMethod, message: Uint8Array): Uint8Array {
  const line = eventLines.get(message) ?? Buffer.from(`${toJson(method, message, true)}\n`);
  if (method === JobService.method.watch) eventLines.set(message, line);
  return line;
}

/** One JSON object, or one a line if the method streams. Zeros are written out, so that none looks like a missing field. */
export function plainJson({ method }: Exchange, requests: Stream<Uint8Array>): Protocol {
  const encode = (message: Uint8Array): Uint8Array => jsonLine(method, message);
  if (!streamsOut(method)) return { contentType: "application/json", requests, encode };
  return {
    contentType: "application/x-ndjson",
    requests,
    encode,
    stream: {
      end: (error) => error && Buffer.from(`${JSON.stringify({ error: errorJson(error) })}\n`),
      failsWithStatus: true,
      // A space is part of the next line's JSON. An empty line would break a client that parses every line.
      heartbeat: Buffer.from(" "),
    },
  };
}

async function* jsonRequest(exchange: Exchange): AsyncGenerator<Uint8Array> {
  const { method } = exchange;
  if (streamsIn(method)) {
    throw new InputError(
      "NEEDS_STREAMING",
      `${method.name} takes a stream of requests, which plain JSON cannot send; call its single-request form, or use gRPC`,
    );
  }
  yield* fromJson(wholeBody(exchange), exchange);
}

function connectStream(exchange: Exchange, format: string): Protocol {
  const messages = envelopedBody(exchange, exchange.request, "connect-content-encoding");
  return {
    contentType: `application/connect+${format}`,
    ...inEnvelopes(exchange, messages, format),
    stream: {
      end(error, trailers) {
        const valuesOf = (name: string): string[] => trailers.flatMap(([key, value]) => (key === name ? [value] : []));
        const metadata = trailers[0] && Object.fromEntries(trailers.map(([name]) => [name, valuesOf(name)]));
        return enveloped(CONNECT_END_FLAG, Buffer.from(JSON.stringify({ error: error && errorJson(error), metadata })));
      },
    },
  };
}

function grpcWeb(exchange: Exchange, format: string, isText: boolean): Protocol {
  const body = isText ? fromBase64(exchange.request) : exchange.request;
  const { requests, encode } = inEnvelopes(exchange, envelopedBody(exchange, body, "grpc-encoding"), format);
  const written = (bytes: Uint8Array): Uint8Array =>
    isText ? Buffer.from(Buffer.from(bytes).toString("base64")) : bytes;
  return {
    contentType: `application/grpc-web${isText ? "-text" : ""}+${format}`,
    requests,
    encode: (message) => written(encode(message)),
    stream: {
      end(error, trailers) {
        const lines = [...trailers, ...grpcStatus(error)].map(([name, value]) => `${name}: ${value}\r\n`);
        return written(enveloped(GRPC_WEB_TRAILERS_FLAG, Buffer.from(lines.join(""))));
      },
    },
  };
}

function grpcStatus(error: PuzzledError | undefined): Metadata {
  if (!error) return [["grpc-status", "0"]];
  return [
    ["grpc-status", String(codeNumber(error))],
    ["grpc-message", encodeURIComponent(statusMessage(error))],
    ["grpc-status-details-bin", Buffer.from(encodeStatus(error)).toString("base64")],
  ];
}

function inEnvelopes(
  exchange: Exchange,
  messages: Stream<Uint8Array>,
  format: string,
): { requests: Stream<Uint8Array>; encode(message: Uint8Array): Uint8Array } {
  if (format === "proto") return { requests: messages, encode: (message) => enveloped(0, message) };
  return {
    requests: fromJson(messages, exchange),
    encode: (message) => enveloped(0, Buffer.from(toJson(exchange.method, message, false))),
  };
}

/** Chooses by the content type. Any that is not Connect's or gRPC's means JSON, since `curl -d` calls its body a form. */
export function protocolOf(exchange: Exchange): Protocol {
  const { method, request } = exchange;
  const type = (request.headers["content-type"] ?? "").split(";")[0].trim().toLowerCase();
  if (!/^application\/(proto|connect\+|grpc)/.test(type)) return plainJson(exchange, jsonRequest(exchange));
  if (method.methodKind === "bidi_streaming") {
    throw new PuzzledError(
      "UNIMPLEMENTED",
      "NEEDS_HTTP2",
      `${method.name} streams both ways; call it on the gRPC port`,
    );
  }
  const isUnary = method.methodKind === "unary";
  const [, family, format = "proto"] =
    /^application\/(connect|grpc-web|grpc-web-text)(?:\+(proto|json))?$/.exec(type) ?? [];
  if (family === "grpc-web" || family === "grpc-web-text") return grpcWeb(exchange, format, family === "grpc-web-text");
  if (family === "connect" && !isUnary) return connectStream(exchange, format);
  if (type === "application/proto" && isUnary) {
    return { contentType: type, requests: wholeBody(exchange), encode: (message) => message };
  }
  const expected = `application/json, application/${isUnary ? "proto" : "connect+proto"} or application/grpc-web[-text]`;
  throw new InputError(
    "BAD_CONTENT_TYPE",
    `the content type is ${quote(type)}; on this port, ${method.name} takes ${expected}`,
  );
}
