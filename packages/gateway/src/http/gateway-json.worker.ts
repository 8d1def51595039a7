// Turns one large request from JSON to binary, away from the event loop.
import { parentPort, workerData } from "node:worker_threads";
import { createRegistry, type DescMessage } from "@bufbuild/protobuf";
import { GatewayService } from "@puzzled/api/gateway";
import { JobService } from "@puzzled/api/jobs";
import { Reservation, type SharedReservation } from "@puzzled/rpc/service";
import { type PackedError, packError } from "@puzzled/runtime";
import { jsonToBinary } from "./from-json.js";

export interface JsonTask {
  typeName: string;
  json: Uint8Array;
  memory: SharedReservation;
}

export type JsonResult = { binary: Uint8Array } | { error: PackedError };

/** About what each object or list, and each other value, takes as JSON and then as a message. */
const CONTAINER_BYTES = 400;
const VALUE_BYTES = 64;
const TEXT_COPIES = 3;

function heapNeededFor(json: Uint8Array): number {
  const [brace, bracket, comma] = Buffer.from("{[,");
  let bytes = TEXT_COPIES * json.length;
  for (const byte of json)
    bytes += byte === comma ? VALUE_BYTES : byte === brace || byte === bracket ? CONTAINER_BYTES : 0;
  return bytes;
}

function convert({ typeName, json, memory }: JsonTask): JsonResult {
  try {
    new Reservation(memory).reserve(heapNeededFor(json));
    const schema = createRegistry(
      ...[GatewayService, JobService].flatMap(({ file }) => [file, ...file.dependencies]),
    ).getMessage(typeName);
    return { binary: jsonToBinary(schema as DescMessage, json) };
  } catch (error) {
    return { error: packError(error) };
  }
}

parentPort?.postMessage(convert(workerData));
