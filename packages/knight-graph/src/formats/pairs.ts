import { InputError, quote } from "@puzzled/runtime";
import { csvRows, isComment, type Line, skipProse, textLines } from "@puzzled/text";
import { parseSquare } from "../engine/board/square.js";
import { Budget } from "../engine/budget.js";
import { badLine, type ReadOptions, type Source, textOf, warner } from "./source.js";
import { labelOf, PLAIN_COMMENT } from "./table.js";

export interface PairsOptions extends ReadOptions {
  /** Whether the vertices are squares, which tells a pair from a title of two words. Default: they are any labels. */
  squares?: boolean;
}

const SEPARATORS = ["\t", ";", ",", " "] as const;

/** A line's cells under each separator. A square may hold a comma and a label a space, so each line is split by itself. */
function* splits({ text }: Line): Generator<string[]> {
  for (const separator of SEPARATORS) {
    if (separator !== " " && !text.includes(separator)) continue;
    try {
      for (const { cells } of csvRows(text, separator)) yield cells.filter(Boolean).map(labelOf);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
}

/** Reads two vertices a line. Below a header such as `,source,target`, a line may start with its row's number. */
export function readPairs(source: Source, options: PairsOptions = {}): [source: string, target: string][] {
  const text = textOf(source, 'lines such as "A1 H8"', 20, new Budget(options), options.encoding);
  const pairs: [string, string][] = [];
  const warn = warner(options);
  let hasHeader = false;
  const pairIn = (line: Line): string[] | undefined => {
    for (const cells of splits(line)) if (cells.length === 2) return cells;
    return hasHeader
      ? [...splits(line)].find((cells) => cells.length === 3 && /^\d+$/.test(cells[0]))?.slice(1)
      : undefined;
  };
  function couldBeData(line: Line): boolean {
    if (PLAIN_COMMENT.test(line.text) || (options.squares && isComment(line.text))) return false;
    if (pairs.length === 0 && /^\W*(source|from)\W+(target|to)\W*$/i.test(line.text)) {
      hasHeader = true;
      return false;
    }
    if (options.squares)
      return [...splits(line)].some(
        (cells) => cells.length > 0 && 2 * cells.filter(parseSquare).length >= cells.length,
      );
    if (pairIn(line)) return true;
    if (!isComment(line.text)) warn(line.number, `${quote(line.text)} is taken for a title`);
    return false;
  }
  for (const line of skipProse(textLines(text), couldBeData)) {
    if (/^[\s,;]*$/.test(line.text)) continue;
    const pair = pairIn(line);
    if (!pair || (options.squares && !pair.every(parseSquare)))
      throw badLine("BAD_PAIR", line.number, `found ${quote(line.text)}`, line.text, 'two vertices, such as "A1 H8"');
    pairs.push([pair[0], pair[1]]);
  }
  if (pairs.length === 0) throw new InputError("EMPTY_FILE", 'the file has no pairs; expected lines such as "A1 H8"');
  return pairs;
}
