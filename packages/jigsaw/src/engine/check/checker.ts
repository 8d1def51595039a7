import { InputError, quote, WorkMeter } from "@puzzled/runtime";
import { type Bounds, throwIfStopped } from "../limits.js";
import { isFarTooMany } from "../puzzle/builder.js";
import { CheckedBoard, type Refusal, rankFacing } from "../puzzle/checked-board.js";
import { NO_PIECE, OUTSIDE, STEP_X, STEP_Y } from "../puzzle/layout.js";
import { PackedPuzzle, type Puzzle } from "../puzzle/puzzle.js";
import { SideWords } from "../puzzle/side-words.js";
import type { Answer, Score } from "./score.js";
import { findDifferingSeams, isAcceptable } from "./seams.js";
import { TolerantBoard } from "./tolerant-board.js";

export interface Placement {
  piece: number;
  x: number;
  y: number;
  turns: number;
  /** Checked if it is given. */
  grey?: number;
}

/** Columns of equal length, except that `grey` may be left out or empty. */
export interface PlacementColumns {
  piece: ArrayLike<number>;
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  turns: ArrayLike<number>;
  grey?: ArrayLike<number>;
}

export type FaultKind = Refusal["rule"] | "out-of-range" | "wrong-grey" | "first-piece";

/** A placement that breaks a rule. */
export interface Fault {
  kind: FaultKind;
  /** For people to read. */
  message: string;
  /** Its position among those given, from zero. */
  index: number;
  /** Its line, if it came from a file. */
  line?: number;
  piece: number;
  cell: { x: number; y: number };
}

export interface Verdict {
  /** There is no fault, and every piece is placed. A damaged puzzle needs only one piece placed. */
  valid: boolean;
  pieces: number;
  /** Pieces placed without fault. */
  placed: number;
  faultCount: number;
  /** The first 20. */
  faults: Fault[];
  /** For a damaged puzzle, what is amiss without being a fault. */
  damage?: DamageCounts;
  /** If an answer was given. */
  score?: Score;
}

export interface DamageCounts {
  emptyCells: number;
  leftoverPieces: number;
  differingSeams: number;
}

const MAX_FAULTS = 20;
const SIDE_NAMES = ["top", "right", "bottom", "left"];

function isBelow(value: number, end: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < end;
}

/**
 * Lays placements in the order given. One that breaks a rule is noted, and left off the board. The sides of a damaged
 * puzzle are checked at the end, by the rules of seams.ts.
 */
export class Checker {
  /** Placements given so far. */
  count = 0;
  private faultCount = 0;
  private readonly faults: Fault[] = [];
  private readonly puzzle: PackedPuzzle;
  private readonly board: CheckedBoard | TolerantBoard;
  /** For each cell of a damaged puzzle, the index and the line of its placement. */
  private readonly sources: Uint32Array;
  private greys: Uint8Array;

  constructor(
    puzzle: Puzzle,
    private readonly bounds: Bounds,
    private readonly answer?: Answer,
  ) {
    this.puzzle = PackedPuzzle.of(puzzle);
    const { damaged, cellCount, pieceCount } = this.puzzle;
    if (damaged) bounds.reserve?.(12 * cellCount + pieceCount);
    this.board = damaged ? new TolerantBoard(puzzle) : new CheckedBoard(this.puzzle);
    this.sources = new Uint32Array(damaged ? 2 * cellCount : 0);
    this.greys = this.puzzle.greys();
  }

  add(placement: Placement, line?: number): void {
    const index = this.count++;
    const { pieceCount } = this.puzzle;
    if (isFarTooMany(index, pieceCount)) {
      const facts = { line, value: index, expected: pieceCount };
      throw new InputError(
        "TOO_MANY_PLACEMENTS",
        `found more than ${index} placements for ${pieceCount} pieces`,
        facts,
      );
    }
    const { piece, x, y, turns } = placement;
    const refusal = this.screen(placement) ?? this.board.place(piece, x, y, turns);
    this.answer?.compare(placement);
    if (refusal) this.noteFault(refusal.rule, refusal.direction, placement, index, line);
    else if (this.puzzle.damaged) this.sources.set([index, line ?? 0], 2 * (y * this.puzzle.width + x));
  }

  addColumns(columns: PlacementColumns): void {
    const { piece, x, y, turns } = columns;
    const grey = columns.grey?.length ? columns.grey : undefined;
    for (const [name, { length }] of Object.entries({ x, y, turns, grey: grey ?? piece })) {
      if (length === piece.length) continue;
      const facts = { field: `placements.${name}`, value: length, expected: piece.length };
      throw new InputError(
        "RAGGED_COLUMNS",
        `the column ${name} has ${length} entries, and piece has ${piece.length}`,
        facts,
      );
    }
    for (let at = 0; at < piece.length; at++) {
      if (at % 4096 === 0) throwIfStopped(this.bounds);
      this.add({ piece: piece[at], x: x[at], y: y[at], turns: turns[at], grey: grey?.[at] });
    }
  }

  /** Call it once, last. */
  finish(): Verdict {
    const { board, faults } = this;
    const { pieceCount: pieces } = this.puzzle;
    const damage = board instanceof TolerantBoard ? this.checkSeams(board) : undefined;
    const { placed } = board;
    if (board instanceof CheckedBoard) board.release();
    const { faultCount } = this;
    return {
      valid: faultCount === 0 && placed >= (damage ? 1 : pieces),
      pieces,
      placed,
      faultCount,
      faults,
      damage,
      score: this.answer?.scoreOf(this.count),
    };
  }

  /** Of the two pieces at a seam that is not acceptable, the one that was given later is at fault. */
  private checkSeams(board: TolerantBoard): DamageCounts {
    const { layout } = board;
    const { puzzle, sources } = this;
    const words = new SideWords(puzzle);
    const search = findDifferingSeams(layout, words, new WorkMeter());
    let step = search.next();
    for (; !step.done; step = search.next()) throwIfStopped(this.bounds);
    const unacceptable = step.value.filter((seam) => !isAcceptable(seam, layout, words));

    const sourceAt = (x: number, y: number): number => 2 * (y * puzzle.width + x);
    for (let { x, y, direction } of unacceptable) {
      const [otherX, otherY] = [x + STEP_X[direction], y + STEP_Y[direction]];
      const other = layout.poseAt(otherX, otherY);
      if (other === NO_PIECE || layout.poseAt(x, y) === NO_PIECE) continue;
      if (other !== OUTSIDE && sources[sourceAt(otherX, otherY)] > sources[sourceAt(x, y)]) {
        [x, y, direction] = [otherX, otherY, (direction + 2) & 3];
      }
      const [index, line] = sources.subarray(sourceAt(x, y));
      this.noteFault(
        other === OUTSIDE ? "border" : "misfit",
        direction,
        { ...board.occupant(x, y), x, y },
        index,
        line || undefined,
      );
      layout.set(x, y, NO_PIECE);
    }
    return {
      emptyCells: puzzle.cellCount - layout.placed,
      leftoverPieces: puzzle.pieceCount - layout.placed,
      differingSeams: step.value.length - unacceptable.length,
    };
  }

  private noteFault(kind: FaultKind, direction: number, placement: Placement, index: number, line?: number): void {
    if (this.faultCount++ >= MAX_FAULTS) return;
    const { piece, x, y } = placement;
    const message = `piece ${piece} at ${x},${y}: ${this.explain(kind, direction, placement)}`;
    this.faults.push({ kind, message, index, line, piece, cell: { x, y } });
  }

  /** The rules that need no board. */
  private screen({ piece, x, y, turns, grey }: Placement): { rule: FaultKind; direction: number } | undefined {
    const { pieceCount, width, height, firstPieceFixed } = this.puzzle;
    if (!(isBelow(piece, pieceCount) && isBelow(x, width) && isBelow(y, height) && isBelow(turns, 4))) {
      return { rule: "out-of-range", direction: 0 };
    }
    if (firstPieceFixed && !this.puzzle.damaged && (piece === 0) !== (x === 0 && y === 0))
      return { rule: "first-piece", direction: 0 };
    if (this.greys.length === 0) this.greys = this.puzzle.greys(); // Other work on the puzzle grew its memory.
    return grey === undefined || grey === this.greys[piece] ? undefined : { rule: "wrong-grey", direction: 0 };
  }

  private explain(kind: FaultKind, direction: number, { piece, x, y, turns, grey }: Placement): string {
    const { puzzle } = this;
    const side = (): string => `its ${SIDE_NAMES[direction]} side, ${this.describeSide(piece, turns, direction)},`;
    switch (kind) {
      case "out-of-range":
        if (!isBelow(piece, puzzle.pieceCount)) return `the pieces run from 0 to ${puzzle.pieceCount - 1}`;
        if (!isBelow(turns, 4)) return `the turns are ${turns}; expected 0 to 3`;
        return `the cells run from 0,0 to ${puzzle.width - 1},${puzzle.height - 1}`;
      case "first-piece":
        return "piece 0 belongs at 0,0";
      case "wrong-grey":
        return `its grey is ${this.greys[piece]}, not ${grey}`;
      case "piece-reused":
        return "the piece is already placed";
      case "cell-taken":
        return `the cell already holds piece ${this.board.occupant(x, y).piece}`;
      case "border": {
        const isInside = isBelow(x + STEP_X[direction], puzzle.width) && isBelow(y + STEP_Y[direction], puzzle.height);
        return `${side()} is ${isInside ? "flat but not on the border" : "on the border but not flat"}`;
      }
      case "misfit": {
        const other = this.board.occupant(x + STEP_X[direction], y + STEP_Y[direction]);
        return `${side()} does not fit ${this.describeSide(other.piece, other.turns, direction + 2)} of piece ${other.piece}`;
      }
    }
  }

  private describeSide(piece: number, turns: number, direction: number): string {
    const side = 4 * piece + rankFacing(direction, turns);
    const { edgeNumbers } = this.puzzle;
    return edgeNumbers ? `edge ${edgeNumbers[side]}` : quote(this.puzzle.word(side));
  }
}

/** Verifies placements, whoever made them. */
export function checkPlacements(puzzle: Puzzle, placements: PlacementColumns, bounds: Bounds = {}): Verdict {
  const checker = new Checker(puzzle, bounds);
  checker.addColumns(placements);
  return checker.finish();
}
