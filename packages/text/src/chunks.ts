import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { checkIsText, encodingOf, HEAD_BYTES } from "./encoding.js";
import { type Chunks, gunzipStream, isGzip } from "./gzip.js";
import { type TextOptions, tooLarge } from "./options.js";

/**
 * A file of any size as chunks of single-byte or UTF-8 text, with gzip, a byte-order mark, and UTF-16 or a stated
 * encoding undone. Line ends are left as they are, and `decodeBytes` reads a line that is not ASCII.
 * Plain text passes through uncopied, so a source may reuse its buffer for each chunk.
 */
export async function* decodeChunks(source: Chunks, options: TextOptions): AsyncGenerator<Uint8Array> {
  yield* byHead(bounded(gunzipChunks(source), options), (head, chunks) => {
    checkIsText(head);
    const encoding = encodingOf(head.subarray(0, HEAD_BYTES), options.encoding);
    const passesThrough = encoding === "utf-8" || (encoding === "windows-1252" && !options.encoding);
    return passesThrough ? skip(chunks, getBOMEncoding(head) ? 3 : 0) : toUtf8(chunks, encoding);
  });
}

/** Undoes gzip, if the source is gzipped. The reader must bound what it takes. */
export function gunzipChunks(source: Chunks): AsyncGenerator<Uint8Array> {
  return byHead(source, (head, chunks) => (isGzip(head) ? gunzipStream(chunks) : chunks));
}

/** Lets `choose` look at the first bytes and decide how to read the whole, those bytes included. */
async function* byHead(
  source: Chunks,
  choose: (head: Uint8Array, chunks: Chunks) => Chunks,
): AsyncGenerator<Uint8Array> {
  const chunks = withLongFirstChunk(source);
  try {
    const first = await chunks.next();
    if (first.done) return;
    const head = first.value;
    async function* whole(): AsyncGenerator<Uint8Array> {
      yield head;
      yield* chunks;
    }
    yield* choose(head, whole());
  } finally {
    await chunks.return(undefined);
  }
}

async function* withLongFirstChunk(source: Chunks): AsyncGenerator<Uint8Array> {
  let short: Uint8Array | undefined = new Uint8Array(0);
  for await (const chunk of source) {
    if (short && short.length + chunk.length < HEAD_BYTES) {
      short = Buffer.concat([short, chunk]);
      continue;
    }
    yield short?.length ? Buffer.concat([short, chunk]) : chunk;
    short = undefined;
  }
  if (short?.length) yield short;
}

async function* bounded(chunks: Chunks, options: TextOptions): AsyncGenerator<Uint8Array> {
  let total = 0;
  for await (const chunk of chunks) {
    total += chunk.length;
    if (total > options.maxBytes) throw tooLarge(options);
    yield chunk;
  }
}

async function* skip(chunks: Chunks, count: number): AsyncGenerator<Uint8Array> {
  let skipping = count;
  for await (const chunk of chunks) {
    yield chunk.subarray(skipping);
    skipping = 0;
  }
}

async function* toUtf8(chunks: Chunks, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  const rest = decoder.decode();
  if (rest) yield Buffer.from(rest);
}
