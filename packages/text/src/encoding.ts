import { InputError, limitExceeded, messageOf } from "@puzzled/runtime";

export interface TextOptions {
  /** The most bytes accepted, counted after gzip is undone. */
  maxBytes: number;
  /** The name of the limit that `maxBytes` comes from. Default: "maxFileBytes". */
  limitName?: string;
}

/** How many of a file's first bytes are looked at to tell its encoding. */
export const SNIFF_BYTES = 16;

const OTHER_FORMATS: [signature: string, advice: string][] = [
  ["PK\x03\x04", "a zip archive or a spreadsheet; unpack it, or save it as text or CSV"],
  ["\xd0\xcf\x11\xe0", "an Office document; save it as text or CSV"],
  ["\x89PNG", "a PNG picture; a text file was expected"],
  ["\xff\xd8\xff", "a JPEG picture; a text file was expected"],
  ["%PDF-", "a PDF document; save its text as a text file"],
  ["{\\rtf", "rich text; save it as plain text"],
  ["\xff\xfe\0\0", "UTF-32; save it as UTF-8"],
  ["\0\0\xfe\xff", "UTF-32; save it as UTF-8"],
  ["\x1f\x8b", "compressed twice; undo one gzip"],
];

function startsWith(bytes: Uint8Array, signature: string): boolean {
  return [...signature].every((character, index) => bytes[index] === character.charCodeAt(0));
}

export function isGzip(bytes: Uint8Array): boolean {
  return startsWith(bytes, "\x1f\x8b");
}

export function utf8MarkLength(bytes: Uint8Array): number {
  return startsWith(bytes, "\xef\xbb\xbf") ? 3 : 0;
}

/** Refuses well-known files that are not text, by name. */
export function checkIsText(head: Uint8Array): void {
  for (const [signature, advice] of OTHER_FORMATS) {
    if (startsWith(head, signature)) throw new InputError("NOT_TEXT", `the file is ${advice}`);
  }
}

/** UTF-16 shows by its byte-order mark, or by the zero half of its ASCII characters. */
export function sniffUtf16(head: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if (startsWith(head, "\xff\xfe")) return "utf-16le";
  if (startsWith(head, "\xfe\xff")) return "utf-16be";
  const units = Math.min(head.length, SNIFF_BYTES) >> 1;
  let little = 0;
  let big = 0;
  for (let unit = 0; unit < units; unit++) {
    if (head[2 * unit] !== 0 && head[2 * unit + 1] === 0) little++;
    if (head[2 * unit] === 0 && head[2 * unit + 1] !== 0) big++;
  }
  if (2 * little > units) return "utf-16le";
  return 2 * big > units ? "utf-16be" : undefined;
}

// Bytes 0x80 to 0x9f. TextDecoder reads them as Latin-1 controls on some releases of Node.
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** Reads UTF-8, or Windows-1252 where the bytes are not valid UTF-8. */
export function decodeBytes(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (process.getBuiltinModule("node:buffer").isUtf8(buffer)) return buffer.toString("utf8");
  return buffer.toString("latin1").replace(/[\x80-\x9f]/g, (high) => WINDOWS_1252[high.charCodeAt(0) - 0x80]);
}

export function tooLarge({ maxBytes, limitName = "maxFileBytes" }: TextOptions): InputError {
  return limitExceeded(limitName, maxBytes, `the file holds more than ${maxBytes} bytes of text`);
}

export function badGzip(error: unknown): InputError {
  return new InputError("BAD_GZIP", `the gzip file is damaged or cut short (${messageOf(error)})`);
}
