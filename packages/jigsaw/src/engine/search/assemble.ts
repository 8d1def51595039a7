import { Random } from "@puzzled/runtime";
import type { Board } from "./board.js";
import { placeCertainPieces } from "./certain-pieces.js";
import { Deducer } from "./deducer.js";
import { judgeUniqueness, searchExhaustively } from "./exhaustive.js";
import { Facts } from "./facts.js";
import { Kinds, kindsIn } from "./kinds.js";
import { type Entrant, race } from "./portfolio.js";
import { chooseShares, type Shares } from "./shares.js";
import { SideIndex } from "./side-index.js";
import { finishStrip, isStrip, judgeStrip } from "./strip.js";
import { sweepLines, sweepThenWalk } from "./sweep.js";
import type { CodedPuzzle, Uniqueness } from "./types.js";
import { type Meter, mapped, type Work } from "./work.js";

export interface Job {
  readonly puzzle: CodedPuzzle;
  /** The number of sides with each code. */
  readonly counts: Int32Array;
  readonly seed: number;
  readonly meter: Meter;
  readonly reserve: (bytes: number) => void;
  /** Hears of each final piece: its cell as y × width + x, its pose, and whether another piece is like it. */
  readonly sink: (position: number, pose: number, hasTwins: boolean) => void;
}

export type Finding =
  | { readonly kind: "assembly"; readonly board: Board }
  | { readonly kind: "dead-end"; readonly position: number }
  | { readonly kind: "exhausted" | "undecided" };

/** Rebuilds one puzzle: it runs the strategies, and passes on each piece as soon as that is final. */
export class Assembler {
  /** 1 for each cell, by position, whose piece has been passed on. */
  private readonly isPassedOn: Uint8Array;
  private readonly deducer: Deducer;
  private readonly deduction: Work<Finding | undefined>;

  private constructor(
    private readonly job: Job,
    private readonly kinds: Kinds,
    private readonly facts: Facts,
    private readonly shares: Shares,
    /** The deducer's board. */
    private readonly board: Board,
  ) {
    this.isPassedOn = new Uint8Array(board.stock.length);
    this.deducer = new Deducer(board, (cell, pose) => this.prove(cell, pose));
    this.deduction = this.deduce();
  }

  static *of(job: Job): Work<Assembler> {
    const { puzzle, counts, meter } = job;
    const kinds = yield* Kinds.of(puzzle.sides, counts, meter);
    const list = yield* kindsIn(kinds.copies, meter);
    const index = new SideIndex(puzzle.sides, puzzle.codeCount, list.length);
    yield* index.fill(list, meter);
    const facts = new Facts(puzzle, kinds.copies, index);
    return new Assembler(
      job,
      kinds,
      facts,
      yield* chooseShares(puzzle, counts, kinds.twins, meter),
      yield* facts.newBoard(),
    );
  }

  /**
   * Searches until it has an assembly, or knows that there is none, or `patience` slices have proved no piece. It
   * passes on only proved pieces. It may guess only if the puzzle's census is sound.
   */
  *search(mayGuess: boolean, patience: number): Work<Finding> {
    const { board, facts, shares } = this;
    if (!this.startInCorner()) return { kind: "dead-end", position: 0 };
    if (mayGuess && isStrip(board)) {
      return (yield* this.deduce(0)) ?? found((yield* finishStrip(board)) ? board : undefined);
    }
    const entrants = [{ work: this.deduction, share: shares.deduction }, ...(mayGuess ? this.guessers() : [])];
    return (yield* race(entrants, () => facts.count, patience)) ?? { kind: "undecided" };
  }

  /** Passes on the pieces of an assembly that were not proved. */
  release({ poses }: Board): Work {
    return this.job.meter.inRanges(poses.length, (from, to) => {
      for (let cell = from; cell < to; cell++) if (poses[cell] >= 0) this.passOn(cell, poses[cell]);
    });
  }

  /** Whether two pieces could change places unseen. A fixed piece cannot, and a strip's ends are left to `judge`. */
  hasLooseTwins({ poses }: Board): boolean {
    const { board, kinds } = this;
    const isAnchored = board.puzzle.firstPieceFixed || isStrip(board);
    return kinds.twins > (isAnchored && kinds.copies[poses[board.cellAt(0, 0)] >> 2] > 1 ? 1 : 0);
  }

  /** Whether there is another assembly, apart from those that exchange twins. Deduction goes on meanwhile. */
  *judge(assembly: Board): Work<Uniqueness> {
    const { facts, shares } = this;
    const unproved = (): number => assembly.stock.length - facts.count;
    if (unproved() === 0) return "unique";
    if (isStrip(assembly)) return yield* judgeStrip(assembly);
    const entrants: Entrant<Uniqueness>[] = [
      { work: mapped(this.deduction, () => (unproved() === 0 ? "unique" : undefined)), share: shares.deduction },
      { work: this.reserving(judgeUniqueness(facts, assembly)), share: 2 },
    ];
    // Retracing the assembly takes a slice for about every thousand pieces.
    return (yield* race(entrants, () => facts.count, shares.proofPatience + (unproved() >> 10))) ?? "unknown";
  }

  /** For a puzzle with no assembly, passes on the pieces that are nonetheless sure of their cells. */
  *salvage(): Work {
    const board = yield* this.reserving(this.facts.newBoard());
    yield* placeCertainPieces(board, this.job.counts, (cell, pose) => this.passOn(cell, pose));
  }

  /** Places the top left piece if it is given or may be chosen freely. False if no piece can go there. */
  private startInCorner(): boolean {
    const { board, deducer } = this;
    const { firstPieceFixed } = board.puzzle;
    const corner = board.cellAt(0, 0);
    // Turning an oblong board brings only one other corner to the top left.
    if (!firstPieceFixed && board.width !== board.height && !isStrip(board)) {
      deducer.notice(corner);
      return true;
    }
    const count = board.list(corner);
    const pose = board.candidates.items
      .subarray(0, count)
      .find((candidate) => !firstPieceFixed || candidate >> 2 === 0);
    if (pose !== undefined) deducer.place(corner, pose);
    return pose !== undefined;
  }

  private *deduce(levels?: number): Work<Finding | undefined> {
    const { board, deducer } = this;
    const deduction = yield* deducer.deduce(levels);
    if (deduction === "stalled") return undefined;
    return deduction === "whole" ? found(board) : { kind: "dead-end", position: board.positionOf(deducer.deadEnd) };
  }

  private guessers(): Entrant<Finding>[] {
    const { facts, shares } = this;
    const random = (stream: number): Random => new Random(this.job.seed, stream);
    const strategies: [number, Work<Board | undefined>][] = [
      [shares.restarts, searchExhaustively(facts, random(1), true)],
      [shares.oneRun, searchExhaustively(facts, random(2), false)],
      [shares.lines, sweepLines(facts, random(3))],
      [shares.misfitWalk, sweepThenWalk(facts, random(4))],
    ];
    return strategies
      .filter(([share]) => share > 0)
      .map(([share, work]) => ({ share, work: mapped(this.reserving(work), found) }));
  }

  /** Asks for a strategy's memory when it first runs, which on most puzzles is never. */
  private *reserving<T>(work: Work<T>): Work<T> {
    const { board, facts } = this;
    const pieces = board.stock.length;
    this.job.reserve(16 * board.poses.length + 120 * (pieces - facts.count) + 8 * board.puzzle.codeCount);
    return yield* work;
  }

  private prove(cell: number, pose: number): void {
    this.facts.add(cell, pose);
    this.passOn(cell, pose);
  }

  private passOn(cell: number, pose: number): void {
    const position = this.board.positionOf(cell);
    if (this.isPassedOn[position]) return;
    this.isPassedOn[position] = 1;
    this.job.sink(position, this.kinds.handOut(pose), this.kinds.copies[pose >> 2] > 1);
  }
}

function found(board: Board | undefined): Finding {
  return board ? { kind: "assembly", board } : { kind: "exhausted" };
}
