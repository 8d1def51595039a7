import { gzipSync } from "node:zlib";
import { InputError } from "@puzzled/runtime";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeBytes, decodeChunks, decodeText, textLines } from "./index.js";

async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

const options = { maxBytes: 10_000 };
const TEXT = "3 3 – café\n\nlast €";
const utf16 = (text) => Buffer.from(text, "utf16le");

const SAVED = {
  "UTF-8": Buffer.from(TEXT),
  "UTF-8 with a mark": Buffer.from(`\ufeff${TEXT}`),
  "UTF-16LE": utf16(`\ufeff${TEXT}`),
  "UTF-16BE": utf16(`\ufeff${TEXT}`).swap16(),
  "UTF-16LE with no mark": utf16(TEXT),
  "UTF-16BE with no mark": utf16(TEXT).swap16(),
  "Windows-1252": Buffer.from("3 3 \x96 caf\xe9\n\nlast \x80", "latin1"),
  gzip: gzipSync(TEXT),
  "gzipped UTF-16": gzipSync(utf16(`\ufeff${TEXT}`)),
};

/** Reads in chunks of `size` through one reused buffer, as the command does. */
async function streamed(bytes, size, limits = options) {
  function* chunks() {
    const buffer = new Uint8Array(size);
    for (let at = 0; at < bytes.length; at += size) {
      const part = bytes.subarray(at, at + size);
      buffer.set(part);
      yield buffer.subarray(0, part.length);
    }
  }
  const parts = [];
  for await (const chunk of decodeChunks(chunks(), limits)) parts.push(Buffer.from(chunk));
  return decodeBytes(Buffer.concat(parts));
}

test.each(Object.entries(SAVED))("%s gives the same text, whole or cut anywhere", async (_, bytes) => {
  expect(decodeText(bytes, options)).toBe(TEXT);
  for (const size of [1, 2, 3, 7, 17, 1000]) expect(await streamed(bytes, size)).toBe(TEXT);
});

test.each(["\n", "\r\n", "\r"])("lines that end in %j keep their numbers", (end) => {
  const text = decodeText(Buffer.from(["a", "", "  ", "\tb ", ""].join(end)), options);
  expect([...textLines(text)]).toEqual([
    { number: 1, text: "a" },
    { number: 4, text: "\tb " },
  ]);
});

test.each([
  ["a gzip that expands past the limit", gzipSync(Buffer.alloc(5e6, "a")), "LIMIT_EXCEEDED"],
  ["a long file", Buffer.alloc(10_001, "a"), "LIMIT_EXCEEDED"],
  ["a gzip that is cut short", gzipSync(TEXT).subarray(0, 20), "BAD_GZIP"],
  ["a spreadsheet", Buffer.from("PK\x03\x04 and so on"), "NOT_TEXT"],
])("%s is refused", async (_, bytes, reason) => {
  expect(() => decodeText(bytes, options)).toThrow(expect.objectContaining({ reason }));
  await expect(streamed(bytes, 64)).rejects.toMatchObject({ reason });
});

test("a failure of the source comes through gzip unchanged", async () => {
  function* failing() {
    yield gzipSync(TEXT).subarray(0, 20);
    throw new InputError("CUT", "the upload was cut");
  }
  await expect(collect(decodeChunks(failing(), options))).rejects.toMatchObject({ reason: "CUT" });
});

test("any bytes give text or an input error", async () => {
  const heads = fc.constantFrom([], [0x1f, 0x8b], [0x1f, 0x8b, 8, 0], [0xff, 0xfe], [0xfe, 0xff], [0xef, 0xbb, 0xbf]);
  const property = fc.asyncProperty(heads, fc.uint8Array({ maxLength: 40 }), async (head, tail) => {
    const bytes = Uint8Array.from([...head, ...tail]);
    for (const read of [async () => decodeText(bytes, options), () => streamed(bytes, 5)]) {
      const outcome = await read().catch((error) => error);
      expect(typeof outcome === "string" || outcome instanceof InputError).toBe(true);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
