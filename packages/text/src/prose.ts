// Titles, comments and Markdown fences: the lines of a file that are written for people.
import { type Line, splitLines } from "./lines.js";

/** Whether the line starts with `#`, `%` or `//`, perhaps inside the quotes that a spreadsheet adds. */
export function isComment(text: string): boolean {
  return /^\s*"?(?:#|%|\/\/)/.test(text);
}

/** The line above or below a block of code in Markdown. */
export function isFence(text: string): boolean {
  return /^\s*```[\w+-]*[\s,;]*$/.test(text);
}

/**
 * Drops titles, comments and fences. `couldBeData` is the format's own test, and should accept data with a slip in it
 * too, so that the reader gets to report the slip. A line that passes is always kept. One that fails is dropped if it is
 * a comment or stands above the first that passes; any other is kept, for the reader to refuse.
 */
export function* skipProse<T extends Line>(lines: Iterable<T>, couldBeData: (line: T) => boolean): Generator<T> {
  let inData = false;
  for (const line of lines) {
    if (isFence(line.text) || ((!inData || isComment(line.text)) && !couldBeData(line))) continue;
    inData = true;
    yield line;
  }
}

/** A line that opens JSON or one of its comments, or that holds a quoted key. */
const JSON_START = /^\s*(?:[{["]|\/\*)|^(?!\s*(?:#|%|\/\/)).*"\s*:/;
/** No string in JSON spans lines, so a line that starts like this is never part of one. */
const PROSE_IN_JSON = /^[ \t]*(?:#|%|```).*/gm;

/** A JSON text with its titles, `#` comments and fences blanked, so that line numbers stay right. */
export function blankProse(json: string): string {
  for (const { text, number, start } of splitLines(json)) {
    if (JSON_START.test(text)) return "\n".repeat(number - 1) + json.slice(start).replace(PROSE_IN_JSON, "");
  }
  return json.replace(PROSE_IN_JSON, "");
}
