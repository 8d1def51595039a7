import { Assembler, type Finding } from "./assemble.js";
import { type Census, takeCensus } from "./census.js";
import { Inquest } from "./inquest.js";
import { Ledger } from "./ledger.js";
import { mend } from "./mend.js";
import { turned } from "./pose.js";
import type { CodedPuzzle, PlacedPieces, Search, SearchOutcome } from "./types.js";
import { Meter, type Work } from "./work.js";

/** Slices without a proved piece after which the rebuilding of a damaged puzzle is given up. */
const SALVAGE_PATIENCE = 600;

/** Starts a search. No work is done before the first `advance`. The seed matters only where pieces are guessed. */
export function createSearch(puzzle: CodedPuzzle, seed: number): Search {
  return new SlicedSearch(puzzle, seed);
}

/** About the most memory that a search of `puzzle` takes, in bytes, unless it has to guess or to mend. */
export function searchBytes({ width, height, codeCount }: Pick<CodedPuzzle, "width" | "height" | "codeCount">): number {
  return 2 ** 20 + 72 * width * height + 8 * (width + 1) * (height + 2) + 8 * codeCount;
}

class SlicedSearch implements Search {
  private readonly meter = new Meter();
  private readonly ledger: Ledger;
  private readonly work: Work<SearchOutcome>;
  private outcome: SearchOutcome | undefined;
  /** Set once it is known that there is no assembly. */
  private inquest: Inquest | undefined;

  constructor(
    private readonly puzzle: CodedPuzzle,
    private readonly seed: number,
  ) {
    this.ledger = new Ledger(puzzle.width * puzzle.height);
    this.work = this.run();
  }

  get waiting(): number {
    return this.ledger.waiting;
  }

  take(limit: number): PlacedPieces {
    return this.ledger.take(limit);
  }

  advance(): SearchOutcome | undefined {
    this.outcome ??= this.work.next().value ?? undefined;
    return this.outcome;
  }

  stop(): SearchOutcome {
    if (this.inquest) this.outcome ??= { status: "no-assembly", failure: this.inquest.verdict() };
    const isWhole = this.ledger.count === this.puzzle.width * this.puzzle.height;
    this.outcome ??= isWhole ? { status: "complete", uniqueness: "unknown" } : { status: "stopped" };
    return this.outcome;
  }

  private *run(): Work<SearchOutcome> {
    const { puzzle, ledger, meter } = this;
    const census = yield* takeCensus(puzzle, meter);
    if (!census.isSound) return yield* this.salvage(census);

    const assembler = yield* Assembler.of(puzzle, census.counts, (cell, pose) => ledger.add(cell, pose), meter);
    const finding = yield* assembler.search(this.seed, true, Number.POSITIVE_INFINITY);
    if (finding.kind === "assembly") {
      yield* assembler.release(finding.board);
      const uniqueness = assembler.hasLooseTwins(finding.board) ? "several" : yield* assembler.judge(finding.board);
      return { status: "complete", uniqueness };
    }

    const inquest = new Inquest(
      puzzle,
      census,
      ledger,
      finding.kind === "dead-end" ? "dead-end" : "exhausted",
      finding.cell,
    );
    this.inquest = inquest;
    if (finding.kind === "dead-end") yield* assembler.salvage();
    return yield* this.conclude(inquest);
  }

  /** Rebuilds what it can of a puzzle whose census shows damage. */
  private *salvage(census: Census): Work<SearchOutcome> {
    const { puzzle, ledger, meter } = this;
    const cause = census.shapeSurplus.some((surplus) => surplus !== 0) ? "shapes" : "unmatched-side";
    const inquest = new Inquest(puzzle, census, ledger, cause);
    this.inquest = inquest;
    yield* inquest.findOddPieces(meter);

    const { puzzle: mended, wildcard } = yield* mend(puzzle, census, meter);
    const { counts, isSound } = yield* takeCensus(mended, meter);
    const offer = (position: number, pose: number, hasTwins: boolean): void => {
      // Pieces that only the mending made alike could be anywhere.
      const isVague = hasTwins && [0, 1, 2, 3].some((rank) => mended.sides[turned(pose, rank)] === wildcard);
      if (!isVague) inquest.offer(position, pose);
    };
    const assembler = yield* Assembler.of(mended, counts, offer, meter);
    const finding: Finding = yield* assembler.search(this.seed, isSound, SALVAGE_PATIENCE);
    if (finding.kind !== "assembly") yield* assembler.salvage();
    else if ((yield* assembler.judge(finding.board)) === "unique") yield* assembler.release(finding.board);
    inquest.readmit();
    return yield* this.conclude(inquest);
  }

  private *conclude(inquest: Inquest): Work<SearchOutcome> {
    yield* inquest.matchLeftovers(this.meter);
    return { status: "no-assembly", failure: inquest.verdict() };
  }
}
