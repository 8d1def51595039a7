// Reads placements from CSV, with the columns piece, x, y, turns and, if wanted, grey.
import { InputError, quote } from "@puzzled/rpc/core";
import type { Bounds } from "../limits.js";
import type { Puzzle } from "../puzzle/puzzle.js";
import { type FileSource, isLineEnd, type LineSink, readLines, startOfNextLine } from "../read/lines.js";
import { wrongFieldCount } from "../read/piece-fields.js";
import { Checker, type Verdict } from "./checker.js";

const NAMES = ["piece", "x", "y", "turns", "grey"];
const HEADER = "the header piece,x,y,turns,grey";
const MAX_NUMBER = 2 ** 32 - 1;
const COMMA = 0x2c;
const ZERO = 0x30;

function checkNumber(field: string, name: string, line: number): number {
  if (/^\d+$/.test(field) && Number(field) <= MAX_NUMBER) return Number(field);
  const facts = { line, value: field.slice(0, 60), expected: `a whole number from 0 to ${MAX_NUMBER}` };
  throw new InputError("BAD_PLACEMENT", `${name} is ${quote(field)}; expected ${facts.expected}`, facts);
}

class PlacementsReader implements LineSink {
  /** The name of each column, once it is known. Those that are not ours are passed over. */
  private names: string[] = [];
  /** The column of each of NAMES; −1 for a grey that is left out. */
  private columns: number[] = [];
  private title: { line: number; text: string } | undefined;

  constructor(private readonly checker: Checker) {}

  get count(): number {
    return this.checker.count;
  }

  /** Takes rows of nothing but digits and commas, without making strings of them. */
  takeRegularLines(block: Uint8Array, offset: number, firstLine: number): number {
    const last = this.names.length - 1;
    const row = new Array<number>(last + 1);
    let start = offset;
    for (let line = firstLine; last >= 0 && start < block.length; line++) {
      let end = start - 1;
      for (let column = 0; column <= last; column++) {
        const first = ++end;
        let value = 0;
        for (; block[end] >= ZERO && block[end] <= ZERO + 9; end++) value = 10 * value + block[end] - ZERO;
        if (end === first || value > MAX_NUMBER) return start;
        if (column < last ? block[end] !== COMMA : !isLineEnd(block[end])) return start;
        row[column] = value;
      }
      this.addRow(row, line);
      start = startOfNextLine(block, end);
    }
    return start;
  }

  takeLine(fields: string[], line: number, text: string): boolean {
    if (this.names.length === 0) {
      const names = fields.map((field) => field.toLowerCase().replace(/^gray$/, "grey"));
      if (NAMES.slice(0, 4).every((name) => names.includes(name))) {
        this.useColumns(names);
        return true;
      }
      if (fields.length < 4 || !fields.every((field) => /^-?\d+$/.test(field))) {
        this.title = { line, text };
        return false;
      }
      // A row under words that are not our header may have its columns in any order.
      if (this.title && /[,;\t]/.test(this.title.text) && this.title.text.split(/[,;\t]/).length >= 4)
        throw this.noHeader();
      this.useColumns(NAMES.slice(0, fields.length));
    }
    const { names } = this;
    if (fields.length !== names.length)
      throw wrongFieldCount(fields, `${names.length}, as in ${quote(names.join())}`, line, text);
    this.addRow(
      fields.map((field, column) => (this.columns.includes(column) ? checkNumber(field, names[column], line) : 0)),
      line,
    );
    return true;
  }

  finish(): void {
    if (this.names.length === 0) throw this.noHeader();
  }

  private useColumns(names: string[]): void {
    this.names = names;
    this.columns = NAMES.map((name) => names.indexOf(name));
  }

  private addRow(row: number[], line: number): void {
    const { columns } = this;
    const grey = columns[4] < 0 ? undefined : row[columns[4]];
    this.checker.add(
      { piece: row[columns[0]], x: row[columns[1]], y: row[columns[2]], turns: row[columns[3]], grey },
      line,
    );
  }

  private noHeader(): InputError {
    if (!this.title) return new InputError("EMPTY_FILE", `the file is empty; expected ${HEADER}`, { expected: HEADER });
    const { line, text } = this.title;
    const facts = { line, value: text.trim().slice(0, 60), expected: HEADER };
    return new InputError("BAD_HEADER", `found ${quote(text.trim())}; expected ${HEADER}`, facts);
  }
}

/**
 * Verifies the placements of a CSV file. With a header its columns may come in any order; without
 * one they are piece, x, y, turns, grey. A string is the file's text, not its path.
 */
export async function checkPlacementsFile(puzzle: Puzzle, source: FileSource, bounds: Bounds = {}): Promise<Verdict> {
  const checker = new Checker(puzzle, bounds);
  const reader = new PlacementsReader(checker);
  try {
    await readLines(source, reader, bounds);
    reader.finish();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // A check reads two files, so the error says which.
    error.message = `in the placements, ${error.message}`;
    error.facts.field = "placements";
    throw error;
  }
  return checker.finish();
}
