import { getBOMEncoding, legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { InputError, option, quote } from "@puzzled/runtime";

export function startsWith(bytes: Uint8Array, signature: string): boolean {
  return [...signature].every((character, index) => bytes[index] === character.charCodeAt(0));
}

/** How many of a file's first bytes show whether it is gzip, another format, or UTF-16. */
export const HEAD_BYTES = 16;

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

/** Refuses well-known files that are not text, by name. */
export function checkIsText(head: Uint8Array): void {
  for (const [signature, advice] of OTHER_FORMATS) {
    if (startsWith(head, signature)) throw new InputError("NOT_TEXT", `the file is ${advice}`);
  }
}

/** The standard name of an encoding that a user gave, such as "windows-1250" for "cp1250". */
function checkEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    const expected = "utf-8, utf-16le, utf-16be, or a one-byte encoding such as windows-1250 or iso-8859-2";
    const message = `${option("encoding")} is ${quote(label)}; expected ${expected}`;
    throw new InputError("BAD_ENCODING", message, { field: "encoding", value: label.slice(0, 60), expected });
  }
}

/**
 * The encoding of a file with these bytes. A byte-order mark comes first, and then the user's word. Without either, zero
 * bytes between the first characters mean UTF-16, and bytes that are not valid UTF-8 mean Windows-1252.
 */
export function encodingOf(bytes: Uint8Array, stated?: string): string {
  const checked = stated ? checkEncoding(stated) : undefined;
  const known = getBOMEncoding(bytes) ?? checked;
  if (known) return known;
  const zero = bytes.subarray(0, HEAD_BYTES).findIndex((byte, at) => byte === 0 && bytes[at + 2] === 0);
  if (zero >= 0) return zero % 2 === 1 ? "utf-16le" : "utf-16be";
  return process.getBuiltinModule("node:buffer").isUtf8(bytes) ? "utf-8" : "windows-1252";
}

/** Bytes as text, without a byte-order mark. */
export function decodeBytes(bytes: Uint8Array, encoding?: string): string {
  return legacyHookDecode(bytes, encodingOf(bytes, encoding));
}
