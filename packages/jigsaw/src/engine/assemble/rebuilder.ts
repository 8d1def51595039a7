import type { Work } from "@puzzled/runtime";
import type { Bounds } from "../limits.js";
import { bytesToEncode, encodePuzzle } from "../links/codes.js";
import { findLinks, type Links } from "../links/links.js";
import { CheckedBoard, type Placements } from "../puzzle/checked-board.js";
import type { PackedPuzzle } from "../puzzle/puzzle.js";
import { createSearch, type Search, type SearchOutcome, searchBytes } from "../search/index.js";

const CELLS_PER_SLICE = 2 ** 13;
/**
 * The walk fills the board in tiles this wide. Neighbouring pieces lie on different pages of memory, and the
 * processor's TLB holds the pages of a few such rows.
 */
const TILE_WIDTH = 128;

/**
 * Fills a board, a slice of work at a time. It first follows links, which is all that distinct
 * codes need, and leaves the rest to the search. The order of the placements depends only on the
 * puzzle and the seed.
 */
export class Rebuilder {
  /** Made once the links are found, so that it reuses the memory of their partitions. */
  private board: CheckedBoard | undefined;
  private links: Links | undefined;
  private search: Search | undefined;
  private readonly slices: Work<SearchOutcome | undefined> = this.run();

  constructor(
    private readonly puzzle: PackedPuzzle,
    private readonly seed: number,
    private readonly threads: number,
    private readonly bounds: Bounds,
  ) {}

  get placed(): number {
    return this.board?.placed ?? 0;
  }

  /** `count` of the placements so far, at most MAX_BATCH, from the one made `offset`th. */
  placements(offset: number, count: number): Placements {
    if (!this.board) throw new RangeError("no piece is placed yet");
    return this.board.placements(offset, count);
  }

  /** Works for a few milliseconds. Returns the outcome once there is one. */
  advance(): SearchOutcome | undefined {
    return this.slices.next().value ?? undefined;
  }

  /** Ends early, with what is known. It may lay more pieces. */
  stop(): SearchOutcome {
    const { search, board } = this;
    if (!search || !board) return { status: "stopped" };
    const outcome = search.stop();
    while (search.waiting > 0) this.layFrom(search, board);
    return confirmed(outcome, board);
  }

  release(): void {
    this.slices.return(undefined);
    this.links?.scout?.release();
    this.board?.release();
    if (this.links) this.puzzle.arena.free(this.links.region);
  }

  private *run(): Work<SearchOutcome> {
    const { puzzle, bounds } = this;
    this.links = yield* findLinks(puzzle, this.threads, { wantsScout: puzzle.firstPieceFixed });
    const board = new CheckedBoard(puzzle);
    this.board = board;
    // With an unmatched side there is no assembly, and the search's diagnosis decides which pieces to leave out.
    if (this.links && !this.links.hasUnmatchedSides && puzzle.firstPieceFixed) yield* walk(board, this.links);
    this.links?.scout?.release();
    if (board.isFull) return { status: "complete", uniqueness: "unique" };

    bounds.reserve?.(bytesToEncode(puzzle));
    const coded = yield* encodePuzzle(puzzle, this.links);
    bounds.reserve?.(searchBytes(coded));
    const search = createSearch(coded, this.seed, bounds.reserve);
    this.search = search;
    for (;;) {
      const outcome = search.advance();
      do {
        this.layFrom(search, board);
        yield;
      } while (search.waiting > 0);
      if (outcome) return confirmed(outcome, board);
    }
  }

  /** The search starts from nothing, so the board refuses what the walk has laid already. */
  private layFrom(search: Search, board: CheckedBoard): void {
    const { width } = this.puzzle;
    const { pieces, cells, turns } = search.take(this.puzzle.scaled(CELLS_PER_SLICE));
    for (let index = 0; index < pieces.length; index++) {
      const y = (cells[index] / width) | 0;
      board.place(pieces[index], cells[index] - y * width, y, turns[index]);
    }
  }
}

/** Lays the first piece, and every piece that links force from there. */
function* walk(board: CheckedBoard, links: Links): Work<void> {
  const { kernel, puzzle } = board;
  if ([0, 1, 2, 3].every((turns) => board.place(0, 0, 0, turns) !== undefined)) return;
  kernel.useLinks(links.region.at, links.scout?.forecast.at ?? 0);
  const { width, height } = puzzle;
  const cells = puzzle.scaled(CELLS_PER_SLICE);
  const tileHeight = Math.ceil(cells / Math.min(width, TILE_WIDTH));
  for (let top = 0; top < height; top += tileHeight) {
    for (let left = 0; left < width; left += TILE_WIDTH) {
      kernel.sweep(left, top, Math.min(left + TILE_WIDTH, width), Math.min(top + tileHeight, height), board.scratch);
      yield;
    }
  }
  for (let next = 0; next < board.placed && !board.isFull; ) {
    next = kernel.flood(next, next + cells);
    yield;
  }
}

/** A search's claim of a complete assembly stands only if the checked board is full. */
function confirmed(outcome: SearchOutcome, board: CheckedBoard): SearchOutcome {
  if (outcome.status !== "complete" || board.isFull) return outcome;
  throw new Error(`the search's assembly failed its check, after ${board.placed} pieces`);
}
