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

/** The 32-bit FNV-1a hash, in hexadecimal. */
function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export function curlCall<M extends DescMethod>(
  endpoint: Endpoint,
  method: M,
  request: MessageInitShape<M["input"]>,
  stem = "request",
): Command {
  const json = toJsonString(method.input, create(method.input, request));
  // Each request has a name of its own, so that a command never reads the file of an earlier one.
  const fileName = `${stem}-${fingerprint(json)}.json`;
  const attachment = json.length > MAX_INLINE_CHARACTERS ? new File([json], fileName) : undefined;
  const path = `/${method.parent.typeName}/${method.name}`;
  const body = `-d ${shellWord(attachment ? `@${fileName}` : json)}`;
  return { text: curl(endpoint, path, method.methodKind === "server_streaming", body), attachment };
}

/** `query` is empty, or starts with "?". */
export function curlUpload(endpoint: Endpoint, fileName: string, query: string): Command {
  return { text: curl(endpoint, PUZZLE_ROUTE + query, true, `--data-binary ${shellWord(`@./${fileName}`)}`) };
}
