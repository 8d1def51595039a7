import { badImage, type DecodeOptions, type GreyPicture } from "../../engine/grey-picture.js";
import { decodePgm, isPgm } from "./pgm.js";
import { decodePng, isPng } from "./png.js";

/** Formats that people bring by mistake, and how their files start. */
const OTHER_FORMATS: readonly (readonly [string, RegExp])[] = [
  ["a JPEG", /^\xff\xd8\xff/],
  ["a GIF", /^GIF8/],
  ["a WebP", /^RIFF....WEBP/s],
  ["a BMP", /^BM/],
  ["a TIFF", /^(II\*|MM.\*)/s],
  ["a PBM", /^P[14]\s/],
  ["a PPM", /^P[36]\s/],
];

/** Reads a PNG or PGM file, known by its content. Anything wrong with it is the InputError BAD_IMAGE. */
export function decodePicture(bytes: Uint8Array, options: DecodeOptions = {}): GreyPicture {
  if (isPng(bytes)) return decodePng(bytes, options);
  if (isPgm(bytes)) return decodePgm(bytes, options);
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  const found = bytes.length === 0 ? "empty" : OTHER_FORMATS.find(([, pattern]) => pattern.test(start))?.[0];
  throw badImage(`the image is ${found ?? "of an unknown format"}; it must be a PNG or a PGM`);
}
