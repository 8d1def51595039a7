import { Random } from "@puzzled/rpc/core";
import type { Board } from "./board.js";
import { placeCertainPieces } from "./certain-pieces.js";
import { Deducer } from "./deducer.js";
import { judgeUniqueness, searchExhaustively } from "./exhaustive.js";
import { Facts } from "./facts.js";
import { Kinds, kindsIn } from "./kinds.js";
import { race } from "./portfolio.js";
import { SideIndex } from "./side-index.js";
import { finishStrip, judgeStrip } from "./strip.js";
import { sweep } from "./sweep.js";
import { T } from "./tune.js";
import type { CodedPuzzle, Uniqueness } from "./types.js";
import type { Meter, Work } from "./work.js";

/** Hears of a piece, by its pose, and its cell as y × width + x. `hasTwins` says that another piece is like it. */
export type Sink = (position: number, pose: number, hasTwins: boolean) => void;

export type Finding =
  | { readonly kind: "assembly"; readonly board: Board }
  | { readonly kind: "dead-end" | "exhausted" | "undecided"; readonly cell?: number };

/** Slices for which deduction runs alone after placing a piece. */
const GRACE = 4;
/** The steps that go into looking for a second assembly. */
const UNIQUENESS_STEPS = 3_000_000;

/** Rebuilds one puzzle: it runs the strategies, and passes on each piece as soon as that is final. */
export class Assembler {
  /** 1 for each cell, by position, whose piece has been passed on. */
  private readonly isReleased: Uint8Array;

  private constructor(
    private readonly puzzle: CodedPuzzle,
    private readonly counts: Int32Array,
    private readonly kinds: Kinds,
    private readonly facts: Facts,
    private readonly sink: Sink,
    private readonly meter: Meter,
  ) {
    this.isReleased = new Uint8Array(puzzle.width * puzzle.height);
  }

  /** `counts` holds the number of sides with each code. */
  static *of(puzzle: CodedPuzzle, counts: Int32Array, sink: Sink, meter: Meter): Work<Assembler> {
    const kinds = yield* Kinds.of(puzzle.sides, counts, meter);
    const list = yield* kindsIn(kinds.copies, meter);
    const index = new SideIndex(puzzle.sides, puzzle.codeCount, list.length);
    yield* index.fill(list, meter);
    return new Assembler(puzzle, counts, kinds, new Facts(puzzle, kinds.copies, index), sink, meter);
  }

  /**
   * Searches until it has an assembly, or knows that there is none, or `patience` slices have proved no piece. Only
   * proved pieces are passed on. Unless `mayGuess`, it only deduces.
   */
  *search(seed: number, mayGuess: boolean, patience: number): Work<Finding> {
    const { facts, puzzle } = this;
    const board = yield* facts.newBoard();
    const deducer = new Deducer(board, (cell, pose) => this.prove(board, cell, pose));
    if (!startInCorner(board, deducer)) return { kind: "dead-end", cell: 0 };

    if (mayGuess && isStrip(puzzle)) {
      const finding = yield* deduce(board, deducer, 0);
      return finding ?? found((yield* finishStrip(board)) ? board : undefined);
    }

    const isCrowded = (yield* this.crowding()) > 2;
    const entrants = [{ work: deduce(board, deducer), share: isCrowded ? 1 : 16 }];
    if (mayGuess) {
      if (!T.noex) entrants.push({ work: mapped(searchExhaustively(facts, new Random(seed, 1)), found), share: 2 });
      if (!T.nosw) entrants.push({ work: mapped(sweep(facts, new Random(seed, 2)), found), share: isCrowded ? 8 : 1 });
    }
    return (yield* race(entrants, () => facts.count, { grace: GRACE, patience })) ?? { kind: "undecided" };
  }

  /** Passes on the pieces of a full board that were not proved. */
  release(board: Board): Work {
    return this.meter.inRanges(board.poses.length, (from, to) => {
      for (let cell = from; cell < to; cell++) {
        if (board.poses[cell] >= 0 && !this.isReleased[board.positionOf(cell)])
          this.pass(board, cell, board.poses[cell]);
      }
    });
  }

  /** Whether any assembly but the one on a full board exists, apart from those that exchange twins. */
  *judge(board: Board): Work<Uniqueness> {
    if (this.facts.count === board.stock.length) return "unique";
    if (isStrip(board)) return yield* judgeStrip(board);
    return yield* judgeUniqueness(this.facts, board, UNIQUENESS_STEPS);
  }

  /** Whether two pieces could change places unseen. A fixed piece cannot, and a strip's ends are left to `judge`. */
  hasLooseTwins(board: Board): boolean {
    const { copies, twins } = this.kinds;
    const isAnchored = this.puzzle.firstPieceFixed || isStrip(board);
    return twins > (isAnchored && copies[board.poses[board.cellAt(0, 0)] >> 2] > 1 ? 1 : 0);
  }

  /**
   * For a puzzle with no assembly, places the pieces that surely lie where they do, and leaves the other cells empty.
   * Returns the board.
   */
  *salvage(): Work<Board> {
    const board = yield* this.facts.newBoard();
    yield* placeCertainPieces(board, this.counts, (cell, pose) => this.prove(board, cell, pose));
    return board;
  }

  private prove(board: Board, cell: number, pose: number): void {
    this.facts.add(cell, pose);
    this.pass(board, cell, pose);
  }

  private pass(board: Board, cell: number, pose: number): void {
    const position = board.positionOf(cell);
    this.isReleased[position] = 1;
    this.sink(position, this.kinds.handOut(pose), this.kinds.copies[pose >> 2] > 1);
  }

  /** How many wrong pieces a cell with two known sides can expect. Deduction stands a chance up to about 1. */
  private *crowding(): Work<number> {
    const { counts, puzzle } = this;
    let chanceOfFit = 0;
    yield* this.meter.inRanges(counts.length, (from, to) => {
      for (let code = Math.max(1, from); code < to; code++) chanceOfFit += (counts[code] / puzzle.sides.length) ** 2;
    });
    return puzzle.sides.length * chanceOfFit ** 2;
  }
}

function isStrip({ width, height }: Board | CodedPuzzle): boolean {
  return width === 1 || height === 1;
}

/** Whether turning the whole board can bring any corner to the top left. */
function hasSymmetricCorners({ width, height }: Board): boolean {
  return width === height || width === 1 || height === 1;
}

/** Places the top left piece if it is given or may be chosen freely. False if no piece can go there. */
function startInCorner(board: Board, deducer: Deducer): boolean {
  const corner = board.cellAt(0, 0);
  const count = board.list(corner);
  const poses = board.candidates.items.subarray(0, count);
  const { firstPieceFixed } = board.puzzle;
  if (!firstPieceFixed && !hasSymmetricCorners(board)) {
    deducer.notice(corner);
    return true;
  }
  const pose = poses.find((candidate) => !firstPieceFixed || candidate >> 2 === 0);
  if (pose !== undefined) deducer.place(corner, pose);
  return pose !== undefined;
}

function* deduce(board: Board, deducer: Deducer, levels?: number): Work<Finding | undefined> {
  const deduction = yield* deducer.deduce(levels);
  if (deduction === "stalled") return undefined;
  return deduction === "whole" ? found(board) : { kind: "dead-end", cell: board.positionOf(deducer.deadEnd) };
}

function found(board: Board | undefined): Finding {
  return board ? { kind: "assembly", board } : { kind: "exhausted" };
}

function* mapped<A, B>(work: Work<A>, map: (result: A) => B): Work<B> {
  return map(yield* work);
}
