import { Board } from "../board/board.js";
import type { Budget } from "../budget.js";
import type { Graph, Vertex } from "../graph.js";
import { Grid } from "./grid.js";
import { NetworkSpace } from "./network-space.js";
import type { Space } from "./space.js";

/** A grid this large is searched in some tens of milliseconds. */
const SMALL_AREA = 2 ** 21;
const FEW_OBSTACLES = 100;

/** Whether to answer by formula and by search near the obstacles, and not by searching the whole board. */
export function isFar(graph: Graph, budget: Budget): graph is Board & { cells: undefined } {
  if (!(graph instanceof Board) || graph.cells) return false;
  const { area, obstacles, leaper } = graph;
  if (area > budget.limits.maxSquares) return true;
  if (obstacles.length > FEW_OBSTACLES) return false;
  if (obstacles.length > 0 && area <= SMALL_AREA) return false;
  // A long leaper feels the edges from far away.
  return leaper.isKnight || area > (8 * leaper.b * (leaper.a + leaper.b)) ** 2;
}

/** A matrix without labels answers with squares if `asked` is one. */
export function spaceOf(graph: Graph, budget: Budget, asked?: Vertex): Space {
  return graph instanceof Board ? new Grid(graph, budget) : new NetworkSpace(graph.namedLike(asked), budget);
}
