import { gzipSync } from "node:zlib";
import { InputError } from "@puzzled/runtime";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  blankProse,
  csvField,
  csvRows,
  decodeBytes,
  decodeChunks,
  decodeText,
  skipProse,
  textLines,
  withoutFormulaGuard,
} from "./index.js";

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
  expect([...textLines(text)]).toMatchObject([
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

test("a stated encoding is used, whole or in chunks, and a wrong one is refused", async () => {
  const bytes = Buffer.from("a,b\n\xa3\xf3d\x9f\n", "latin1");
  expect(decodeText(bytes, { ...options, encoding: "cp1250" })).toBe("a,b\nŁódź\n");
  expect(await streamed(bytes, 3, { ...options, encoding: "windows-1250" })).toBe("a,b\nŁódź\n");
  expect(() => decodeText(bytes, { ...options, encoding: "utf-8" })).toThrow(/line 2: .*`encoding`/);
  expect(() => decodeText(bytes, { ...options, encoding: "latin-x" })).toThrow(/`encoding` is "latin-x"/);
});

test("line ends are undone wherever they fall in a long text", () => {
  for (const length of [65533, 65534, 65535, 65536]) {
    for (const end of ["\r", "\r\n", "\r\r\n"]) {
      const line = "a".repeat(length);
      expect(decodeText(`${line}${end}b`, { maxBytes: 1e6 }) === `${line}\nb`).toBe(true);
    }
  }
});

test("memory is reserved before gzip expands into it", () => {
  const members = Buffer.concat([gzipSync(Buffer.alloc(3e6, "\n")), gzipSync("end")]);
  let reserved = 0;
  function reserve(bytes) {
    reserved += bytes;
    if (reserved > 1e6) throw new InputError("FULL", "no room");
  }
  expect(() => decodeText(members, { maxBytes: 1e9, reserve })).toThrow("no room");
  expect(reserved).toBeLessThan(3e6);
  expect(decodeText(members, { maxBytes: 1e9 })).toHaveLength(3e6 + 3);
});

test("CSV reads back what was written, with each record's first line", () => {
  const cell = fc.string({ unit: fc.constantFrom(...`ab,;"'=\né`), minLength: 1 }).map((text) => `${text.trim()}z`);
  const table = fc.array(fc.array(cell, { minLength: 1, maxLength: 4 }), { minLength: 1 });
  const property = fc.property(
    table,
    fc.constantFrom(",", ";", "\t"),
    fc.constantFrom(0, 0, 200),
    (rows, separator, copies) => {
      const all = Array.from({ length: 1 + copies }, () => rows).flat();
      const lines = all.map((row) => row.map(csvField).join(separator));
      const read = [...csvRows(lines.join("\n"), separator)];
      expect(read.map(({ cells }) => cells.map(withoutFormulaGuard))).toEqual(all);
      expect(read.at(-1).number).toBe(["", ...lines.slice(0, -1)].join("\n").split("\n").length);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 15 });
});

test("a quote that is never closed is refused at its line", () => {
  expect(() => [...csvRows('"a",b\n\nc,"d\ne,f\n', ",")]).toThrow(/^line 3: /);
});

test("only titles above the data, comments and fences are skipped", () => {
  const lines = textLines("Title\n```\n1\n# note\n#2\nstray\n```\n");
  expect([...skipProse(lines, ({ text }) => /\d/.test(text))].map(({ text }) => text)).toEqual(["1", "#2", "stray"]);
  expect(blankProse('Roster {draft}\n```json\n{\n# note\n"a": 1}\n```')).toBe('\n\n{\n\n"a": 1}\n');
});
