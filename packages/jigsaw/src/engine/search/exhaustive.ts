import type { Random, Work } from "@puzzled/runtime";
import { luby } from "@puzzled/runtime";
import type { Backbone } from "./backbone.js";
import { Backjumper, type Goal } from "./backjumper.js";
import { looksAlike, turned } from "./pose.js";
import type { SearchGrid } from "./search-grid.js";
import type { Uniqueness } from "./types.js";

/** The shortest run's steps, for each vacant cell and besides. */
const STEPS_PER_EMPTY_CELL = 40;
const BASE_STEPS = 20_000;

/**
 * The strategy that makes the search complete: backjumping over the whole board. Returns a full board, or nothing if
 * there is no assembly. One run is best where wrong choices fail soon. Restarts, of unbounded length, are best where a
 * wrong choice may show only far away.
 */
export function* searchExhaustively(
  backbone: Backbone,
  random: Random,
  restarts: boolean,
): Work<SearchGrid | undefined> {
  const grid = yield* backbone.newGrid();
  const backjumper = new Backjumper(grid);
  for (let run = 1; ; run++) {
    const steps = restarts
      ? luby(run) * (BASE_STEPS + STEPS_PER_EMPTY_CELL * grid.emptyCells)
      : Number.POSITIVE_INFINITY;
    yield* beginOnWholeGrid(grid, backjumper, { random });
    const status = yield* backjumper.runFor(steps);
    if (status !== "paused") return status === "filled" ? grid : undefined;
    yield* backjumper.retract();
    yield* backbone.update(grid);
  }
}

/** Looks for an assembly other than `known`, the nearest first. Exchanges of duplicates are not seen. */
export function* checkUniqueness(backbone: Backbone, known: SearchGrid): Work<Uniqueness> {
  const grid = yield* backbone.newGrid();
  const backjumper = new Backjumper(grid);
  yield* beginOnWholeGrid(grid, backjumper, { hints: known.poses });
  while ((yield* backjumper.runFor(Number.POSITIVE_INFINITY)) === "filled") {
    const isKnown =
      (yield* isSame(grid, known, 0)) || (!grid.puzzle.firstPieceFixed && (yield* isSame(grid, known, 2)));
    if (!isKnown) return "several";
    if (!backjumper.reject()) break;
  }
  return "unique";
}

function* beginOnWholeGrid(grid: SearchGrid, backjumper: Backjumper, order: Pick<Goal, "random" | "hints">): Work {
  const frontier: number[] = [];
  yield* grid.meter.inRanges(grid.poses.length, (from, to) => {
    for (let cell = from; cell < to; cell++) if (grid.isFrontier(cell)) frontier.push(cell);
  });
  backjumper.begin({ centre: grid.cellAt(0, 0), pieces: grid.emptyCells, ...order });
  for (const cell of frontier) {
    backjumper.include(cell);
    if (grid.meter.sliceIsOver()) yield;
  }
}

/** Whether a full board looks like another after no turn, or a half turn. */
function* isSame(grid: SearchGrid, other: SearchGrid, quarters: 0 | 2): Work<boolean> {
  const { poses, sides, meter } = grid;
  const first = grid.cellAt(0, 0);
  const last = grid.cellAt(grid.width - 1, grid.height - 1);
  for (let cell = first; cell <= last; cell++) {
    const facing = other.poses[quarters === 0 ? cell : first + last - cell];
    if (poses[cell] >= 0 && !looksAlike(sides, poses[cell], turned(facing, quarters))) return false;
    meter.steps++;
    if (meter.sliceIsOver()) yield;
  }
  return true;
}
