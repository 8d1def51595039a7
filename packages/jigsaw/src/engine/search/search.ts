import { type Work, WorkMeter } from "@puzzled/runtime";
import { Assembler } from "./assembler.js";
import { type Census, takeCensus } from "./census.js";
import { InfeasibilityDiagnosis } from "./diagnosis.js";
import { PlacementLog } from "./placement-log.js";
import { relax } from "./relaxation.js";
import type { CodedPuzzle, PlacedPieces, Search, SearchOutcome } from "./types.js";

/** Slices without a proved piece after which `salvage` gives up its search of the relaxed puzzle. */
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
  private readonly meter = new WorkMeter();
  private readonly log: PlacementLog;
  private readonly work: Work<SearchOutcome>;
  private outcome: SearchOutcome | undefined;
  /** Set once it is known that there is no assembly. */
  private diagnosis: InfeasibilityDiagnosis | undefined;

  constructor(
    private readonly puzzle: CodedPuzzle,
    private readonly seed: number,
    private readonly reserve: (bytes: number) => void,
  ) {
    this.log = new PlacementLog(puzzle.width * puzzle.height);
    this.work = this.run();
  }

  get waiting(): number {
    return this.log.waiting;
  }

  take(limit: number): PlacedPieces {
    return this.log.take(limit);
  }

  advance(): SearchOutcome | undefined {
    this.outcome ??= this.work.next().value ?? undefined;
    return this.outcome;
  }

  stop(): SearchOutcome {
    if (this.diagnosis) this.outcome ??= { status: "no-assembly", failure: this.diagnosis.verdict() };
    const isWhole = this.log.count === this.puzzle.width * this.puzzle.height;
    this.outcome ??= isWhole ? { status: "complete", uniqueness: "unknown" } : { status: "stopped" };
    return this.outcome;
  }

  private *run(): Work<SearchOutcome> {
    const { puzzle, log, meter, seed, reserve } = this;
    const census = yield* takeCensus(puzzle, meter);
    if (!census.isConsistent) return yield* this.salvage(census);

    const sink = (position: number, pose: number): void => log.add(position, pose);
    const assembler = yield* Assembler.of({ puzzle, counts: census.counts, seed, meter, reserve, sink });
    const result = yield* assembler.search(true, Number.POSITIVE_INFINITY);
    if (result.kind === "assembly") {
      yield* assembler.emitAssembly(result.grid);
      const uniqueness = assembler.hasMovableDuplicates(result.grid)
        ? "several"
        : yield* assembler.uniquenessOf(result.grid);
      return { status: "complete", uniqueness };
    }

    this.diagnosis =
      result.kind === "dead-end"
        ? new InfeasibilityDiagnosis(puzzle, census, log, "dead-end", result.position)
        : new InfeasibilityDiagnosis(puzzle, census, log, "exhausted");
    yield* this.diagnosis.findInconsistentPieces(meter);
    yield* assembler.salvage();
    return yield* this.conclude(this.diagnosis);
  }

  /**
   * Rebuilds what it can of a puzzle whose census rules out an assembly, in order to name the pieces to blame. A puzzle
   * that was read as damaged is rebuilt by damaged/rebuilder.ts.
   */
  private *salvage(census: Census): Work<SearchOutcome> {
    const { puzzle, log, meter, seed, reserve } = this;
    const cause = census.shapeSurplus.some((surplus) => surplus !== 0) ? "shapes" : "unmatched-side";
    const diagnosis = new InfeasibilityDiagnosis(puzzle, census, log, cause);
    this.diagnosis = diagnosis;
    yield* diagnosis.findInconsistentPieces(meter);

    reserve(puzzle.sides.byteLength + 2 * census.counts.byteLength);
    const relaxed = yield* relax(puzzle, census, meter);
    const { counts, isConsistent } = relaxed.census;
    const sink = (position: number, pose: number, hasDuplicates: boolean): void => {
      // Pieces that are duplicates only because the relaxation merged their codes could be anywhere.
      if (!hasDuplicates || !relaxed.hasMergedCode(pose >> 2)) diagnosis.offer(position, pose);
    };
    const assembler = yield* Assembler.of({ puzzle: relaxed.puzzle, counts, seed, meter, reserve, sink });
    const result = yield* assembler.search(isConsistent, SALVAGE_PATIENCE);
    if (result.kind !== "assembly") yield* assembler.salvage();
    else if ((yield* assembler.uniquenessOf(result.grid)) === "unique") yield* assembler.emitAssembly(result.grid);
    diagnosis.readmit();
    return yield* this.conclude(diagnosis);
  }

  private *conclude(diagnosis: InfeasibilityDiagnosis): Work<SearchOutcome> {
    yield* diagnosis.matchLeftovers(this.meter);
    return { status: "no-assembly", failure: diagnosis.verdict() };
  }
}
