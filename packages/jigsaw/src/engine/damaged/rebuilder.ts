// Rebuilds a puzzle with lost, stray or misread pieces.
//   evidence.ts   weighs a seam in bits, against the chance matches that chance.ts measures
//   clusters.ts   grows clusters of pieces that belong together (grower.ts), and takes out the doubtful (pruning.ts)
//   arrange.ts    puts a cluster on the board where its flat sides allow just one position (anchoring.ts)
// Nothing is streamed before the last step, because until then a later piece may show that an earlier one is wrong.
import { type Work, WorkMeter } from "@puzzled/runtime";
import { findDifferingSeams, isAcceptable, type Seam } from "../check/seams.js";
import type { Bounds } from "../limits.js";
import { bytesToEncode, encodePuzzle } from "../links/codes.js";
import { findLinks, type Links, LinkTable } from "../links/links.js";
import { type Placements, placementsIn } from "../puzzle/checked-board.js";
import { Layout, NO_PIECE, STEP_X, STEP_Y } from "../puzzle/layout.js";
import type { PackedPuzzle } from "../puzzle/puzzle.js";
import { SideWords } from "../puzzle/side-words.js";
import { createSearch, searchBytes } from "../search/index.js";
import { Arranger } from "./arrange.js";
import { findClusters } from "./clusters.js";
import { Evidence } from "./evidence.js";
import { Patch } from "./patch.js";
import { type DamageReport, reportDamage } from "./report.js";
import { findUpright } from "./upright.js";

export type DamagedOutcome = { status: "stopped" } | { status: "complete" | "partial"; report: DamageReport };

/** The clusters and their turned copies, the flags of each piece and side, and the patch's copy of the links. */
const BYTES_PER_PIECE = 72;
/** The layout, its turned copy, and the order of its cells. */
const BYTES_PER_CELL = 12;
const BYTES_PER_PATCH_CELL = 10;
/** The exact search is given up after this many slices in a row that prove no piece. */
const EXACT_SEARCH_PATIENCE = 3000;

export class DamagedRebuilder {
  placed = 0;
  private readonly words: SideWords;
  private readonly meter = new WorkMeter();
  private readonly work: Work<DamagedOutcome> = this.run();
  private links: Links | undefined;
  private linkTable: LinkTable | undefined;
  private layout: Layout | undefined;
  /** The filled cells in reading order, which is the order of the stream. */
  private order = new Int32Array(0);

  constructor(
    private readonly puzzle: PackedPuzzle,
    private readonly threads: number,
    private readonly bounds: Bounds,
  ) {
    this.words = new SideWords(puzzle);
  }

  advance(): DamagedOutcome | undefined {
    this.words.refresh();
    this.linkTable?.refresh();
    return this.work.next().value ?? undefined;
  }

  stop(): DamagedOutcome {
    return { status: "stopped" };
  }

  release(): void {
    this.work.return({ status: "stopped" });
    if (this.links) this.puzzle.arena.free(this.links.region);
  }

  placements(offset: number, count: number): Placements {
    const columns = placementsIn(count);
    if (this.layout)
      writeColumns(this.order.subarray(offset, offset + count), this.layout, this.puzzle.greys(), columns);
    return columns;
  }

  private reserve = (bytes: number): void => this.bounds.reserve?.(bytes);

  private *run(): Work<DamagedOutcome> {
    const { puzzle, words, meter } = this;
    const { width, height, pieceCount, cellCount } = puzzle;
    this.reserve(
      BYTES_PER_PIECE * pieceCount + BYTES_PER_CELL * cellCount + BYTES_PER_PATCH_CELL * Patch.cellsFor(width, height),
    );
    this.links = yield* findLinks(puzzle, this.threads);
    this.linkTable = new LinkTable(puzzle, this.links);
    words.refresh();
    const evidence = yield* Evidence.of(words, this.linkTable, meter, this.reserve);
    const arranger = new Arranger(yield* findClusters(evidence, meter), evidence, meter);
    yield* arranger.run();
    const arranged = (arranger.layout.placed < cellCount && (yield* this.searchExactly())) || arranger.layout;

    const upright = findUpright(arranged, evidence);
    const layout = yield* arranged.turnedBy(upright.turns, meter);
    const seams = removeUnacceptable(yield* findDifferingSeams(layout, words, meter), layout, words);
    const report = yield* reportDamage(layout, seams, !upright.isKnown, puzzle, meter);
    const order = new Int32Array(layout.placed);
    let count = 0;
    yield* meter.inRanges(cellCount, (from, to) => {
      for (let cell = from; cell < to; cell++) if (layout.poses[cell] !== NO_PIECE) order[count++] = cell;
    });
    [this.layout, this.order, this.placed] = [layout, order, count];
    return { status: count === cellCount ? "complete" : "partial", report };
  }

  /** A puzzle with much repeated codes may turn out to be undamaged. Then the exact search can prove its assembly. */
  private *searchExactly(): Work<Layout | undefined> {
    const { puzzle, links } = this;
    if (puzzle.pieceCount !== puzzle.cellCount || links?.hasUnmatchedSides) return undefined;
    this.reserve(bytesToEncode(puzzle));
    const coded = yield* encodePuzzle(puzzle, links);
    this.reserve(searchBytes(coded));
    const search = createSearch(coded, 0, this.reserve);
    const layout = new Layout(puzzle);
    for (let idle = 0; idle < EXACT_SEARCH_PATIENCE; idle++) {
      const outcome = search.advance();
      if (search.waiting > 0) idle = 0;
      const { pieces, cells, turns } = search.take(search.waiting);
      cells.forEach((cell, at) => {
        layout.set(cell % puzzle.width, Math.floor(cell / puzzle.width), 4 * pieces[at] + (-turns[at] & 3));
      });
      if (outcome) return outcome.status === "complete" && outcome.uniqueness === "unique" ? layout : undefined;
      yield;
    }
    return undefined;
  }
}

function writeColumns(cells: Int32Array, { width, poses }: Layout, greys: Uint8Array, columns: Placements): void {
  const { piece, x, y, turns, grey } = columns;
  for (let at = 0; at < cells.length; at++) {
    const pose = poses[cells[at]];
    piece[at] = pose >> 2;
    y[at] = (cells[at] / width) | 0;
    x[at] = cells[at] - y[at] * width;
    turns[at] = (4 - pose) & 3;
    grey[at] = greys[pose >> 2];
  }
}

/** Empties one cell of each seam that the checker would refuse, and returns the seams that remain. */
function removeUnacceptable(seams: Seam[], layout: Layout, words: SideWords): Seam[] {
  const neighboursOf = (x: number, y: number): number =>
    STEP_X.filter((step, direction) => layout.poseAt(x + step, y + STEP_Y[direction]) >= 0).length;
  const remains = ({ x, y, direction }: Seam): boolean =>
    layout.poseAt(x, y) !== NO_PIECE && layout.poseAt(x + STEP_X[direction], y + STEP_Y[direction]) !== NO_PIECE;
  const beyondTolerance = seams.filter(({ wrongCharacters }) => wrongCharacters > words.tolerance);
  for (let before = -1; before !== layout.placed; ) {
    before = layout.placed;
    for (const seam of beyondTolerance) {
      if (!remains(seam) || isAcceptable(seam, layout, words)) continue;
      const { x, y, direction } = seam;
      const [otherX, otherY] = [x + STEP_X[direction], y + STEP_Y[direction]];
      const isOtherLooser = layout.poseAt(otherX, otherY) >= 0 && neighboursOf(otherX, otherY) < neighboursOf(x, y);
      if (isOtherLooser) layout.set(otherX, otherY, NO_PIECE);
      else layout.set(x, y, NO_PIECE);
    }
  }
  return seams.filter(remains);
}
