import { checkLimit, InputError, now, stopOf, yieldToEventLoop } from "@puzzled/runtime";
import type { DamagedOutcome } from "../damaged/rebuilder.js";
import type { DamageReport } from "../damaged/report.js";
import { type Bounds, limitsOf } from "../limits.js";
import { MAX_BATCH, type Placements } from "../puzzle/checked-board.js";
import { PackedPuzzle, type Puzzle } from "../puzzle/puzzle.js";
import type { SearchOutcome, Uniqueness } from "../search/index.js";
import { explainFailure, type Failure } from "./failure.js";
import { Rebuilder } from "./rebuilder.js";
import { checkResume, type Resume, streamToken } from "./token.js";

export interface ReconstructOptions extends Bounds {
  /** Matters only where pieces must be guessed. Default: 0. */
  seed?: number;
  /** Counts the time spent working, not that spent waiting for the reader. Default: 60. */
  timeLimitSeconds?: number;
  /** The most threads to use, which changes nothing but the speed. Default: 1. */
  threads?: number;
  resume?: Resume;
}

export interface Header {
  kind: "header";
  width: number;
  height: number;
  seed: number;
  /** Give it back in `resume`. */
  token: string;
}

/** Placements that fit their placed neighbours, are never taken back, and are right if there is an assembly. */
export interface Batch extends Placements {
  kind: "batch";
  /** The number of placements before this batch. */
  offset: number;
  count: number;
  token: string;
}

export interface Progress {
  kind: "progress";
  placed: number;
  elapsedSeconds: number;
}

export interface Summary {
  kind: "summary";
  /** A damaged puzzle is "complete" if every cell is filled, and otherwise "partial". */
  outcome: "complete" | "partial" | "no-assembly" | "stopped";
  placed: number;
  /** Whether a complete assembly is the only one. Otherwise "unknown". */
  uniqueness: Uniqueness;
  /** With the outcome "no-assembly". */
  failure?: Failure;
  /** For a damaged puzzle, unless it was stopped. */
  damage?: DamageReport;
  elapsedSeconds: number;
}

export type ReconstructionEvent = Header | Batch | Progress | Summary;

const DEFAULT_TIME_LIMIT_SECONDS = 60;
/** How long work goes on before a short batch is sent and the event loop has its turn. */
const TURN_MS = 20;
const PROGRESS_MS = 1000;

/** Checks the options that need no puzzle, and returns the time limit in seconds. */
export function checkOptions(options: ReconstructOptions): number {
  const limits = limitsOf(options);
  const { seed = 0, timeLimitSeconds = Math.min(DEFAULT_TIME_LIMIT_SECONDS, limits.maxTimeLimitSeconds) } = options;
  if (seed >>> 0 !== seed) {
    const facts = { field: "options.seed", value: seed, expected: `a whole number from 0 to ${2 ** 32 - 1}` };
    throw new InputError("BAD_SEED", `the seed is ${seed}; expected ${facts.expected}`, facts);
  }
  const { threads = 1 } = options;
  if (!Number.isInteger(threads) || threads < 1) {
    const facts = { field: "options.threads", value: threads, expected: "a whole number of at least 1" };
    throw new InputError("BAD_THREADS", `the number of threads is ${threads}; expected ${facts.expected}`, facts);
  }
  const facts = { field: "options.time_limit_seconds", value: String(timeLimitSeconds) };
  if (!(timeLimitSeconds > 0)) {
    const message = `the time limit is ${timeLimitSeconds}; expected a number of seconds above zero`;
    throw new InputError("BAD_TIME_LIMIT", message, { ...facts, expected: "above zero" });
  }
  checkLimit(limits, "maxTimeLimitSeconds", timeLimitSeconds, "the time limit in seconds", facts);
  return timeLimitSeconds;
}

/**
 * Rebuilds a puzzle: a header, then batches and progress, then a summary. Work goes on only while
 * the events are read, and lets the event loop run every few tens of milliseconds.
 */
export async function* reconstruct(
  puzzle: Puzzle,
  options: ReconstructOptions = {},
): AsyncGenerator<ReconstructionEvent> {
  const { seed = 0, resume } = options;
  const stop = stopOf(options);
  const limitMs = 1000 * checkOptions(options);
  const packed = PackedPuzzle.of(puzzle);
  const token = streamToken(packed, seed);
  if (resume) checkResume(resume, token, puzzle.pieceCount);
  yield { kind: "header", width: puzzle.width, height: puzzle.height, seed, token };

  const { threads = 1 } = options;
  const rebuilder = packed.damaged
    ? new (await import("../damaged/rebuilder.js")).DamagedRebuilder(packed, threads, options)
    : new Rebuilder(packed, seed, threads, options);
  let sent = resume?.offset ?? 0;
  let workedMs = 0;
  let nextTurnMs = TURN_MS;
  let nextProgressMs = PROGRESS_MS;
  let outcome: SearchOutcome | DamagedOutcome | undefined;
  try {
    while (!outcome) {
      const start = now();
      outcome = workedMs >= limitMs || stop.requested ? rebuilder.stop() : rebuilder.advance();
      workedMs += now() - start;

      const turnIsOver = workedMs >= nextTurnMs;
      const shortestBatch = outcome || turnIsOver ? 1 : MAX_BATCH;
      while (rebuilder.placed - sent >= shortestBatch) {
        const count = Math.min(rebuilder.placed - sent, MAX_BATCH);
        yield { kind: "batch", offset: sent, count, token, ...withIds(rebuilder.placements(sent, count), packed) };
        sent += count;
      }
      if (outcome || !turnIsOver) continue;
      if (workedMs >= nextProgressMs) {
        yield { kind: "progress", placed: sent, elapsedSeconds: workedMs / 1000 };
        nextProgressMs = workedMs + PROGRESS_MS;
      }
      await yieldToEventLoop();
      nextTurnMs = workedMs + TURN_MS;
    }
  } finally {
    rebuilder.release();
  }
  yield {
    kind: "summary",
    outcome: outcome.status,
    placed: sent,
    uniqueness: "uniqueness" in outcome ? outcome.uniqueness : "unknown",
    failure: outcome.status === "no-assembly" ? explainFailure(outcome.failure, puzzle) : undefined,
    damage: "report" in outcome ? outcome.report : undefined,
    elapsedSeconds: workedMs / 1000,
  };
}

function withIds(placements: Placements, { ids }: PackedPuzzle): Placements {
  return ids ? { ...placements, id: Array.from(placements.piece, (piece) => ids[piece]) } : placements;
}
