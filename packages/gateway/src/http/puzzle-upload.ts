import type { MessageInitShape } from "@bufbuild/protobuf";
import { JigsawService, ReconstructUploadRequestSchema } from "@puzzled/api/jigsaw";
import { encode, encodeChunk } from "@puzzled/rpc/server";
import { InputError, quote } from "@puzzled/runtime";
import type { ExtraRoute } from "../openapi/document.js";

export const PUZZLE_ROUTE = "/v1/jigsaw/reconstruct";

/** The body is gathered into messages of this size, since a socket gives 64 KB at a time and each message has a cost at every hop. */
const MESSAGE_BYTES = 2 ** 20;

const WHOLE = { type: "integer", minimum: 0 };
const PARAMETER_SCHEMAS = {
  seed: WHOLE,
  timeLimitSeconds: { type: "number" },
  threads: WHOLE,
  width: WHOLE,
  height: WHOLE,
  anyFirstPiece: { type: "boolean" },
  damaged: { type: "boolean" },
  encoding: { type: "string" },
  resumeOffset: WHOLE,
  resumeToken: { type: "string" },
};
type Parameter = keyof typeof PARAMETER_SCHEMAS;
const PARAMETERS = Object.keys(PARAMETER_SCHEMAS) as Parameter[];

export const PUZZLE_ROUTE_DESCRIPTION: ExtraRoute = {
  path: PUZZLE_ROUTE,
  verb: "post",
  method: JigsawService.method.reconstructUpload,
  operationId: "JigsawService_ReconstructFile",
  description: "Takes a puzzle file of any size as its body, plain or gzipped, and streams the reconstruction.",
  parameters: PARAMETER_SCHEMAS,
  takes: "application/octet-stream",
};

/** Reads the query into the upload's first message. A name may be in camel, snake or kebab case. */
function settingsOf(query: URLSearchParams): MessageInitShape<typeof ReconstructUploadRequestSchema> {
  const given = new Map<Parameter, string>();
  for (const [name, value] of query) {
    const known = PARAMETERS.find((each) => each.toLowerCase() === name.toLowerCase().replace(/[_-]/g, ""));
    if (!known)
      throw new InputError("UNKNOWN_FIELD", `the query has ${quote(name)}; expected any of ${PARAMETERS.join(", ")}`, {
        field: name,
      });
    given.set(known, value);
  }
  function read(name: Parameter, isValid: (value: string) => boolean, expected: string): string | undefined {
    const value = given.get(name);
    if (value === undefined || isValid(value)) return value;
    throw new InputError("BAD_VALUE", `${name} is ${quote(value)}; expected ${expected}`, {
      field: name,
      value,
      expected,
    });
  }
  const whole = (name: Parameter): number =>
    Number(read(name, (value) => /^\d+$/.test(value) && Number(value) < 2 ** 32, "a whole number below 2^32") ?? 0);
  const timeLimitSeconds = Number(
    read("timeLimitSeconds", (value) => /^\d*\.?\d+$/.test(value), "a number of seconds") ?? 0,
  );
  const isTrue = (name: Parameter): boolean =>
    read(name, (value) => /^(true|false)$/.test(value), "true or false") === "true";
  const resumes = given.has("resumeOffset") || given.has("resumeToken");
  return {
    chunk: {
      readOptions: {
        width: whole("width"),
        height: whole("height"),
        anyFirstPiece: isTrue("anyFirstPiece"),
        damaged: isTrue("damaged"),
        encoding: given.get("encoding"),
      },
    },
    options: { seed: whole("seed"), threads: whole("threads"), timeLimitSeconds },
    resume: resumes ? { offset: whole("resumeOffset"), token: given.get("resumeToken") } : undefined,
  };
}

/** A puzzle file in a request's body, as the messages of a ReconstructUpload. */
export async function* puzzleUpload(
  query: URLSearchParams,
  body: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  yield encode(ReconstructUploadRequestSchema, settingsOf(query));
  const pending: Uint8Array[] = [];
  let pendingBytes = 0;
  function flush(last: boolean): Uint8Array {
    pendingBytes = 0;
    return encodeChunk(ReconstructUploadRequestSchema, {
      chunk: { content: { case: "data", value: Buffer.concat(pending.splice(0)) } },
      last,
    });
  }
  // The first bytes are sent at once, so that a bad header is refused early. So are a slow client's, so that it is not taken for stalled.
  let flushAt = 0;
  for await (const chunk of body) {
    pending.push(chunk);
    pendingBytes += chunk.length;
    if (pendingBytes < MESSAGE_BYTES && Date.now() < flushAt) continue;
    yield flush(false);
    flushAt = Date.now() + 100;
  }
  yield flush(true);
}
