import type { Random } from "@puzzled/runtime";
import { luby } from "@puzzled/runtime";
import type { Board } from "./board.js";
import { lineOrder, spiralOrder } from "./cell-orders.js";
import type { Facts } from "./facts.js";
import { kindsIn } from "./kinds.js";
import { MisfitWalk } from "./misfit-walk.js";
import { byPreference, type Taste } from "./preferences.js";
import { Sweeper } from "./sweeper.js";
import type { Work } from "./work.js";

// Two strategies for puzzles with few codes, where a cell has many candidates and nearly any will do until the end.
// Neither can show that there is no assembly, so neither returns without one.

/** The fewest cells in a stretch, and the share of the vacant cells that one takes otherwise. */
const SHORTEST_STRETCH = 60;
const STRETCH_SHARE = 1 / 8;
/** The least that a stretch tries, in steps, and the least that a failure takes back, in cells. */
const PATIENCE = 8000;
const RETREAT = 30;

const RAREST_FIRST: Taste = { rarity: 1, plenty: 0, noise: 0.3 };
const EVEN_HANDED: Taste = { rarity: 0, plenty: 1, noise: 0.5 };

/** The failed stretches after which a first walk begins, with the frame whole and without. Later runs allow more. */
const FAILURES_INSIDE_FRAME = 8;
const FAILURES_IN_FRAME = 64;
const WALK_PATIENCE = 100;

/** Sweeps line by line. This suits small boards and thin ones. */
export function* sweepLines(facts: Facts, random: Random): Work<Board> {
  const board = yield* facts.newBoard();
  yield* sweep(board, yield* lineOrder(board), RAREST_FIRST, random, () => Number.POSITIVE_INFINITY);
  return board;
}

/** Sweeps in a spiral as far as that is easy, and then has the misfits that remain walk until they cancel. */
export function* sweepThenWalk(facts: Facts, random: Random): Work<Board> {
  for (let run = 1; ; run++) {
    const board = yield* facts.newBoard();
    const order = yield* spiralOrder(board);
    // Misfits walk poorly along the frame, which has few pieces, so that is worth more tries.
    const innerCells = (board.width - 2) * (board.height - 2);
    const maxFailures = (): number => run * (board.vacancies <= innerCells ? FAILURES_INSIDE_FRAME : FAILURES_IN_FRAME);
    yield* sweep(board, order, EVEN_HANDED, random, maxFailures);
    const walk = yield* MisfitWalk.of(board, order, random);
    if (yield* walk.run(run * WALK_PATIENCE)) return board;
  }
}

/**
 * Fills the board in stretches. When one fails it retreats, mostly a little and now and then far, and tries again in
 * another order of preference, until the board is full or it has failed `maxFailures` times.
 */
function* sweep(board: Board, order: Int32Array, taste: Taste, random: Random, maxFailures: () => number): Work {
  const sweeper = new Sweeper(board, order);
  const kinds = yield* kindsIn(board.stock, board.meter);
  for (let failures = 0; board.vacancies > 0; ) {
    const preferred = yield* byPreference(kinds, board, taste, random);
    const { vacancies } = board;
    const cells = Math.min(vacancies, Math.max(SHORTEST_STRETCH, Math.ceil(vacancies * STRETCH_SHARE)));
    const patience = PATIENCE * luby(failures + 1) + kinds.length;
    if (yield* sweeper.extend(cells, preferred, patience)) continue;
    if (++failures >= maxFailures()) return;
    yield* sweeper.retreatTo(sweeper.deepest - Math.ceil(RETREAT * luby(failures) * (0.5 + random.fraction())));
  }
}
