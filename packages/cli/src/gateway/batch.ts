import { toJsonString } from "@bufbuild/protobuf";
import { type BatchResponse, BatchResponseSchema, type GatewayService } from "@puzzled/api/gateway";
import type { Client } from "@puzzled/rpc/service";
import { STATUS_NAMES } from "@puzzled/runtime";
import { type DetachOptions, EXIT, note, print, readInput } from "../shared/index.js";
import { readBatch } from "./batch-file.js";

export async function batch(
  gateway: Client<typeof GatewayService>,
  path: string,
  options: DetachOptions & { concurrency?: number; encoding?: string },
): Promise<void> {
  const { items, concurrency: filesOwn } = readBatch(readInput(path), options.encoding);
  const value = { items, concurrency: options.concurrency ?? filesOwn };
  if (options.detach) return (await import("../shared/detach.js")).detach({ case: "batch", value }, options);
  await showBatch(gateway.batch(value));
}

export async function showBatch(responses: AsyncIterable<BatchResponse>): Promise<void> {
  let items = 0;
  const failures: number[] = [];
  for await (const response of responses) {
    items++;
    print(toJsonString(BatchResponseSchema, response, { alwaysEmitImplicit: true }));
    if (response.status?.code) failures.push(response.status.code);
  }
  if (failures.length === 0) return;
  note(`${failures.length} of ${items} items failed`);
  process.exitCode = failures.every((code) => STATUS_NAMES[code] === "INVALID_ARGUMENT")
    ? EXIT.badInput
    : EXIT.serverFailed;
}
