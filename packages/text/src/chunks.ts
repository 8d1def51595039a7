import {
  badGzip,
  checkIsText,
  isGzip,
  SNIFF_BYTES,
  sniffUtf16,
  type TextOptions,
  tooLarge,
  utf8MarkLength,
} from "./encoding.js";

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/**
 * A file of any size as chunks of single-byte or UTF-8 text, with gzip, UTF-16 and a byte-order
 * mark undone. Line ends are left as they are, and `decodeBytes` reads a line that is not ASCII.
 * Plain text passes through uncopied, so a source may reuse its buffer for each chunk.
 */
export async function* decodeChunks(source: Chunks, options: TextOptions): AsyncGenerator<Uint8Array> {
  yield* byHead(bounded(gunzipChunks(source), options), (head, chunks) => {
    checkIsText(head);
    const utf16 = sniffUtf16(head);
    return utf16 ? toUtf8(chunks, utf16) : skip(chunks, utf8MarkLength(head));
  });
}

/** Undoes gzip, if the source is gzipped. The reader must bound what it takes. */
export function gunzipChunks(source: Chunks): AsyncGenerator<Uint8Array> {
  return byHead(source, (head, chunks) => (isGzip(head) ? gunzip(chunks) : chunks));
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
    if (short && short.length + chunk.length < SNIFF_BYTES) {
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

async function* gunzip(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const inflater = process.getBuiltinModule("node:zlib").createGunzip({ chunkSize: 2 ** 20 });
  async function* copies(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) yield Buffer.from(chunk);
  }
  // A failure of either stream destroys the inflater, and so comes out of the loop below.
  process.getBuiltinModule("node:stream").pipeline(copies(), inflater, () => {});
  try {
    yield* inflater;
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith("Z_") ? badGzip(error) : error;
  }
}
