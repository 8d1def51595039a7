import { Assembler } from "./assemble.js";
import { type Census, takeCensus } from "./census.js";
import { Inquest } from "./inquest.js";
import { Ledger } from "./ledger.js";
import { mend } from "./mend.js";
import type { CodedPuzzle, PlacedPieces, Search, SearchOutcome } from "./types.js";
import { Meter, type Work } from "./work.js";

/** Slices without a proved piece after which the rebuilding of a damaged puzzle is given up. */
const SALVAGE_PATIENCE = 600;

/**
 * Starts a search. No work is done before the first `advance`. The seed matters only where pieces are guessed.
 * `reserve` is told of any memory needed beyond `searchBytes`, in bytes, and may throw to refuse it.
 */
export function createSearch(puzzle: CodedPuzzle, seed: number, reserve: (bytes: number) => void = () => {}): Search {
  return new SlicedSearch(puzzle, seed, reserve);
}

/** About the memory that a search takes, in bytes, as long as it only deduces. */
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
    private readonly reserve: (bytes: number) => void,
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
    const { puzzle, ledger, meter, seed, reserve } = this;
    const census = yield* takeCensus(puzzle, meter);
    if (!census.isSound) return yield* this.salvage(census);

    const sink = (position: number, pose: number): void => ledger.add(position, pose);
    const assembler = yield* Assembler.of({ puzzle, counts: census.counts, seed, meter, reserve, sink });
    const finding = yield* assembler.search(true, Number.POSITIVE_INFINITY);
    if (finding.kind === "assembly") {
      yield* assembler.release(finding.board);
      const uniqueness = assembler.hasLooseTwins(finding.board) ? "several" : yield* assembler.judge(finding.board);
      return { status: "complete", uniqueness };
    }

    this.inquest =
      finding.kind === "dead-end"
        ? new Inquest(puzzle, census, ledger, "dead-end", finding.position)
        : new Inquest(puzzle, census, ledger, "exhausted");
    yield* this.inquest.findOddPieces(meter);
    yield* assembler.salvage();
    return yield* this.conclude(this.inquest);
  }

  /** Rebuilds what it can of a puzzle whose census shows damage. */
  private *salvage(census: Census): Work<SearchOutcome> {
    const { puzzle, ledger, meter, seed, reserve } = this;
    const cause = census.shapeSurplus.some((surplus) => surplus !== 0) ? "shapes" : "unmatched-side";
    const inquest = new Inquest(puzzle, census, ledger, cause);
    this.inquest = inquest;
    yield* inquest.findOddPieces(meter);

    reserve(puzzle.sides.byteLength + 2 * census.counts.byteLength);
    const mended = yield* mend(puzzle, census, meter);
    const { counts, isSound } = mended.census;
    const sink = (position: number, pose: number, hasTwins: boolean): void => {
      // Pieces that only the mending made alike could be anywhere.
      if (!hasTwins || !mended.isBlurred(pose >> 2)) inquest.offer(position, pose);
    };
    const assembler = yield* Assembler.of({ puzzle: mended.puzzle, counts, seed, meter, reserve, sink });
    const finding = yield* assembler.search(isSound, SALVAGE_PATIENCE);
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
