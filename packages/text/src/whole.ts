import { InputError } from "@puzzled/runtime";
import {
  badGzip,
  checkIsText,
  decodeBytes,
  isGzip,
  sniffUtf16,
  type TextOptions,
  tooLarge,
  utf8MarkLength,
} from "./encoding.js";

/** Just under the longest string that V8 holds. */
const MAX_STRING_BYTES = 500 * 2 ** 20;

export interface Line {
  /** From 1, counting blank lines too. */
  number: number;
  /** Without its line end, and not trimmed. */
  text: string;
}

function gunzip(bytes: Uint8Array, options: TextOptions): Uint8Array {
  try {
    return process.getBuiltinModule("node:zlib").gunzipSync(bytes, { maxOutputLength: options.maxBytes });
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE" ? tooLarge(options) : badGzip(error);
  }
}

/**
 * A whole file as text whose lines end in LF, however it was saved: gzipped or not; UTF-8, UTF-16
 * or Windows-1252; with a byte-order mark or none; with LF, CRLF or CR.
 */
export function decodeText(file: Uint8Array | string, options: TextOptions): string {
  const bounded = { ...options, maxBytes: Math.min(options.maxBytes, MAX_STRING_BYTES) };
  const content = typeof file !== "string" && isGzip(file) ? gunzip(file, bounded) : file;
  if (content.length > bounded.maxBytes) throw tooLarge(bounded);
  let text = typeof content === "string" ? content : decodeContent(content);
  if (text.startsWith("\ufeff")) text = text.slice(1);
  if (text.endsWith("\x1a")) text = text.slice(0, -1); // The end-of-file mark of DOS.
  if (text.includes("\r")) text = text.replace(/\r\r\n|\r\n?/g, "\n");
  if (text.includes("\0")) throw new InputError("NOT_TEXT", "the file holds zero bytes; a text file was expected");
  return text;
}

function decodeContent(bytes: Uint8Array): string {
  checkIsText(bytes);
  const utf16 = sniffUtf16(bytes);
  return utf16 ? new TextDecoder(utf16).decode(bytes) : decodeBytes(bytes.subarray(utf8MarkLength(bytes)));
}

/** The lines of a decoded text that are not blank. */
export function* textLines(text: string): Generator<Line> {
  for (let start = 0, number = 1; start < text.length; number++) {
    const newline = text.indexOf("\n", start);
    const end = newline < 0 ? text.length : newline;
    const line = text.slice(start, end);
    if (/\S/.test(line)) yield { number, text: line };
    start = end + 1;
  }
}
