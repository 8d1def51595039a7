// A request's body as encoded messages, with memory reserved before it is taken.
import { once } from "node:events";
import { type Readable, Transform } from "node:stream";
import { Worker } from "node:worker_threads";
import { onAbort, RequestReader, SMALL_MESSAGE_BYTES, untilAborted } from "@puzzled/rpc/server";
import { Reservation, type Stream } from "@puzzled/rpc/service";
import { InputError, unpackError } from "@puzzled/runtime";
import { gunzipChunks } from "@puzzled/text";
import type { Exchange } from "./exchange.js";
import { jsonToBinary } from "./from-json.js";
import type { JsonResult, JsonTask } from "./gateway-json.worker.js";

const THREAD_BYTES = 32 * 2 ** 20;

/** A body that is one message, with gzip undone. No JSON or protobuf message starts as gzip does. */
export async function* wholeBody(exchange: Exchange): AsyncGenerator<Uint8Array> {
  const { admission, request } = exchange;
  admission.expect(Number(request.headers["content-length"] ?? 0));
  const parts: Uint8Array[] = [];
  let length = 0;
  for await (const part of gunzipChunks(exchange.body())) {
    length += part.length;
    admission.expect(length);
    parts.push(part);
  }
  yield Buffer.concat(parts.splice(0));
}

/** A body of messages in envelopes. `encodingHeader` names the compression of those that are marked as compressed. */
export function envelopedBody(exchange: Exchange, body: Readable, encodingHeader: string): Stream<Uint8Array> {
  const encoding = String(exchange.request.headers[encodingHeader] ?? "gzip");
  const reader = new RequestReader(body, encoding, exchange.admission);
  if (body !== exchange.request) body.on("error", (error) => reader.close(error));
  onAbort(exchange.signal, (error) => reader.close(error));
  return reader;
}

/** The body of a gRPC-Web text request. Each message may be encoded by itself, so padding can come in the middle. */
export function fromBase64(body: Readable): Readable {
  let rest = "";
  const malformed = (): InputError =>
    new InputError("MALFORMED_MESSAGE", "the body of a grpc-web-text request is not base64");
  return body.pipe(
    new Transform({
      transform(chunk: Buffer, _, done) {
        const text = rest + chunk.toString("latin1").replace(/\s/g, "");
        if (/[^A-Za-z\d+/=]/.test(text)) return done(malformed());
        const whole = text.length - (text.length % 4);
        rest = text.slice(whole);
        const runs = text.slice(0, whole).split(/=+/);
        done(null, Buffer.concat(runs.map((run) => Buffer.from(run, "base64"))));
      },
      flush: (done) => done(null, Buffer.from(rest, "base64")),
    }),
  );
}

/** Turns each message from JSON to binary. A large one gets a thread of its own. */
export async function* fromJson(messages: Stream<Uint8Array>, exchange: Exchange): AsyncGenerator<Uint8Array> {
  for await (const json of messages) {
    yield json.length <= SMALL_MESSAGE_BYTES
      ? jsonToBinary(exchange.method.input, json)
      : await convertOnThread(json, exchange);
  }
}

async function convertOnThread(json: Uint8Array, { method, admission, signal }: Exchange): Promise<Uint8Array> {
  const memory = Reservation.beside(admission.memory);
  memory.reserve(THREAD_BYTES);
  const workerData: JsonTask = { typeName: method.input.typeName, json, memory: memory.shared };
  const resourceLimits = { maxOldGenerationSizeMb: Math.ceil(memory.shared.capacity / 2 ** 20) };
  const worker = new Worker(new URL("./gateway-json.worker.js", import.meta.url), { workerData, resourceLimits });
  worker.once("exit", () => memory.release());
  try {
    const [result]: JsonResult[] = await untilAborted(signal, once(worker, "message"));
    if ("error" in result) throw unpackError(result.error);
    return result.binary;
  } finally {
    void worker.terminate();
  }
}
