// A request's body as encoded messages, with memory reserved before it is taken.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { EnvelopeScanner, SMALL_MESSAGE_BYTES, untilAborted } from "@puzzled/rpc/server";
import { Reservation, type Stream } from "@puzzled/rpc/service";
import { InputError, unpackError } from "@puzzled/runtime";
import { gunzipChunks } from "@puzzled/text";
import type { Exchange } from "./exchange.js";
import { jsonToBinary } from "./from-json.js";
import type { JsonResult, JsonTask } from "./gateway-json.worker.js";

const THREAD_BYTES = 32 * 2 ** 20;

/** Joins one message's bytes, with gzip undone. No JSON or protobuf message starts as gzip does. */
async function join(parts: Stream<Uint8Array>, { admission }: Exchange): Promise<Uint8Array> {
  const plain: Uint8Array[] = [];
  let length = 0;
  for await (const part of gunzipChunks(parts)) {
    length += part.length;
    admission.expect(length);
    plain.push(part);
  }
  return Buffer.concat(plain);
}

/** A body that is one message. */
export async function* wholeBody(exchange: Exchange): AsyncGenerator<Uint8Array> {
  exchange.admission.expect(Number(exchange.request.headers["content-length"] ?? 0));
  yield await join(exchange.body(), exchange);
}

/** A body of messages in envelopes. */
export async function* envelopedBody(exchange: Exchange): AsyncGenerator<Uint8Array> {
  const whole: Uint8Array[][] = [];
  const parts: Uint8Array[] = [];
  const scanner = new EnvelopeScanner({
    start: (length) => exchange.admission.expect(length),
    data: (part) => parts.push(part),
    end: () => whole.push(parts.splice(0)),
  });
  for await (const chunk of exchange.body()) {
    scanner.write(chunk);
    for (const message of whole.splice(0)) yield await join(message, exchange);
  }
  if (!scanner.isBetweenMessages)
    throw new InputError("MALFORMED_MESSAGE", "the body ends inside a message's envelope");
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
