/** The route that takes a puzzle file as its body. The browser sends the file from disk, so it may be of any size. */
import { fromJson, type JsonValue } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { codeFromHttpStatus, errorFromJson } from "@connectrpc/connect/protocol-connect";
import { type ReconstructResponse, ReconstructResponseSchema } from "@puzzled/api/jigsaw";
import { BASE_URL } from "./clients.js";
import { PUZZLE_ROUTE } from "./curl.js";
import { checkUnchanged } from "./local-file.js";
import { authorize } from "./token.js";
import type { StreamOptions } from "./waiting.js";

async function* linesOf(body: ReadableStream<BufferSource>): AsyncGenerator<string> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    const lines = (unfinished + next.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}

/** Fails with a ConnectError, as the generated clients do. */
export async function* uploadPuzzle(
  file: File,
  query: string,
  { signal, onHeader }: StreamOptions,
): AsyncGenerator<ReconstructResponse> {
  await checkUnchanged(file);
  try {
    const headers = authorize(new Headers());
    const response = await fetch(BASE_URL + PUZZLE_ROUTE + query, { method: "POST", body: file, headers, signal });
    if (!response.ok || !response.body) {
      const bare = new ConnectError(`HTTP ${response.status}`, codeFromHttpStatus(response.status));
      throw errorFromJson(await response.json().catch(() => null), undefined, bare);
    }
    onHeader(response.headers);
    for await (const line of linesOf(response.body)) {
      const json: Record<string, JsonValue> = JSON.parse(line);
      if (json.error) throw errorFromJson(json.error, undefined, new ConnectError(line, Code.Unknown));
      yield fromJson(ReconstructResponseSchema, json, { ignoreUnknownFields: true });
    }
  } catch (error) {
    await checkUnchanged(file);
    throw ConnectError.from(error);
  }
}
