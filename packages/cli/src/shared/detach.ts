// Loaded only for --detach.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { JobService, type SubmitRequestSchema, type SubmitUploadRequestSchema } from "@puzzled/api/jobs";
import type { Client, Stream } from "@puzzled/rpc/service";
import { InputError } from "@puzzled/runtime";
import type { DetachOptions } from "./detach-options.js";
import { remoteClient } from "./remote.js";
import { print } from "./terminal.js";

type Request = MessageInitShape<typeof SubmitRequestSchema>;
type UploadRequest = MessageInitShape<typeof SubmitUploadRequestSchema>;

function jobsAt(options: DetachOptions): Client<typeof JobService> {
  if (options.server === undefined) throw new InputError("USAGE", "--detach needs --server, the address of a gateway");
  return remoteClient(JobService, options.server, options);
}

function settingsOf({
  idempotencyKey,
  priority,
  label,
}: DetachOptions): Pick<Request, "idempotencyKey" | "priority" | "labels"> {
  return { idempotencyKey, priority, labels: label };
}

/** Submits a job, and prints its id. */
export async function detach(task: Request["task"], options: DetachOptions): Promise<void> {
  const { job } = await jobsAt(options).submit({ ...settingsOf(options), task });
  print(job?.id ?? "");
}

/** The same for the messages of an upload. */
export async function detachUpload<K extends "jigsaw" | "tiles">(
  kind: K,
  messages: Stream<Extract<UploadRequest["task"], { case: K }>["value"]>,
  options: DetachOptions,
): Promise<void> {
  async function* requests(): AsyncGenerator<UploadRequest> {
    yield settingsOf(options);
    for await (const value of messages) yield { task: { case: kind, value } } as UploadRequest;
  }
  const { job } = await jobsAt(options).submitUpload(requests());
  print(job?.id ?? "");
}
