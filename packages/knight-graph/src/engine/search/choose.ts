import { Board } from "../board/board.js";
import type { Budget } from "../budget.js";
import type { Graph, Vertex } from "../graph/graph.js";
import { Grid } from "./grid.js";
import { NetworkSearch } from "./network-search.js";
import type { SearchGraph } from "./search-graph.js";

/** A grid this large is searched in some tens of milliseconds. */
const SMALL_AREA = 2 ** 21;
const FEW_OBSTACLES = 100;

/** Whether the board is large and has few obstacles, so that the methods of `sparse/` beat a search of every square. */
export function isSparse(graph: Graph, budget: Budget): graph is Board & { cells: undefined } {
  if (!(graph instanceof Board) || graph.cells) return false;
  const { area, obstacles, leaper } = graph;
  if (area > budget.limits.maxSquares) return true;
  if (obstacles.length > FEW_OBSTACLES) return false;
  if (obstacles.length > 0 && area <= SMALL_AREA) return false;
  // The edges change a long leaper's distances even far from them.
  return leaper.isKnight || area > (8 * leaper.b * (leaper.a + leaper.b)) ** 2;
}

/** A matrix without labels answers with squares if `asked` is one. */
export function searchGraphOf(graph: Graph, budget: Budget, asked?: Vertex): SearchGraph {
  return graph instanceof Board ? new Grid(graph, budget) : new NetworkSearch(graph.namedLike(asked), budget);
}
