import type { Random } from "@puzzled/runtime";
import { luby } from "@puzzled/runtime";
import { Backjumper, type Goal } from "./backjumper.js";
import type { Board } from "./board.js";
import type { Facts } from "./facts.js";
import { looksAlike, turned } from "./pose.js";
import type { Uniqueness } from "./types.js";
import type { Work } from "./work.js";

/** The shortest run's steps, for each vacant cell and besides. */
const STEPS_PER_VACANCY = 40;
const BASE_STEPS = 20_000;

/**
 * The strategy that makes the search complete: backjumping over the whole board. Returns a full board, or nothing if
 * there is no assembly. One run is best where wrong choices fail soon. Restarts, of unbounded length, are best where a
 * wrong choice may show only far away.
 */
export function* searchExhaustively(facts: Facts, random: Random, restarts: boolean): Work<Board | undefined> {
  const board = yield* facts.newBoard();
  const backjumper = new Backjumper(board);
  for (let run = 1; ; run++) {
    const steps = restarts ? luby(run) * (BASE_STEPS + STEPS_PER_VACANCY * board.vacancies) : Number.POSITIVE_INFINITY;
    yield* beginOnWholeBoard(board, backjumper, { random });
    const ending = yield* backjumper.runFor(steps);
    if (ending !== "paused") return ending === "filled" ? board : undefined;
    yield* backjumper.retract();
    yield* facts.update(board);
  }
}

/** Looks for an assembly other than `known`, the nearest first. Exchanges of twins are not seen. */
export function* judgeUniqueness(facts: Facts, known: Board): Work<Uniqueness> {
  const board = yield* facts.newBoard();
  const backjumper = new Backjumper(board);
  yield* beginOnWholeBoard(board, backjumper, { hints: known.poses });
  while ((yield* backjumper.runFor(Number.POSITIVE_INFINITY)) === "filled") {
    const isKnown =
      (yield* isSame(board, known, 0)) || (!board.puzzle.firstPieceFixed && (yield* isSame(board, known, 2)));
    if (!isKnown) return "several";
    if (!backjumper.reject()) break;
  }
  return "unique";
}

function* beginOnWholeBoard(board: Board, backjumper: Backjumper, order: Pick<Goal, "random" | "hints">): Work {
  const frontier: number[] = [];
  yield* board.meter.inRanges(board.poses.length, (from, to) => {
    for (let cell = from; cell < to; cell++) if (board.isFrontier(cell)) frontier.push(cell);
  });
  backjumper.begin({ centre: board.cellAt(0, 0), pieces: board.vacancies, ...order });
  for (const cell of frontier) {
    backjumper.include(cell);
    if (board.meter.sliceIsOver()) yield;
  }
}

/** Whether a full board looks like another after no turn, or a half turn. */
function* isSame(board: Board, other: Board, quarters: 0 | 2): Work<boolean> {
  const { poses, sides, meter } = board;
  const first = board.cellAt(0, 0);
  const last = board.cellAt(board.width - 1, board.height - 1);
  for (let cell = first; cell <= last; cell++) {
    const facing = other.poses[quarters === 0 ? cell : first + last - cell];
    if (poses[cell] >= 0 && !looksAlike(sides, poses[cell], turned(facing, quarters))) return false;
    meter.steps++;
    if (meter.sliceIsOver()) yield;
  }
  return true;
}
