export interface Line {
  /** From 1, counting blank lines too. */
  number: number;
  /** Without its line end, and not trimmed. */
  text: string;
}

const LINE_FEED = 0x0a;

/** Where the line that holds `offset` ends. */
export function endOfLine(text: string, offset: number): number {
  const newline = text.indexOf("\n", offset);
  return newline < 0 ? text.length : newline;
}

/** The number of the line that holds `offset`, from 1. */
export function lineNumberAt(text: string, offset: number): number {
  let number = 1;
  for (let end = endOfLine(text, 0); end < offset && end < text.length; end = endOfLine(text, end + 1)) number++;
  return number;
}

/** The lines of a decoded text that are not empty, each with the offset of its first character. */
export function* splitLines(text: string): Generator<Line & { start: number }> {
  for (let start = 0, number = 1; start < text.length; start++, number++) {
    if (text.charCodeAt(start) === LINE_FEED) continue;
    const end = endOfLine(text, start);
    yield { number, text: text.slice(start, end), start };
    start = end;
  }
}

/** The lines of a decoded text that are not blank. */
export function* textLines(text: string): Generator<Line> {
  for (const line of splitLines(text)) if (/\S/.test(line.text)) yield line;
}
