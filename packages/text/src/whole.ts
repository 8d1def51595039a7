import { InputError, option, quote } from "@puzzled/runtime";
import { checkIsText, decodeBytes } from "./encoding.js";
import { gunzip, isGzip } from "./gzip.js";
import { lineNumberAt } from "./lines.js";
import { type TextOptions, tooLarge } from "./options.js";

/** Just under the longest string that V8 holds. */
const MAX_STRING_BYTES = 500 * 2 ** 20;
/** Part of a text, never ending inside a line end. Replacing part by part keeps V8's list of matches small. */
const PART = /.{1,65536}(?:\r?\n)?/gs;

/**
 * A whole file as text whose lines end in LF, however it was saved: gzipped or not; in any encoding that `encodingOf`
 * knows; with a byte-order mark or none; with LF, CRLF or CR.
 */
export function decodeText(file: Uint8Array | string, options: TextOptions): string {
  const bounded = { ...options, maxBytes: Math.min(options.maxBytes, MAX_STRING_BYTES) };
  const content = typeof file !== "string" && isGzip(file) ? gunzip(file, bounded) : file;
  if (content.length > bounded.maxBytes) throw tooLarge(bounded);
  let text = typeof content === "string" ? content : decodeContent(content, options);
  if (text.startsWith("\ufeff")) text = text.slice(1);
  if (text.endsWith("\x1a")) text = text.slice(0, -1); // The end-of-file mark of DOS.
  if (text.includes("\0")) throw new InputError("NOT_TEXT", "the file holds zero bytes; a text file was expected");
  if (!text.includes("\r")) return text;
  options.reserve?.(2 * text.length);
  return text.replace(PART, (part) => part.split(/\r\r\n|\r\n?/).join("\n"));
}

function decodeContent(bytes: Uint8Array, { encoding, reserve }: TextOptions): string {
  checkIsText(bytes);
  // A string takes two bytes for each character, unless all are Latin-1.
  reserve?.(bytes.length * (process.getBuiltinModule("node:buffer").isAscii(bytes) ? 1 : 2));
  const text = decodeBytes(bytes, encoding);
  const unreadable = encoding ? text.indexOf("\ufffd") : -1;
  if (unreadable < 0) return text;
  const message = `the line is not valid in ${quote(encoding ?? "")}; give the file's own ${option("encoding")}`;
  throw new InputError("BAD_ENCODING", message, { line: lineNumberAt(text, unreadable), field: "encoding" });
}
