import { createUnzip } from "node:zlib";
import { InputError, messageOf, PuzzledError, quote } from "@puzzled/runtime";
import type { RequestAdmission } from "./admission.js";

const CHUNK_BYTES = 256 * 2 ** 10;

/** Decompresses one request message, and reserves memory as it grows. */
export async function expand(
  compressed: Uint8Array,
  encoding: string,
  admission: RequestAdmission,
): Promise<Uint8Array> {
  if (encoding === "identity") return compressed;
  if (encoding !== "gzip" && encoding !== "deflate") {
    const message = `the request is compressed with ${quote(encoding)}; expected gzip or deflate`;
    throw new PuzzledError("UNIMPLEMENTED", "UNKNOWN_COMPRESSION", message);
  }
  const parts: Buffer[] = [];
  let length = 0;
  try {
    for await (const part of createUnzip({ chunkSize: CHUNK_BYTES }).end(compressed)) {
      length += part.length;
      admission.expect(length);
      parts.push(part);
    }
  } catch (error) {
    if (error instanceof PuzzledError) throw error;
    throw new InputError("BAD_GZIP", `the request is not valid ${encoding}: ${messageOf(error)}`);
  }
  return Buffer.concat(parts, length);
}
