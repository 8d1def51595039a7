// Reads placements from CSV, with the columns piece, x, y, turns and, if wanted, grey.
import { InputError, quote } from "@puzzled/runtime";
import { csvRows, type EncodingOption, type Separator } from "@puzzled/text";
import { Checker, type Placement, type Verdict } from "../engine/check/checker.js";
import { Answer } from "../engine/check/score.js";
import type { GeneratedPuzzle } from "../engine/generate/index.js";
import type { Bounds } from "../engine/limits.js";
import type { Puzzle } from "../engine/puzzle/puzzle.js";
import { checkNumber, missingHeader, type Title, wrongFieldCount } from "./fields.js";
import { type FileSource, isLineEnd, type LineSink, readLines, startOfNextLine } from "./lines.js";

const NAMES = ["piece", "x", "y", "turns", "grey"];
const HEADER = "the header piece,x,y,turns,grey";
const MAX_NUMBER = 2 ** 32 - 1;
const COMMA = 0x2c;
const ZERO = 0x30;
const SEPARATORS: Separator[] = ["\t", ";", ","];
const MAX_RECORD_LENGTH = 2 ** 12;
const ANSWER_ROWS_PER_CHUNK = 2 ** 14;

interface PlacementSink {
  readonly count: number;
  add(placement: Placement, line: number): void;
}

function endsInsideQuotes(text: string): boolean {
  return /(^|[,;\t])"/.test(text) && text.split('"').length % 2 === 0;
}

class PlacementsReader implements LineSink {
  /** The name of each column, once it is known. Those that are not ours are passed over. */
  private names: string[] = [];
  /** The column of each of NAMES; −1 for a grey that is left out. */
  private columns: number[] = [];
  private separator: Separator = " ";
  /** The start of a record whose quoted cell goes on in the next line. */
  private open: Title | undefined;
  private title: Title | undefined;

  constructor(private readonly sink: PlacementSink) {}

  get count(): number {
    return this.sink.count;
  }

  /** Takes rows of nothing but digits and commas, without making strings of them. */
  takeRegularLines(block: Uint8Array, offset: number, firstLine: number): number {
    const last = this.names.length - 1;
    const row = new Array<number>(last + 1);
    let start = offset;
    for (let line = firstLine; last >= 0 && !this.open && start < block.length; line++) {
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
      if (this.takeHeader(fields, text)) return true;
      // A row with one slip in it is data too, and must not pass for a title.
      const numbers = fields.filter((field) => !Number.isNaN(Number(field))).length;
      if (numbers < 3 || numbers < fields.length - 1) {
        this.title = { line, text };
        return false;
      }
      if (fields.length < 4) throw missingHeader({ line, text }, HEADER);
      // Below a header that is not ours, the columns could be in any order.
      if (this.title && this.title.text.split(/[,;\t]/).length >= 4) throw missingHeader(this.title, HEADER);
      this.useColumns(NAMES.slice(0, fields.length));
    }
    const record = this.open ? { line: this.open.line, text: `${this.open.text}\n${text}` } : { line, text };
    this.open = undefined;
    if (this.hasOtherColumns && record.text.length < MAX_RECORD_LENGTH && endsInsideQuotes(record.text)) {
      this.open = record;
      return false;
    }
    const cells = this.hasOtherColumns ? this.cellsOf(record.text) : fields;
    this.addRow(this.rowOf(cells, record.line, record.text), record.line);
    return true;
  }

  finish(): void {
    if (this.names.length === 0) throw missingHeader(this.title, HEADER);
    if (this.open)
      throw new InputError("BAD_CELL", "a cell opens with a quote that is never closed", { line: this.open.line });
  }

  /** Cells of other columns may hold any text, or none, so such a file is read as strict CSV. */
  private get hasOtherColumns(): boolean {
    return this.names.some((name) => !NAMES.includes(name));
  }

  private takeHeader(fields: string[], text: string): boolean {
    const nameOf = (cell: string): string => cell.toLowerCase().replace(/^gray$/, "grey");
    const hasOurNames = (names: string[]): boolean => NAMES.slice(0, 4).every((name) => names.includes(name));
    if (!hasOurNames(fields.map(nameOf))) return false;
    this.separator = SEPARATORS.find((separator) => text.includes(separator)) ?? " ";
    const names = this.cellsOf(text).map(nameOf);
    this.useColumns(hasOurNames(names) ? names : fields.map(nameOf));
    return true;
  }

  /** Without the empty cells that a spreadsheet adds at the end. */
  private cellsOf(text: string): string[] {
    const [{ cells }] = csvRows(text, this.separator);
    while (cells.length > this.names.length && cells.at(-1) === "") cells.pop();
    return cells;
  }

  private rowOf(fields: string[], line: number, text: string): number[] {
    const { names } = this;
    if (fields.length !== names.length)
      throw wrongFieldCount(fields, `${names.length}, as in ${quote(names.join())}`, line, text);
    return names.map((name, column) =>
      NAMES.includes(name)
        ? checkNumber(fields[column], { name, max: MAX_NUMBER, reason: "BAD_PLACEMENT" }, { line })
        : 0,
    );
  }

  private useColumns(names: string[]): void {
    this.names = names;
    this.columns = NAMES.map((name) => names.indexOf(name));
  }

  private addRow(row: number[], line: number): void {
    const { columns } = this;
    const grey = columns[4] < 0 ? undefined : row[columns[4]];
    this.sink.add(
      { piece: row[columns[0]], x: row[columns[1]], y: row[columns[2]], turns: row[columns[3]], grey },
      line,
    );
  }
}

type FileOptions = Bounds & EncodingOption;

/** A check reads several files, so an error says which by its `name`. */
export async function readPlacements(
  source: FileSource,
  name: string,
  sink: PlacementSink,
  options: FileOptions,
): Promise<void> {
  const reader = new PlacementsReader(sink);
  try {
    await readLines(source, reader, options);
    reader.finish();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    error.message = `in the ${name}, ${error.message}`;
    error.facts.field = name;
    throw error;
  }
}

/** Reads a CSV file of the true placements. */
export async function readAnswer(puzzle: Puzzle, source: FileSource, options: FileOptions): Promise<Answer> {
  options.reserve?.(4 * puzzle.width * puzzle.height + puzzle.pieceCount);
  const answer = new Answer(puzzle);
  await readPlacements(source, "answer", answer, options);
  return answer;
}

/**
 * Verifies the placements of a CSV file, and scores them if there is an `answer` in the same format. With a header the
 * columns may come in any order; without one they are piece, x, y, turns, grey. A string is the file's text, not its path.
 */
export async function checkPlacementsFile(
  puzzle: Puzzle,
  source: FileSource,
  options: FileOptions & { answer?: FileSource } = {},
): Promise<Verdict> {
  const answer = options.answer === undefined ? undefined : await readAnswer(puzzle, options.answer, options);
  const checker = new Checker(puzzle, options, answer);
  await readPlacements(source, "placements", checker, options);
  return checker.finish();
}

/** The CSV file of where a generated puzzle's pieces belong, in chunks. Strays are left out. */
export function* answerChunks(generated: GeneratedPuzzle): Generator<Uint8Array, void, void> {
  let text = `${NAMES.join()}\n`;
  for (let piece = 0; piece < generated.pieceCount; piece++) {
    const { x, y, turns, grey, isStray } = generated.originOf(piece);
    if (!isStray) text += `${piece},${x},${y},${turns},${grey}\n`;
    if ((piece + 1) % ANSWER_ROWS_PER_CHUNK > 0 && piece + 1 < generated.pieceCount) continue;
    yield Buffer.from(text);
    text = "";
  }
}
