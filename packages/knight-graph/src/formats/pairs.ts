import { InputError, quote } from "@puzzled/runtime";
import { isComment, isFence, textLines } from "@puzzled/text";
import { parseSquare } from "../engine/board/square.js";
import { badLine, type ReadOptions, type Source, textOf, warner } from "./source.js";
import { headOf, labelOf, PLAIN_COMMENT, SEPARATORS } from "./table.js";

export interface PairsOptions extends ReadOptions {
  /** Whether the vertices are squares, which tells a pair from a title of two words. Default: they are any labels. */
  squares?: boolean;
}

const HEADER = /^\W*(source|from)\W+(target|to)\W*$/i;

/** Reads two vertices a line. Below a header such as `,source,target`, a line may start with its row's number. */
export function readPairs(source: Source, options: PairsOptions = {}): [source: string, target: string][] {
  const pairs: [string, string][] = [];
  const warn = warner(options);
  const namesSquares = (cells: string[]): boolean =>
    options.squares === true && 2 * cells.filter(parseSquare).length >= cells.length;
  let hasHeader = false;
  for (const { number, text } of textLines(textOf(source, 'lines such as "A1 H8"', 20, options))) {
    if (isFence(text) || /^[\s,;]*$/.test(text)) continue;
    if (PLAIN_COMMENT.test(text)) {
      if (!options.squares && /^[^,;\t]+[,;\t][^\s,;][^,;\t]*$/.test(text))
        warn(number, `${quote(text)} is taken for a comment; quote its first label if it is a pair`);
      continue;
    }
    // A square may hold a comma and a label a space, so each line is split by itself.
    const splits = SEPARATORS.filter((separator) => separator === " " || text.includes(separator))
      .flatMap((separator) => headOf(text, separator))
      .map(({ cells }) => cells.filter(Boolean).map(labelOf));
    const numbered = hasHeader ? splits.find((cells) => cells.length === 3 && /^\d+$/.test(cells[0])) : undefined;
    const pair = splits.find((cells) => cells.length === 2) ?? numbered?.slice(1);
    if (pairs.length === 0 && HEADER.test(text)) hasHeader = true;
    else if (pair && (!options.squares || pair.every(parseSquare))) pairs.push([pair[0], pair[1]]);
    else if (isComment(text)) continue;
    else if (pairs.length === 0 && !splits.some(namesSquares)) warn(number, `${quote(text)} is taken for a title`);
    else throw badLine("BAD_PAIR", number, `found ${quote(text)}`, text, 'two vertices, such as "A1 H8"');
  }
  if (pairs.length === 0) throw new InputError("EMPTY_FILE", 'the file has no pairs; expected lines such as "A1 H8"');
  return pairs;
}
