import type { Random, Work } from "@puzzled/runtime";
import { luby } from "@puzzled/runtime";
import type { Backbone } from "./backbone.js";
import { lineOrder, spiralOrder } from "./cell-orders.js";
import { FixedOrderBacktracker } from "./fixed-order-backtracker.js";
import { kindsIn } from "./kinds.js";
import { MinConflictsRepair } from "./min-conflicts.js";
import type { SearchGrid } from "./search-grid.js";
import { orderKinds, type ValueOrdering } from "./value-ordering.js";

// Two strategies for puzzles with few codes, where a cell has many candidates and nearly any will do until the end.
// Neither can show that there is no assembly, so neither returns without one.

/**
 * A stretch is a run of cells that is filled with one value ordering. It takes this share of the empty cells, or more.
 */
const SHORTEST_STRETCH = 60;
const STRETCH_SHARE = 1 / 8;
/** The fewest steps that a stretch gets, and the fewest cells that are emptied when it fails. */
const PATIENCE = 8000;
const RETREAT = 30;

const RAREST_FIRST: ValueOrdering = { rarity: 1, plenty: 0, noise: 0.3 };
const MOST_PLENTIFUL_FIRST: ValueOrdering = { rarity: 0, plenty: 1, noise: 0.5 };

/**
 * How many stretches may fail before the repair takes over: once the border is filled, and before. Restarts allow more.
 */
const FAILURES_INSIDE_FRAME = 8;
const FAILURES_IN_FRAME = 64;
const REPAIR_PATIENCE = 100;

/** Fills the board line by line. This suits small boards and thin ones. */
export function* fillByLines(backbone: Backbone, random: Random): Work<SearchGrid> {
  const grid = yield* backbone.newGrid();
  yield* fill(grid, yield* lineOrder(grid), RAREST_FIRST, random, () => Number.POSITIVE_INFINITY);
  return grid;
}

/** Fills the board in a spiral as far as that is easy, and then repairs the rest by min-conflicts. */
export function* fillThenRepair(backbone: Backbone, random: Random): Work<SearchGrid> {
  for (let run = 1; ; run++) {
    const grid = yield* backbone.newGrid();
    const order = yield* spiralOrder(grid);
    // The repair works poorly on the border, which has few pieces to exchange, so the border gets more tries.
    const innerCells = (grid.width - 2) * (grid.height - 2);
    const maxFailures = (): number => run * (grid.emptyCells <= innerCells ? FAILURES_INSIDE_FRAME : FAILURES_IN_FRAME);
    yield* fill(grid, order, MOST_PLENTIFUL_FIRST, random, maxFailures);
    const repair = yield* MinConflictsRepair.of(grid, order, random);
    if (yield* repair.run(run * REPAIR_PATIENCE)) return grid;
  }
}

/**
 * Fills the board in stretches. When one fails it empties the last cells, by Luby's sequence mostly a few and now and
 * then many, and tries again with another value ordering. It ends when the board is full or after `maxFailures`.
 */
function* fill(
  grid: SearchGrid,
  order: Int32Array,
  ordering: ValueOrdering,
  random: Random,
  maxFailures: () => number,
): Work {
  const backtracker = new FixedOrderBacktracker(grid, order);
  const kinds = yield* kindsIn(grid.stock, grid.meter);
  for (let failures = 0; grid.emptyCells > 0; ) {
    const preferred = yield* orderKinds(kinds, grid, ordering, random);
    const { emptyCells } = grid;
    const cells = Math.min(emptyCells, Math.max(SHORTEST_STRETCH, Math.ceil(emptyCells * STRETCH_SHARE)));
    const patience = PATIENCE * luby(failures + 1) + kinds.length;
    if (yield* backtracker.extend(cells, preferred, patience)) continue;
    if (++failures >= maxFailures()) return;
    yield* backtracker.retreatTo(backtracker.deepest - Math.ceil(RETREAT * luby(failures) * (0.5 + random.fraction())));
  }
}
