import type { Batch, DamageReport, ReconstructResponse, Summary } from "@puzzled/api/jigsaw";

const CSV_LINES_PER_PART = 16_384;
const SIDE_NAMES = ["top", "right", "bottom", "left"];

/** What a reconstruction's stream has said so far. The columns hold `placed` entries, in the order that they came. */
export class Assembly {
  /** 0 until the header has come. */
  width = 0;
  height = 0;
  placed = 0;
  piece = new Uint32Array(0);
  x = new Uint32Array(0);
  y = new Uint32Array(0);
  turns = new Uint8Array(0);
  grey = new Uint8Array(0);
  summary: Summary | undefined;
  /** The parts of the report on a damaged puzzle. */
  readonly reports: DamageReport[] = [];
  /** From the header to the latest event, until the summary gives the server's own figure. */
  seconds = 0;
  private startedAt = 0;

  get pieces(): number {
    return this.width * this.height;
  }

  take({ event }: ReconstructResponse): void {
    if (event.case === "header") this.begin(event.value.width, event.value.height);
    if (event.case === "batch") this.append(event.value);
    if (event.case === "report") this.reports.push(event.value);
    if (event.case === "summary") this.summary = event.value;
    this.seconds = this.summary?.elapsedSeconds ?? (performance.now() - this.startedAt) / 1000;
  }

  placements(): Record<"piece" | "x" | "y" | "turns", number[]> {
    const known = (column: Uint32Array | Uint8Array): number[] => Array.from(column.subarray(0, this.placed));
    return { piece: known(this.piece), x: known(this.x), y: known(this.y), turns: known(this.turns) };
  }

  /** The pixels row by row, and which of them are there, unless all are. */
  picture(): { width: number; height: number; greys: Uint8Array; present?: Uint8Array } {
    const { width, height, pieces } = this;
    const greys = new Uint8Array(pieces);
    const present = this.placed < pieces ? new Uint8Array(pieces) : undefined;
    for (let at = 0; at < this.placed; at++) {
      const cell = this.y[at] * width + this.x[at];
      greys[cell] = this.grey[at];
      if (present) present[cell] = 1;
    }
    return { width, height, greys, present };
  }

  /** The file that `puzzled jigsaw check` reads, in parts. */
  *csv(): Generator<string> {
    const { piece, x, y, turns, grey, placed } = this;
    let part = "piece,x,y,turns,grey\n";
    for (let at = 0; at < placed; at++) {
      part += `${piece[at]},${x[at]},${y[at]},${turns[at]},${grey[at]}\n`;
      if ((at + 1) % CSV_LINES_PER_PART > 0) continue;
      yield part;
      part = "";
    }
    yield part;
  }

  /** The report on a damaged puzzle as a CSV file, in parts. */
  *reportCsv(): Generator<string> {
    yield "finding,x,y,side,wrong_characters,piece,line\n";
    for (const { emptyCells: cells, leftoverPieces: pieces, differingSeams: seams } of this.reports) {
      yield cells?.x.map((x, at) => `empty cell,${x},${cells.y[at]},,,,\n`).join("") ?? "";
      yield pieces?.piece.map((piece, at) => `piece left over,,,,,${piece},${pieces.line[at]}\n`).join("") ?? "";
      yield seams?.x
        .map(
          (x, at) =>
            `differing seam,${x},${seams.y[at]},${SIDE_NAMES[seams.direction[at]]},${seams.wrongCharacters[at]},,\n`,
        )
        .join("") ?? "";
    }
  }

  private begin(width: number, height: number): void {
    this.width = width;
    this.height = height;
    this.piece = new Uint32Array(this.pieces);
    this.x = new Uint32Array(this.pieces);
    this.y = new Uint32Array(this.pieces);
    this.turns = new Uint8Array(this.pieces);
    this.grey = new Uint8Array(this.pieces);
    this.startedAt = performance.now();
  }

  private append(batch: Batch): void {
    for (const column of ["piece", "x", "y", "turns", "grey"] as const) this[column].set(batch[column], batch.offset);
    this.placed = batch.offset + batch.count;
  }
}
