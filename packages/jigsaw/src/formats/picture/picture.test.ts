import { deflateSync } from "node:zlib";
import { InputError, Random } from "@puzzled/runtime";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { decodePicture, encodePgm, encodePng } from "./index.js";

const PICTURE = { width: 32, height: 9, greys: Uint8Array.from({ length: 288 }, (_, pixel) => pixel * 7) };
const bytesOf = (text) => Buffer.from(text, "latin1");
const greysOf = (bytes) => [...decodePicture(bytes).greys];
const failing = (reason, message) => expect.objectContaining({ reason, message: expect.stringMatching(message) });

function chunk(type, content) {
  const body = Buffer.concat([bytesOf(type), Buffer.from(content)]);
  let crc = -1;
  for (const byte of body) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  const framed = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  framed.writeUInt32BE(body.length - 4);
  framed.writeInt32BE(~crc, framed.length - 4);
  return framed;
}

function header(width, height, depth, colorType, interlaced = 0) {
  const content = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colorType, 0, 0, interlaced]);
  content.writeUInt32BE(width);
  content.writeUInt32BE(height, 4);
  return chunk("IHDR", content);
}

/** `rows` starts each row with its filter byte. */
function png(chunks, rows) {
  const pixels = chunk("IDAT", deflateSync(Buffer.from(rows)));
  return Buffer.concat([bytesOf("\x89PNG\r\n\x1a\n"), ...chunks, pixels, chunk("IEND", [])]);
}

test.each([encodePng, encodePgm])("%o and back keeps every pixel", (encode) => {
  expect(decodePicture(encode(PICTURE))).toEqual(PICTURE);
  expect(() => encode({ ...PICTURE, height: 8 })).toThrow(failing("BAD_IMAGE", /needs 256 bytes/));
});

test("missing pixels are transparent in PNG and black in PGM", () => {
  const partial = { width: 2, height: 1, greys: Uint8Array.of(9, 200), present: Uint8Array.of(1, 0) };
  expect([...PNG.sync.read(Buffer.from(encodePng(partial))).data]).toEqual([9, 9, 9, 255, 0, 0, 0, 0]);
  expect(greysOf(encodePgm(partial))).toEqual([9, 0]);
  expect(encodePng({ ...partial, present: Uint8Array.of(1, 1) })).toEqual(
    encodePng({ ...partial, present: undefined }),
  );
});

describe("reads", () => {
  test.each([
    ["1-bit grey", png([header(3, 1, 1, 0)], [0, 0b10100000]), [255, 0, 255]],
    ["16-bit grey", png([header(2, 1, 16, 0)], [0, 0x80, 0x80, 0xff, 0xff]), [128, 255]],
    ["colour", png([header(3, 1, 8, 2)], [0, 255, 0, 0, 0, 255, 0, 0, 0, 255]), [76, 150, 29]],
    ["a palette", png([header(2, 1, 4, 3), chunk("PLTE", [7, 7, 7, 90, 90, 90])], [0, 0x10]), [90, 7]],
    ["alpha, over white", png([header(3, 1, 8, 4)], [0, 10, 255, 10, 0, 0, 51]), [10, 255, 204]],
    ["interlacing", png([header(2, 2, 8, 0, 1)], [0, 1, 0, 2, 0, 3, 4]), [1, 2, 3, 4]],
    ["spare pixel data", png([header(2, 1, 4, 3), chunk("PLTE", [7, 7, 7, 9, 9, 9])], [0, 0x10, 0, 0, 0]), [9, 7]],
    ["spare pixel data, interlaced", png([header(1, 1, 8, 0, 1)], [0, 5, 0, 0]), [5]],
    ["bytes after the end", Buffer.concat([png([header(1, 1, 8, 0)], [0, 5]), bytesOf("tail")]), [5]],
    ["plain PGM with comments", bytesOf("P2 # a\r\n# b\n3 1\n15# c\n0 5\n15"), [0, 85, 255]],
    ["binary PGM that starts with a space", bytesOf("P5\n2 1\n255\n\n#"), [10, 35]],
    ["binary PGM with CRLF", bytesOf("P5\r\n2 1\r\n255\r\n\x01\x02"), [1, 2]],
    ["16-bit PGM", bytesOf("P5 2 1 65535\n\x80\x80\xff\xff"), [128, 255]],
  ])("%s", (_, bytes, greys) => expect(greysOf(bytes)).toEqual(greys));
});

describe("refuses", () => {
  const small = header(1, 1, 8, 0, 1);
  test.each([
    ["nothing", bytesOf(""), "BAD_IMAGE", /empty/],
    ["a JPEG", bytesOf("\xff\xd8\xff\xe0"), "BAD_IMAGE", /is a JPEG/],
    ["a vast PNG", png([header(100_000, 100_000, 8, 0)], []), "LIMIT_EXCEEDED", /100000x100000/],
    ["a vast PGM", bytesOf("P5 999999999 999999999 255\n"), "LIMIT_EXCEEDED", /--max-pieces/],
    ["a PNG that expands past its size", png([small], Buffer.alloc(1 << 25)), "BAD_IMAGE", /more pixels/],
    ["a PNG with a second header", png([small, header(100_000, 100_000, 8, 0)], [0, 0]), "BAD_IMAGE", /one header/],
    ["a PNG short of pixels", png([header(4, 4, 8, 0)], [0, 1]), "BAD_IMAGE", /2 of 20 bytes/],
    ["half a PNG", encodePng(PICTURE).subarray(0, 50), "BAD_IMAGE", /cut short/],
    ["half a PGM", bytesOf("P5 2 2 255\nab"), "BAD_IMAGE", /2 of 4 bytes/],
    ["a grey that is too high", bytesOf("P2 2 1 9 3 10"), "BAD_IMAGE", /pixel 1,0 is 10/],
    ["a stray word", bytesOf("P2 2 x1 9"), "BAD_IMAGE", /"x1" where the height/],
    ["no pixels", bytesOf("P2 0 1 9"), "BAD_IMAGE", /0x1/],
  ])("%s", (_, bytes, reason, message) => expect(() => decodePicture(bytes)).toThrow(failing(reason, message)));
});

test("a mutated file is read whole or refused as bad input", () => {
  const random = new Random(1);
  const some = (values) => values[random.below(values.length)];
  const mutate = (file) => {
    const bytes = Buffer.from(file).subarray(0, random.below(4) ? undefined : random.below(file.length));
    bytes[random.below(Math.min(bytes.length, 40))] = random.below(256);
    return bytes;
  };
  // Valid checksums and random contents get past the first checks.
  const invent = () => {
    const [width, depth] = [1 + random.below(3), some([1, 2, 4, 8, 16])];
    const rows = Array.from({ length: 1 + random.below(8) }, () => random.below(6));
    return png(
      [header(width, 1, depth, some([0, 2, 3, 4, 6]), random.below(2)), chunk(some(["PLTE", "tRNS", "gAMA"]), rows)],
      rows,
    );
  };
  const files = [encodePng(PICTURE), encodePgm(PICTURE), bytesOf("P2 3 2 255 1 2 3 4 5 6")];
  let read = 0;
  for (let round = 0; round < 3000; round++) {
    try {
      const { width, height, greys } = decodePicture(round % 2 ? invent() : mutate(some(files)), { maxPieces: 1e5 });
      expect(greys.length).toBe(width * height);
      read++;
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  }
  expect(read).toBeGreaterThan(100);
});
