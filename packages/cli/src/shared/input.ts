import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { fileError, InputError, limitExceeded, quote } from "@puzzled/runtime";
import { pause } from "./terminal.js";

export { fileError };

const STDIN = 0;
const CHUNK_BYTES = 2 ** 20;
/** What a server takes in one request, unless told otherwise. */
export const WHOLE_FILE_BYTES = 128 * 2 ** 20;

function fill(descriptor: number, buffer: Uint8Array): number {
  let length = 0;
  while (length < buffer.length) {
    try {
      const count = readSync(descriptor, buffer, length, buffer.length - length, null);
      if (count === 0) break;
      length += count;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      pause(5);
    }
  }
  return length;
}

function openInput(path: string): number {
  try {
    const descriptor = path === "-" ? STDIN : openSync(path, "r");
    if (fstatSync(descriptor).isDirectory()) throw Object.assign(new Error(), { code: "EISDIR" });
    return descriptor;
  } catch (error) {
    throw fileError("read", path, error);
  }
}

/**
 * A file, or standard input for `-`, in chunks of 1 MB. It is opened at once, so that a wrong path
 * fails before any call starts. With `reuse`, each chunk overwrites the one before.
 */
export function streamInput(path: string, { reuse = false } = {}): Generator<Uint8Array> {
  const descriptor = openInput(path);
  function* chunks(): Generator<Uint8Array> {
    try {
      let buffer: Uint8Array | undefined;
      for (let length = CHUNK_BYTES; length === CHUNK_BYTES; ) {
        if (!reuse || !buffer) buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
        length = fill(descriptor, buffer);
        if (length > 0) yield buffer.subarray(0, length);
      }
    } catch (error) {
      throw fileError("read", path, error);
    } finally {
      if (descriptor !== STDIN) closeSync(descriptor);
    }
  }
  return chunks();
}

/**
 * A whole file, or standard input for `-`. `maxBytes` ends an endless one. It is the value of the
 * limit `limitName`; without it, a fixed bound applies.
 */
export function readInput(path: string, maxBytes?: number, limitName = "maxFileBytes"): Uint8Array {
  const chunks: Uint8Array[] = [];
  let total = 0;
  for (const chunk of streamInput(path)) {
    total += chunk.length;
    chunks.push(chunk);
    if (total <= (maxBytes ?? WHOLE_FILE_BYTES)) continue;
    const found = `${quote(path, 200)} holds more than ${maxBytes ?? WHOLE_FILE_BYTES} bytes`;
    if (maxBytes !== undefined) throw limitExceeded(limitName, maxBytes, found);
    throw new InputError("LIMIT_EXCEEDED", `${found}, the most that this command reads whole`);
  }
  return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
}
