import { fromBinary } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { joinBytes } from "@puzzled/api/job-input";
import { FileKind, type Input, InputSchema, type WatchResponse } from "@puzzled/api/jobs";
import { jobs } from "../api/clients.js";

const RETRY_MS = 1000;

/** A gateway that is restarting, or a stream that was cut on the way. */
function willPass(error: unknown): boolean {
  const { code, cause, details } = ConnectError.from(error);
  return (
    code === Code.Unavailable || cause instanceof TypeError || (code !== Code.Unauthenticated && details.length === 0)
  );
}

/** Each of a job's events once, across lost connections. */
export async function* eventsOf(id: string, signal: AbortSignal): AsyncGenerator<WatchResponse> {
  for (let offset = 0; ; await new Promise((resume) => setTimeout(resume, RETRY_MS))) {
    try {
      for await (const event of jobs.watch({ id, offset }, { signal })) {
        offset = event.offset + 1;
        yield event;
      }
      return;
    } catch (error) {
      if (signal.aborted || !willPass(error)) throw error;
    }
  }
}

export async function fileOf(
  id: string,
  file: FileKind,
  signal?: AbortSignal,
): Promise<{ bytes: Uint8Array<ArrayBuffer>; type: string }> {
  const parts: Uint8Array[] = [];
  let type = "";
  for await (const { data, contentType } of jobs.download({ id, file }, { signal })) {
    parts.push(data);
    type ||= contentType;
  }
  return { bytes: joinBytes(parts), type };
}

export async function inputOf(id: string, signal?: AbortSignal): Promise<Input> {
  return fromBinary(InputSchema, (await fileOf(id, FileKind.INPUT, signal)).bytes);
}
