import { Random, type Work, type WorkMeter } from "@puzzled/runtime";
import { Backbone } from "./backbone.js";
import { placeCertainPieces } from "./certain-pieces.js";
import { checkUniqueness, searchExhaustively } from "./exhaustive.js";
import { fillByLines, fillThenRepair } from "./greedy-fill.js";
import { Kinds, kindsIn } from "./kinds.js";
import { runPortfolio, type Strategy } from "./portfolio.js";
import { chooseWeights, type PortfolioWeights } from "./portfolio-weights.js";
import { Prober } from "./prober.js";
import type { SearchGrid } from "./search-grid.js";
import { SideIndex } from "./side-index.js";
import { checkStripUniqueness, finishStrip, isStrip } from "./strip.js";
import type { CodedPuzzle, Uniqueness } from "./types.js";

export interface AssemblyJob {
  readonly puzzle: CodedPuzzle;
  /** The number of sides with each code. */
  readonly counts: Int32Array;
  readonly seed: number;
  readonly meter: WorkMeter;
  readonly reserve: (bytes: number) => void;
  /**
   * Called for each final placement, with the cell as y × width + x, the pose, and whether the piece has duplicates.
   */
  readonly sink: (position: number, pose: number, hasDuplicates: boolean) => void;
}

export type AssemblyResult =
  | { readonly kind: "assembly"; readonly grid: SearchGrid }
  | { readonly kind: "dead-end"; readonly position: number }
  | { readonly kind: "exhausted" | "undecided" };

/** Runs the portfolio on one puzzle, and emits each placement as soon as it is final. */
export class Assembler {
  /** 1 for each cell, by position, whose piece has been emitted. */
  private readonly isEmitted: Uint8Array;
  private readonly prober: Prober;
  private readonly deduction: Work<AssemblyResult | undefined>;

  private constructor(
    private readonly job: AssemblyJob,
    private readonly kinds: Kinds,
    private readonly backbone: Backbone,
    private readonly weights: PortfolioWeights,
    /** The grid of the prober, which holds the backbone. */
    private readonly grid: SearchGrid,
  ) {
    this.isEmitted = new Uint8Array(grid.stock.length);
    this.prober = new Prober(grid, (cell, pose) => this.prove(cell, pose));
    this.deduction = this.deduce();
  }

  static *of(job: AssemblyJob): Work<Assembler> {
    const { puzzle, counts, meter } = job;
    const kinds = yield* Kinds.of(puzzle.sides, counts, meter);
    const list = yield* kindsIn(kinds.copies, meter);
    const index = new SideIndex(puzzle.sides, puzzle.codeCount, list.length);
    yield* index.fill(list, meter);
    const backbone = new Backbone(puzzle, kinds.copies, index);
    return new Assembler(
      job,
      kinds,
      backbone,
      yield* chooseWeights(puzzle, counts, kinds.duplicates, meter),
      yield* backbone.newGrid(),
    );
  }

  /**
   * Searches until it has an assembly, or knows that there is none, or `patience` slices have added nothing to the
   * backbone. It emits only the backbone. `mayGuess` requires a puzzle whose census is consistent.
   */
  *search(mayGuess: boolean, patience: number): Work<AssemblyResult> {
    const { grid, backbone, weights } = this;
    if (!this.startInCorner()) return { kind: "dead-end", position: 0 };
    if (mayGuess && isStrip(grid)) {
      return (yield* this.deduce(0)) ?? found((yield* finishStrip(grid)) ? grid : undefined);
    }
    const strategies = [
      { work: this.deduction, weight: weights.probing },
      ...(mayGuess ? this.guessingStrategies() : []),
    ];
    return (yield* runPortfolio(strategies, () => backbone.count, patience)) ?? { kind: "undecided" };
  }

  /** Emits the pieces of an assembly that are not in the backbone. */
  emitAssembly({ poses }: SearchGrid): Work {
    return this.job.meter.inRanges(poses.length, (from, to) => {
      for (let cell = from; cell < to; cell++) if (poses[cell] >= 0) this.emit(cell, poses[cell]);
    });
  }

  /**
   * Whether two identical pieces could be exchanged. A fixed first piece cannot be, and the ends of a strip are left to
   * `uniquenessOf`.
   */
  hasMovableDuplicates({ poses }: SearchGrid): boolean {
    const { grid, kinds } = this;
    const isAnchored = grid.puzzle.firstPieceFixed || isStrip(grid);
    return kinds.duplicates > (isAnchored && kinds.copies[poses[grid.cellAt(0, 0)] >> 2] > 1 ? 1 : 0);
  }

  /**
   * Whether there is another assembly, apart from those that exchange duplicates. The prober keeps running, since a
   * backbone that covers the board proves the assembly unique.
   */
  *uniquenessOf(assembly: SearchGrid): Work<Uniqueness> {
    const { backbone, weights } = this;
    const unproved = (): number => assembly.stock.length - backbone.count;
    if (unproved() === 0) return "unique";
    if (isStrip(assembly)) return yield* checkStripUniqueness(assembly);
    const strategies: Strategy<Uniqueness>[] = [
      { work: mapped(this.deduction, () => (unproved() === 0 ? "unique" : undefined)), weight: weights.probing },
      { work: this.reserving(checkUniqueness(backbone, assembly)), weight: 2 },
    ];
    // Retracing the assembly takes a slice for about every thousand pieces.
    return (
      (yield* runPortfolio(strategies, () => backbone.count, weights.proofPatience + (unproved() >> 10))) ?? "unknown"
    );
  }

  /** For a puzzle with no assembly, emits the pieces whose cells are nearly certain all the same. */
  *salvage(): Work {
    const grid = yield* this.reserving(this.backbone.newGrid());
    yield* placeCertainPieces(grid, this.job.counts, (cell, pose) => this.emit(cell, pose));
  }

  /** Places the top left piece if it is given or may be chosen freely. False if no piece can go there. */
  private startInCorner(): boolean {
    const { grid, prober } = this;
    const { firstPieceFixed } = grid.puzzle;
    const corner = grid.cellAt(0, 0);
    // Turning an oblong board brings only one other corner to the top left.
    if (!firstPieceFixed && grid.width !== grid.height && !isStrip(grid)) {
      prober.notice(corner);
      return true;
    }
    const count = grid.list(corner);
    const pose = grid.candidates.items.subarray(0, count).find((candidate) => !firstPieceFixed || candidate >> 2 === 0);
    if (pose !== undefined) prober.place(corner, pose);
    return pose !== undefined;
  }

  private *deduce(levels?: number): Work<AssemblyResult | undefined> {
    const { grid, prober } = this;
    const deduction = yield* prober.deduce(levels);
    if (deduction === "stalled") return undefined;
    return deduction === "whole" ? found(grid) : { kind: "dead-end", position: grid.positionOf(prober.deadEnd) };
  }

  private guessingStrategies(): Strategy<AssemblyResult>[] {
    const { backbone, weights } = this;
    const random = (stream: number): Random => new Random(this.job.seed, stream);
    const strategies: [number, Work<SearchGrid | undefined>][] = [
      [weights.restarts, searchExhaustively(backbone, random(1), true)],
      [weights.oneRun, searchExhaustively(backbone, random(2), false)],
      [weights.lines, fillByLines(backbone, random(3))],
      [weights.minConflicts, fillThenRepair(backbone, random(4))],
    ];
    return strategies
      .filter(([weight]) => weight > 0)
      .map(([weight, work]) => ({ weight, work: mapped(this.reserving(work), found) }));
  }

  /** Reserves a strategy's memory when it first runs. On most puzzles the prober finishes before that. */
  private *reserving<T>(work: Work<T>): Work<T> {
    const { grid, backbone } = this;
    const pieces = grid.stock.length;
    this.job.reserve(16 * grid.poses.length + 120 * (pieces - backbone.count) + 8 * grid.puzzle.codeCount);
    return yield* work;
  }

  private prove(cell: number, pose: number): void {
    this.backbone.add(cell, pose);
    this.emit(cell, pose);
  }

  private emit(cell: number, pose: number): void {
    const position = this.grid.positionOf(cell);
    if (this.isEmitted[position]) return;
    this.isEmitted[position] = 1;
    this.job.sink(position, this.kinds.takePiece(pose), this.kinds.copies[pose >> 2] > 1);
  }
}

function found(grid: SearchGrid | undefined): AssemblyResult {
  return grid ? { kind: "assembly", grid } : { kind: "exhausted" };
}

function* mapped<A, B>(work: Work<A>, map: (result: A) => B): Work<B> {
  return map(yield* work);
}
