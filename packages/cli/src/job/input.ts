import { fromBinary } from "@bufbuild/protobuf";
import { FileKind, type Input, InputSchema, type JobService } from "@puzzled/api/jobs";
import type { Client } from "@puzzled/rpc/service";

export async function downloadInput(jobs: Client<typeof JobService>, id: string): Promise<Input> {
  const parts: Uint8Array[] = [];
  for await (const { data } of jobs.download({ id, file: FileKind.INPUT })) parts.push(data);
  return fromBinary(InputSchema, Buffer.concat(parts));
}
