import type { Random } from "@puzzled/runtime";
import type { Board } from "../board/board.js";
import type { Square, Window } from "../board/square.js";
import type { Budget } from "../budget.js";
import { Route } from "../route.js";
import { Patch, tourOfBlock } from "./blocks.js";
import type { NoTour } from "./impossibility.js";
import { Links } from "./links.js";

/** How a side is cut: into one core that holds the start, and equal blocks on either side of it. */
interface SidePartition {
  block: number;
  leastCore: number;
  /** The core reaches at least this far past the start, where the board does. */
  margin: number;
}

const WIDE: SidePartition = { block: 6, leastCore: 5, margin: 0 };
const THREE_ROWS: SidePartition = { block: 4, leastCore: 10, margin: 2 };
const FOUR_ROWS: SidePartition = { block: 3, leastCore: 6, margin: 2 };

interface Span {
  start: number;
  length: number;
}

/**
 * A knight's tour of an empty rectangle, in time proportional to its area and a byte a square. A small
 * core round the start is toured by search; the other blocks are grafted on one by one, outward, each
 * by a path that is found once and then copied. The tour is closed wherever a closed one exists.
 */
export function rectangleTour(board: Board, start: Square, random: Random, budget: Budget): Route | NoTour {
  const isTall = board.height > board.width;
  const [width, height] = isTall ? [board.height, board.width] : [board.width, board.height];
  const origin = isTall ? { x: start.y, y: start.x } : start;
  const closed = board.area % 2 === 0 && (height > 4 || (height === 3 && width >= 10));
  const partition = height === 3 ? THREE_ROWS : height === 4 ? FOUR_ROWS : WIDE;
  const columns = coreOf(width, origin.x, partition);
  const rows = coreOf(height, origin.y, WIDE);
  const inCore = { x: origin.x - columns.start, y: origin.y - rows.start };
  // On a narrow board, a core's tour may leave no move to graft onto. Another one then will.
  for (;;) {
    const core = tourOfBlock(columns.length, rows.length, inCore, closed, random, budget);
    if (!(core instanceof Links)) {
      if (columns.length === width && rows.length === height) return core;
      throw new Error(`the core of ${board} has no tour: ${core.explanation}`);
    }
    const links = new Links(width, height);
    links.stamp(core, columns.start, rows.start);
    if (!graftAll(links, columns, rows, partition.block, budget)) continue;
    return new Route(board.area, function* (size) {
      for (const [x, y] of links.follow(origin, size)) yield isTall ? board.batchAt(y, x) : board.batchAt(x, y);
    });
  }
}

function coreOf(side: number, start: number, { block, leastCore, margin }: SidePartition): Span {
  const wholeBlocks = (room: number): number => block * Math.floor(Math.max(0, room) / block);
  const before = wholeBlocks(Math.min(start - margin, side - leastCore));
  const after = wholeBlocks(side - Math.max(before + leastCore, start + margin + 1));
  return { start: before, length: side - before - after };
}

/** The core first, and each later span next to an earlier one. */
function* spansFrom(core: Span, side: number, length: number): Generator<Span> {
  yield core;
  for (let start = core.start + core.length; start < side; start += length) yield { start, length };
  for (let start = core.start - length; start >= 0; start -= length) yield { start, length };
}

function graftAll(links: Links, coreColumns: Span, coreRows: Span, blockWidth: number, budget: Budget): boolean {
  const bySize = new Map<number, Patch[]>();
  for (const rows of spansFrom(coreRows, links.height, WIDE.block)) {
    for (const columns of spansFrom(coreColumns, links.width, blockWidth)) {
      if (rows === coreRows && columns === coreColumns) continue;
      budget.spend(1000);
      const block = { x: columns.start, y: rows.start, width: columns.length, height: rows.length };
      const key = 100 * block.width + block.height;
      const patches = bySize.get(key) ?? patchesOf(block, budget);
      bySize.set(key, patches);
      if (!patches.every((patch) => patch.graft(links, block))) return false;
    }
  }
  return true;
}

/**
 * A tour of four rows covers the outer squares of one colour and the inner squares of the other, and
 * only then the rest. So a block of four rows is grafted as those two halves.
 */
function patchesOf({ width, height }: Window, budget: Budget): Patch[] {
  if (height !== 4) return [new Patch(width, height, [], budget)];
  const squares = Array.from({ length: 4 * width }, (_, place) => ({ x: place % width, y: Math.floor(place / width) }));
  const halfOf = ({ x, y }: Square): number => (x + (y >> 1)) % 2;
  return [0, 1].map(
    (half) =>
      new Patch(
        width,
        height,
        squares.filter((square) => halfOf(square) !== half),
        budget,
      ),
  );
}
