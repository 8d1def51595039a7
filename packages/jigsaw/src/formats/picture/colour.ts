// Colour pictures as PNG, JPEG and WebP. sharp takes 40 ms to load, so it is loaded when a picture first needs it.
import { checkLimit, InputError, messageOf } from "@puzzled/runtime";
import type { Sharp, SharpOptions } from "sharp";
import { badImage } from "../../engine/grey-picture.js";
import { type Bounds, limitsOf, type Size, throwIfStopped } from "../../engine/limits.js";
import { CHANNELS, type ColourPicture, checkColourPicture } from "../../engine/tiles/tile-set.js";
import { formatOf, wrongFormat } from "./signature.js";

export type ImageFormat = "png" | "jpeg" | "webp";

/** A call of sharp costs a millisecond, so pngjs is several times faster on a PNG of up to this many pixels. */
const SMALL_PIXELS = 64 * 64;
const STOP_POLL_MS = 20;
const MAX_SIDE = { png: Number.POSITIVE_INFINITY, jpeg: 65_500, webp: 16_383 };

type OpenSharp = (input: ArrayBufferView, options: SharpOptions) => Sharp;
let loading: Promise<OpenSharp> | undefined;

function loadSharp(): Promise<OpenSharp> {
  loading ??= import("sharp").then(({ default: sharp }) => {
    // No picture comes twice, so libvips's cache would only hold memory.
    sharp.cache(false);
    return (input, options) => sharp(input as Uint8Array, { limitInputPixels: false, ...options });
  });
  return loading;
}

/** libvips cannot be interrupted, so a stop abandons its work. */
function untilStopped<T>(work: Promise<T>, bounds: Bounds): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    const timer = setInterval(() => {
      try {
        throwIfStopped(bounds);
      } catch (error) {
        reject(error);
      }
    }, STOP_POLL_MS);
    work.then(resolve, reject).finally(() => clearInterval(timer));
  });
}

/** A file of which only the header is read. Its size is in pixels, once it is turned as its Exif data says. */
export interface OpenImage extends Size {
  bytesPerSample: 1 | 2;
  decode(bounds: Bounds): Promise<ColourPicture>;
}

async function openSmallPng(bytes: Uint8Array): Promise<OpenImage | undefined> {
  if (bytes.length < 25) return undefined;
  const header = new DataView(bytes.buffer, bytes.byteOffset, 25);
  const [width, height] = [header.getUint32(16), header.getUint32(20)];
  if (width * height > SMALL_PIXELS) return undefined;
  const { decodeColourPng } = await import("./png.js");
  return { width, height, bytesPerSample: bytes[24] === 16 ? 2 : 1, decode: async () => decodeColourPng(bytes) };
}

async function openWithSharp(bytes: Uint8Array, format: string): Promise<OpenImage> {
  const sharp = await loadSharp();
  const damaged = (error: unknown): never => {
    throw badImage(`the ${format} is damaged or cut short: ${messageOf(error).split("\n")[0].trim()}`);
  };
  // Cameras and scanners write many files that draw a warning, and are whole.
  const options: SharpOptions = { failOn: "error", autoOrient: true };
  const { autoOrient, depth } = await sharp(bytes, options).metadata().catch(damaged);
  const { width, height } = autoOrient;
  const isDeep = depth === "ushort";
  async function decode(bounds: Bounds): Promise<ColourPicture> {
    // The samples, and as much again while they are decoded.
    bounds.reserve?.(2 * CHANNELS * width * height * (isDeep ? 2 : 1));
    // With a colour profile, sharp would give 16-bit samples in a wider space than sRGB.
    const pipeline = sharp(bytes, { ...options, ignoreIcc: isDeep })
      .toColourspace(isDeep ? "rgb16" : "srgb")
      .ensureAlpha()
      .raw({ depth: isDeep ? "ushort" : "uchar" });
    const { buffer, byteOffset, length } = await untilStopped(pipeline.toBuffer().catch(damaged), bounds);
    const samples = isDeep
      ? new Uint16Array(buffer, byteOffset, length / 2)
      : new Uint8Array(buffer, byteOffset, length);
    return { width, height, samples };
  }
  return { width, height, bytesPerSample: isDeep ? 2 : 1, decode };
}

/** Reads a file's header, and checks its size against the limit on pixels. */
export async function openImage(bytes: Uint8Array, bounds: Bounds): Promise<OpenImage> {
  const format = formatOf(bytes);
  if (format !== "PNG" && format !== "JPEG" && format !== "WebP") throw wrongFormat(bytes, "a PNG, JPEG or WebP");
  const image = (format === "PNG" && (await openSmallPng(bytes))) || (await openWithSharp(bytes, format));
  const { width, height } = image;
  checkLimit(limitsOf(bounds), "maxPixels", width * height, `the number of pixels in ${width}×${height}`);
  return image;
}

/** Reads a PNG, JPEG or WebP file. Anything wrong with it is the InputError BAD_IMAGE. */
export async function decodeImage(bytes: Uint8Array, bounds: Bounds = {}): Promise<ColourPicture> {
  return (await openImage(bytes, bounds)).decode(bounds);
}

function isOpaque({ samples }: ColourPicture): boolean {
  const opaque = samples instanceof Uint16Array ? 0xffff : 0xff;
  for (let at = CHANNELS - 1; at < samples.length; at += CHANNELS) if (samples[at] !== opaque) return false;
  return true;
}

export function checkEncodable({ width, height }: Size, format: ImageFormat): void {
  if (Math.max(width, height) <= MAX_SIDE[format]) return;
  const found = `the picture is ${width}×${height} pixels, and ${format.toUpperCase()} holds ${MAX_SIDE[format]} each way`;
  throw new InputError("LIMIT_EXCEEDED", `${found}; use PNG`, { expected: `at most ${MAX_SIDE[format]}` });
}

/** PNG and WebP lose nothing, except that only PNG has 16 bits. JPEG lays what is transparent over white. */
export async function encodeImage(
  picture: ColourPicture,
  format: ImageFormat,
  bounds: Bounds = {},
): Promise<Uint8Array> {
  checkColourPicture(picture);
  checkEncodable(picture, format);
  const { width, height, samples } = picture;
  const isDeep = samples instanceof Uint16Array;
  const hasAlpha = !isOpaque(picture);
  if (format === "png" && !isDeep && width * height <= SMALL_PIXELS) {
    return (await import("./png.js")).encodeColourPng(picture, hasAlpha);
  }
  bounds.reserve?.(2 * samples.byteLength);
  const pipeline = (await loadSharp())(samples, { raw: { width, height, channels: CHANNELS } });
  if (!hasAlpha) pipeline.removeAlpha();
  if (format === "png") pipeline.toColourspace(isDeep ? "rgb16" : "srgb").png({ compressionLevel: 2 });
  else if (format === "webp") pipeline.webp({ lossless: true, effort: 1 });
  else pipeline.flatten({ background: "white" }).jpeg({ quality: 95, chromaSubsampling: "4:4:4" });
  return untilStopped(pipeline.toBuffer(), bounds);
}
