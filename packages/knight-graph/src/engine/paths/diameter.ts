import { InputError } from "@puzzled/runtime";
import { Board } from "../board/board.js";
import { Budget, type TimedOptions, wasStopped } from "../budget.js";
import type { Graph } from "../graph/graph.js";
import { searchGraphOf } from "../search/choose.js";
import { Grid } from "../search/grid.js";
import type { SearchGraph } from "../search/search-graph.js";
import { movesIn } from "../sparse/runs.js";
import { shrink } from "../sparse/shrink.js";
import { FarthestPair } from "./farthest-pair.js";

export interface DiameterOptions extends TimedOptions {
  /** Passes over pairs that no path joins. Default: such a pair is the answer. */
  reachableOnly?: boolean;
}

export interface Diameter {
  /** The greatest distance. `Infinity` when no path leads from `source` to `target`. */
  diameter: number;
  source: string;
  target: string;
  /** False when time ran out: this pair is then the farthest found so far. */
  proved: boolean;
}

/** The greatest distance between two vertices. On an empty board its time does not grow with the board. */
export function diameter(graph: Graph, options: DiameterOptions = {}): Diameter {
  const budget = Budget.timed(options);
  const reachableOnly = options.reachableOnly ?? false;
  if (graph instanceof Board && graph.infinite) {
    throw new InputError("BAD_BOARD", "the infinite board has no diameter; give the board a size", { field: "board" });
  }
  if (graph instanceof Board && graph.isEmpty) return ofEmptyBoard(graph, reachableOnly, budget);
  const space = searchGraphOf(graph, budget);
  const { distance, ids, proved } = search(space, reachableOnly, budget);
  const [source, target] = space.batchOf(ids).names();
  return { diameter: distance / space.scale, source, target, proved };
}

function search(
  space: SearchGraph,
  reachableOnly: boolean,
  budget: Budget,
): { distance: number; ids: number[]; proved: boolean } {
  const pair = new FarthestPair(space, reachableOnly, budget);
  let proved = true;
  try {
    pair.prove();
  } catch (error) {
    if (!wasStopped(error)) throw error;
    proved = false;
  }
  return { distance: pair.distance, ids: [pair.source, pair.target], proved };
}

/** Searches a small board, and stretches its farthest pair by the runs that were cut out to make it. */
function ofEmptyBoard(board: Board, reachableOnly: boolean, budget: Budget): Diameter {
  const { leaper } = board;
  const isWide = board.width >= board.height;
  const [long, short] = isWide ? [board.width, board.height] : [board.height, board.width];
  const { dx, dy, removed } = shrink(leaper, long - 1, short - 1);
  const grid = new Grid(new Board({ width: dx + 1, height: dy + 1, leaper: [leaper.a, leaper.b] }), budget);
  const { distance, ids, proved } = search(grid, reachableOnly, budget);
  const { x, y } = grid.batchOf(ids);
  const stretches = distance > 0 && distance < Infinity;
  if (stretches) {
    x[x[0] > x[1] ? 0 : 1] += long - 1 - dx;
    y[y[0] > y[1] ? 0 : 1] += short - 1 - dy;
  }
  const [source, target] = (isWide ? board.batchAt(x, y) : board.batchAt(y, x)).names();
  return { diameter: stretches ? distance + movesIn(removed) : distance, source, target, proved };
}
