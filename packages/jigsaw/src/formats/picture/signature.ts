import type { InputError } from "@puzzled/runtime";
import { badImage } from "../../engine/grey-picture.js";

/** How the files of each format start. The later ones are known only so that an error can name them. */
const SIGNATURES = {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the signature holds one.
  PNG: /^\x89PNG\r\n\x1a\n/,
  JPEG: /^\xff\xd8\xff/,
  WebP: /^RIFF....WEBP/s,
  PGM: /^P[25]\s/,
  GIF: /^GIF8/,
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the signature holds them.
  BMP: /^BM....\x00\x00/s,
  TIFF: /^(II\*|MM.\*)/s,
  HEIF: /^....ftyp(hei|mif|avif)/s,
  PBM: /^P[14]\s/,
  PPM: /^P[36]\s/,
};

export type FileFormat = keyof typeof SIGNATURES;

/** The format of a picture file, known by its first 12 bytes. */
export function formatOf(bytes: Uint8Array): FileFormat | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  return (Object.keys(SIGNATURES) as FileFormat[]).find((format) => SIGNATURES[format].test(start));
}

/** Whether the file's compression changes pixels. A lossless WebP has a VP8L chunk, after any colour profile. */
export function isLossy(bytes: Uint8Array): boolean {
  const format = formatOf(bytes);
  return format === "JPEG" || (format === "WebP" && !Buffer.from(bytes.subarray(0, 2 ** 14)).includes("VP8L"));
}

export function wrongFormat(bytes: Uint8Array, expected: string): InputError {
  const format = formatOf(bytes);
  const found = format ? `a ${format}` : "of an unknown format";
  return badImage(`the image is ${bytes.length === 0 ? "empty" : found}; it must be ${expected}`);
}
