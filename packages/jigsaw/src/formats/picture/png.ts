import { crc32, deflateSync, inflateSync } from "node:zlib";
import { messageOf } from "@puzzled/runtime";
import { PNG } from "pngjs";
import { admitSize, badImage, checkPicture, type DecodeOptions, type GreyPicture } from "../../engine/grey-picture.js";
import type { ColourPicture } from "../../engine/tiles/tile-set.js";
import { toGreys } from "./greys.js";

const SIGNATURE_BYTES = 8;
/** Samples in a pixel, by colour type. */
const CHANNELS: Partial<Record<number, number>> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
const GREY = 0;
const GREY_AND_ALPHA = 4;
const FILTER_UP = 2;
/** Some encoders leave data after the last row, which readers ignore. More than this is taken for damage. */
const MAX_SPARE_BYTES = 2 ** 24;
const BIT_DEPTH_OFFSET = 24;
/** The first column and row of each Adam7 pass, and its steps. */
const INTERLACED_PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** 8-bit greyscale PNG, with an alpha channel only when pixels are missing. */
export function encodePng(picture: GreyPicture): Uint8Array {
  checkPicture(picture);
  const { width, height, greys, present } = picture;
  const isPartial = present?.includes(0) === true;
  const colorType = isPartial ? GREY_AND_ALPHA : GREY;
  const png = Object.assign(new PNG(), {
    width,
    height,
    data: asBuffer(isPartial ? withAlpha(greys, present) : greys),
  });
  return PNG.sync.write(png, { colorType, inputColorType: colorType, inputHasAlpha: isPartial, filterType: FILTER_UP });
}

function withAlpha(greys: Uint8Array, present: Uint8Array): Uint8Array {
  const pairs = new Uint8Array(greys.length * 2);
  for (let pixel = 0; pixel < greys.length; pixel++) {
    if (!present[pixel]) continue;
    pairs[2 * pixel] = greys[pixel];
    pairs[2 * pixel + 1] = 0xff;
  }
  return pairs;
}

/** Reads any PNG as greys. */
export function decodePng(bytes: Uint8Array, options: DecodeOptions): GreyPicture {
  const file = admit(asBuffer(bytes), options);
  const { width, height, data } = orBadImage(() => PNG.sync.read(file));
  return toGreys({ width, height, samples: data });
}

/** Reads a PNG in colour, with 16 bits a sample if it has them. */
export function decodeColourPng(bytes: Uint8Array): ColourPicture {
  const file = admit(asBuffer(bytes), {});
  const { width, height, data } = orBadImage(() => PNG.sync.read(file, { skipRescale: file[BIT_DEPTH_OFFSET] === 16 }));
  return { width, height, samples: data };
}

/** Writes an 8-bit colour PNG. */
export function encodeColourPng({ width, height, samples }: ColourPicture, hasAlpha: boolean): Uint8Array {
  const png = Object.assign(new PNG(), { width, height, data: asBuffer(samples as Uint8Array) });
  return PNG.sync.write(png, { colorType: hasAlpha ? 6 : 2, filterType: FILTER_UP });
}

/**
 * Checks what pngjs takes on trust: the size, and that the pixel data expands to that size. Returns the file without
 * what pngjs cannot pass over: spare pixel data, and bytes after the end marker.
 */
function admit(file: Buffer, options: DecodeOptions): Buffer {
  const { header, compressed, start, end } = readChunks(file);
  const width = header.readUInt32BE(0);
  const height = header.readUInt32BE(4);
  const [depth, colorType, , , interlaced] = header.subarray(8);
  const channels = CHANNELS[colorType];
  if (channels === undefined || ![1, 2, 4, 8, 16].includes(depth)) {
    throw badImage(`the PNG has colour type ${colorType} and bit depth ${depth}, which the format does not define`);
  }
  const bitsPerPixel = channels * depth;
  // pngjs holds the samples three times over, and then as RGBA.
  admitSize(width, height, Math.ceil((3 * bitsPerPixel) / 8) + (depth === 16 ? 13 : 5), options);

  let expected = 0;
  for (const [left, top, across, down] of interlaced ? INTERLACED_PASSES : [[0, 0, 1, 1]]) {
    const columns = Math.ceil((width - left) / across);
    if (columns > 0) expected += Math.ceil((height - top) / down) * (1 + Math.ceil((columns * bitsPerPixel) / 8));
  }
  const maxOutputLength = expected + MAX_SPARE_BYTES;
  const chunkSize = Math.min(expected + 64, 2 ** 14);
  const pixels = orBadImage(() => inflateSync(Buffer.concat(compressed), { maxOutputLength, chunkSize }));
  const { length } = pixels;
  if (length < expected) throw badImage(`the PNG is cut short: it has ${length} of ${expected} bytes of pixels`);
  if (length === expected) return file.subarray(0, end);
  const trimmed = deflateSync(pixels.subarray(0, expected), { level: 0 });
  return Buffer.concat([file.subarray(0, start), chunkOf("IDAT", trimmed), chunkOf("IEND", Buffer.alloc(0))]);
}

function chunkOf(type: string, content: Buffer): Buffer {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), content, Buffer.alloc(4)]);
  chunk.writeUInt32BE(content.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** `start` is where the chunks of pixel data start, and `end` is just past the end marker. */
function readChunks(file: Buffer): { header: Buffer; compressed: Buffer[]; start: number; end: number } {
  let header: Buffer | undefined;
  let start = 0;
  const compressed: Buffer[] = [];
  for (let at = SIGNATURE_BYTES; at + 12 <= file.length; ) {
    const type = file.toString("latin1", at + 4, at + 8);
    const end = at + 12 + file.readUInt32BE(at);
    if (end > file.length) break;
    const content = file.subarray(at + 8, end - 4);
    if (!header && type === "IHDR" && content.length === 13) header = content;
    else if (!header || type === "IHDR") throw badImage("the PNG is damaged: it must have one header, at its start");
    else if (type === "IDAT") compressed.push(content);
    else if (type === "IEND") return { header, compressed, start, end };
    if (compressed.length === 0) start = end;
    at = end;
  }
  throw badImage("the PNG is cut short: it has no end marker");
}

function orBadImage<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    const overflowed = error instanceof RangeError && "code" in error && error.code === "ERR_BUFFER_TOO_LARGE";
    throw badImage(
      `the PNG is damaged: ${overflowed ? "it holds more pixels than its header says" : messageOf(error)}`,
    );
  }
}

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
