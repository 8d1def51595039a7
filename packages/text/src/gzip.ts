// Undoes gzip. zlib is loaded only for a file that needs it, which keeps short commands quick.
import { InputError, messageOf } from "@puzzled/runtime";
import { startsWith } from "./encoding.js";
import { type TextOptions, tooLarge } from "./options.js";

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const MIN_BUFFER_BYTES = 2 ** 16;
/** Text seldom shrinks by more than this. */
const USUAL_RATIO = 16;

export function isGzip(bytes: Uint8Array): boolean {
  return startsWith(bytes, "\x1f\x8b");
}

function asInputError(error: unknown): unknown {
  if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) return error;
  return new InputError("BAD_GZIP", `the gzip file is damaged or cut short (${messageOf(error)})`);
}

/**
 * Expands a whole file into a buffer that is reserved first. zlib cannot pause a synchronous call, so an attempt that
 * outgrows its buffer starts again with a larger one.
 */
export function gunzip(file: Uint8Array, options: TextOptions): Uint8Array {
  const zlib = process.getBuiltinModule("node:zlib");
  // The last four bytes give the size, unless the file is damaged or has several members.
  const declared = file.length < 4 ? 0 : Buffer.from(file.subarray(-4)).readUInt32LE();
  for (let wanted = Math.max(MIN_BUFFER_BYTES, Math.min(declared, USUAL_RATIO * file.length)); ; wanted *= 4) {
    const size = Math.min(wanted < declared && declared < 4 * wanted ? declared : wanted, options.maxBytes);
    options.reserve?.(size);
    try {
      return zlib.gunzipSync(file, { chunkSize: size + zlib.constants.Z_MIN_CHUNK, maxOutputLength: size });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_BUFFER_TOO_LARGE") throw asInputError(error);
      if (size === options.maxBytes) throw tooLarge(options);
    }
  }
}

/** Expands a stream in chunks of at most 1 MB, as fast as they are read. */
export async function* gunzipStream(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const inflater = process.getBuiltinModule("node:zlib").createGunzip({ chunkSize: 2 ** 20 });
  async function* copies(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) yield Buffer.from(chunk);
  }
  // A failure of either stream destroys the inflater, and so comes out of the loop below.
  process.getBuiltinModule("node:stream").pipeline(copies(), inflater, () => {});
  try {
    yield* inflater;
  } catch (error) {
    throw asInputError(error);
  }
}
