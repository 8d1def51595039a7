/** Writes the shell command that repeats a call. */
import { create, type DescMethod, type MessageInitShape, toJsonString } from "@bufbuild/protobuf";

export const PUZZLE_ROUTE = "/v1/jigsaw/reconstruct";

/** A longer request is read from a file. */
const MAX_INLINE_CHARACTERS = 1200;

export interface Endpoint {
  baseUrl: string;
  needsToken: boolean;
}

export interface Command {
  text: string;
  /** A file that the command reads, and that the user does not have yet. */
  attachment?: File;
}

/** One word of a POSIX shell, whatever `text` holds. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function curl({ baseUrl, needsToken }: Endpoint, path: string, streams: boolean, body: string): string {
  // The token stays off the screen and the clipboard.
  const header = needsToken ? ['-H "authorization: Bearer $PUZZLED_TOKEN"'] : [];
  return [`curl ${streams ? "-N " : ""}${shellWord(baseUrl + path)}`, ...header, body].join(" \\\n  ");
}

export function curlCall<M extends DescMethod>(
  endpoint: Endpoint,
  method: M,
  request: MessageInitShape<M["input"]>,
  fileName = "request.json",
): Command {
  const json = toJsonString(method.input, create(method.input, request));
  const attachment = json.length > MAX_INLINE_CHARACTERS ? new File([json], fileName) : undefined;
  const path = `/${method.parent.typeName}/${method.name}`;
  const body = `-d ${shellWord(attachment ? `@${fileName}` : json)}`;
  return { text: curl(endpoint, path, method.methodKind === "server_streaming", body), attachment };
}

/** `query` is empty, or starts with "?". */
export function curlUpload(endpoint: Endpoint, fileName: string, query: string): Command {
  return { text: curl(endpoint, PUZZLE_ROUTE + query, true, `--data-binary ${shellWord(`@./${fileName}`)}`) };
}
