import { toJsonString } from "@bufbuild/protobuf";
import { BatchResponseSchema, type GatewayService } from "@puzzled/api/gateway";
import type { Client } from "@puzzled/rpc/service";
import { STATUS_NAMES } from "@puzzled/runtime";
import { EXIT, note, print, readInput } from "../shared/index.js";
import { readBatch } from "./batch-file.js";

export async function batch(
  gateway: Client<typeof GatewayService>,
  path: string,
  { concurrency, encoding }: { concurrency?: number; encoding?: string },
): Promise<void> {
  const { items, concurrency: filesOwn } = readBatch(readInput(path), encoding);
  const failures: number[] = [];
  for await (const response of gateway.batch({ items, concurrency: concurrency ?? filesOwn })) {
    print(toJsonString(BatchResponseSchema, response, { alwaysEmitImplicit: true }));
    if (response.status?.code) failures.push(response.status.code);
  }
  if (failures.length === 0) return;
  note(`${failures.length} of ${items.length} items failed`);
  process.exitCode = failures.every((code) => STATUS_NAMES[code] === "INVALID_ARGUMENT")
    ? EXIT.badInput
    : EXIT.serverFailed;
}
