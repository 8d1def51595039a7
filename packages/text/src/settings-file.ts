import { type Line, textLines } from "./lines.js";
import { decodeText } from "./whole.js";

const MAX_BYTES = 2 ** 20;

/** The lines of a small file of settings, such as a server's tokens. */
export function settingsLines(file: Uint8Array): Iterable<Line> {
  return textLines(decodeText(file, { maxBytes: MAX_BYTES }));
}
