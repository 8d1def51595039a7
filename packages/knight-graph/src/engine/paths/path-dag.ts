import type { Board } from "../board/board.js";
import type { Square } from "../board/square.js";
import type { Budget } from "../budget.js";
import type { Graph, Vertex } from "../graph/graph.js";
import type { IndexedVertices } from "../route.js";
import { searchGraphOf } from "../search/choose.js";
import { AStar } from "../sparse/a-star.js";
import { EmptyBoard } from "../sparse/empty-board.js";

/** The shortest-path DAG of two vertices: the moves that lie on some shortest path between them. */
export interface PathDag extends IndexedVertices {
  distance: number;
  source: number;
  target: number;
  next(id: number): number[];
  /** A topological order, such as the cost that is left to the target. It never rises along a move. It stays level only where moves that cost nothing form a cycle. */
  rank(id: number): number;
}

/** Builds the DAG by searching the whole graph. Absent when the target is out of reach. */
export function searchedPathDag(graph: Graph, start: Vertex, end: Vertex, budget: Budget): PathDag | undefined {
  const space = searchGraphOf(graph, budget, start);
  const source = space.locate(start, "source");
  const target = space.locate(end, "target");
  const remaining = space.to(target, source);
  if (remaining(source) === Infinity) return undefined;
  return {
    distance: remaining(source) / space.scale,
    source,
    target,
    batchOf: (ids) => space.batchOf(ids),
    next(id) {
      const found: number[] = [];
      const left = remaining(id);
      space.forEachMove(id, (next, cost) => {
        if (next !== source && next !== id && remaining(next) + cost === left) found.push(next);
      });
      return found;
    },
    rank(id) {
      if (id === target) return -Infinity;
      return 2 * remaining(id) - (space.isFree(id) ? 1 : 0);
    },
  };
}

/** Builds the DAG on a board without a map, however large, given the two squares' `distance`. */
export function sparsePathDag(board: Board, start: Square, end: Square, distance: number, budget: Budget): PathDag {
  const empty = new EmptyBoard(board, budget);
  const reach = distance * board.leaper.b;
  const fitsIds = (2 * reach + 1) * Math.min(2 * reach + 1, board.height) <= Number.MAX_SAFE_INTEGER;
  const squares =
    board.isEmpty && empty.isExact && fitsIds
      ? squaresByFormula(board, start, reach, (x, y) => empty.lowerBound(x, y, end))
      : squaresBySearch(board, start, end, distance, budget);
  const { idAt, xOf, yOf, remaining } = squares;
  return {
    distance,
    source: idAt(start.x, start.y),
    target: idAt(end.x, end.y),
    batchOf: (ids) => board.batchAt(ids.map(xOf), ids.map(yOf)),
    next(id) {
      const x = xOf(id);
      const y = yOf(id);
      const left = remaining(x, y);
      const found: number[] = [];
      for (const { dx, dy } of board.leaper.moves) {
        if (remaining(x + dx, y + dy) + board.costAt(x + dx, y + dy) === left) found.push(idAt(x + dx, y + dy));
      }
      return found;
    },
    rank: (id) => remaining(xOf(id), yOf(id)),
  };
}

/** Ids for the squares on shortest paths, and the cost from each to the end. */
interface Squares {
  idAt(x: number, y: number): number;
  xOf(id: number): number;
  yOf(id: number): number;
  remaining(x: number, y: number): number;
}

/** Stores nothing: an id is a square's place among those within `reach` of the start. */
function squaresByFormula(board: Board, start: Square, reach: number, remaining: Squares["remaining"]): Squares {
  const left = start.x - reach;
  const bottom = board.infinite ? start.y - reach : Math.max(0, start.y - reach);
  const rows = Math.min(2 * reach + 1, board.height);
  return {
    idAt: (x, y) => (x - left) * rows + (y - bottom),
    xOf: (id) => left + (id - (id % rows)) / rows,
    yOf: (id) => bottom + (id % rows),
    remaining,
  };
}

function squaresBySearch(board: Board, start: Square, end: Square, distance: number, budget: Budget): Squares {
  const search = new AStar(board, end, start, budget);
  const endCost = board.costAt(end.x, end.y);
  const costBack = distance - endCost + board.costAt(start.x, start.y);
  while (search.bound <= costBack) search.advance();
  const { squares, costs } = search;
  return {
    idAt: (x, y) => squares.find(x, y) ?? -1,
    xOf: (id) => squares.x[id],
    yOf: (id) => squares.y[id],
    remaining(x, y) {
      const id = squares.find(x, y);
      return id === undefined ? Infinity : costs[id] - board.costAt(x, y) + endCost;
    },
  };
}

/** Every path that repeats no vertex, depth first. The array is reused from one to the next. */
export function* pathsOf({ source, target, next }: PathDag, budget: Budget): Generator<number[]> {
  const path: number[] = [];
  const onPath = new Set<number>();
  const untried = [[source]];
  while (untried.length > 0) {
    const id = untried[untried.length - 1].pop();
    if (id === undefined) {
      untried.pop();
      onPath.delete(path.pop() ?? source);
    } else if (!onPath.has(id)) {
      budget.spend(500);
      path.push(id);
      onPath.add(id);
      if (id === target) yield path;
      untried.push(id === target ? [] : next(id).reverse());
    }
  }
}
