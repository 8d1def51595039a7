import type { Board } from "../board/board.js";
import type { Square } from "../board/square.js";
import { Budget, type Options } from "../budget.js";
import type { Graph, Vertex } from "../graph/graph.js";
import { isSparse } from "../search/choose.js";
import { MinHeap } from "../search/min-heap.js";
import { EmptyBoard } from "../sparse/empty-board.js";
import { planeDistanceOf } from "../sparse/plane-distance.js";
import { mainRuns } from "../sparse/shrink.js";
import { sparseDistance } from "../sparse/sparse-path.js";
import { planeWalks } from "../walks/plane-walks.js";
import { isUnhindered } from "../walks/reach.js";
import { type PathDag, searchedPathDag, sparsePathDag } from "./path-dag.js";

export interface PathCount {
  count: bigint;
  /** What each path costs. `Infinity` when the count is zero. */
  distance: number;
}

/** How far from each end the paths are followed, in the hope that they get clear of the edges. */
const MOVES_TO_GET_CLEAR = 12;
/** Below this distance, adding up the paths square by square is as quick as any formula. */
const SHORT_DISTANCE = 100;
/** Paths across more zero-cost squares than this are too many to count one by one. */
const MAX_ZERO_COST_PATH = 1000;

/** The exact number of shortest paths. */
export function countShortestPaths(graph: Graph, source: Vertex, target: Vertex, options: Options = {}): PathCount {
  const budget = new Budget(options);
  if (isSparse(graph, budget)) {
    const start = graph.locate(source, "source");
    const end = graph.locate(target, "target");
    const distance = sparseDistance(graph, start, end, budget);
    return { distance, count: distance === Infinity ? 0n : countOnSparseBoard(graph, start, end, distance, budget) };
  }
  const dag = searchedPathDag(graph, source, target, budget);
  return dag ? { distance: dag.distance, count: countAlongDag(dag, budget) } : { distance: Infinity, count: 0n };
}

function countOnSparseBoard(board: Board, start: Square, end: Square, distance: number, budget: Budget): bigint {
  const { leaper } = board;
  const dx = Math.abs(end.x - start.x);
  const dy = Math.abs(end.y - start.y);
  const narrowSide = Math.min(board.width, board.height);
  // On two rows, and along a straight line of moves, there is no choice to make.
  if (leaper.isKnight && narrowSide <= 2) return 1n;
  if (distance === planeDistanceOf(leaper)(dx, dy) && leaper.isMove(dx / distance, dy / distance)) return 1n;
  const byFormula = distance > SHORT_DISTANCE ? countByFormula(board, start, end, distance, budget) : undefined;
  if (byFormula !== undefined) return byFormula;
  const breadth = Math.min(...mainRuns(leaper, Math.max(dx, dy), Math.min(dx, dy)).map(({ times }) => times));
  const squares = distance * Math.min(1 + breadth / 2, narrowSide);
  const isSearched = !board.isEmpty || !leaper.isKnight;
  budget.expect(squares * ((isSearched ? 15_000 : 1500) + distance / 20), "counting these paths");
  return countAlongDag(sparsePathDag(board, start, end, distance, budget), budget);
}

/** A square some moves from one end, and the number of shortest ways between the two. */
interface FrontierSquare extends Square {
  ways: bigint;
}

/**
 * Where no edge or obstacle is within reach, the shortest paths are the infinite board's walks of that length, which have
 * a formula. This advances a frontier from each end until that holds between the two frontiers, and gives up if it never does.
 */
function countByFormula(
  board: Board,
  start: Square,
  end: Square,
  distance: number,
  budget: Budget,
): bigint | undefined {
  const empty = new EmptyBoard(board, budget);
  let near: FrontierSquare[] = [{ ...start, ways: 1n }];
  let far: FrontierSquare[] = [{ ...end, ways: 1n }];
  for (let taken = 0; taken <= MOVES_TO_GET_CLEAR; taken++) {
    const between = distance - 2 * taken;
    budget.spend(200 * near.length * far.length);
    if (near.every((first) => far.every((second) => isUnhindered(board, first, second, between)))) {
      return joinFrontiers(board, near, far, between, budget);
    }
    // Steps are counted as moves, which a square with a cost would upset.
    if (board.obstacles.some(({ cost }) => cost !== Infinity)) return undefined;
    near = advanceFrontier(board, near, (x, y) => empty.lowerBound(x, y, end) < distance - taken);
    far = advanceFrontier(board, far, (x, y) => empty.lowerBound(x, y, start) < distance - taken);
  }
  return undefined;
}

function advanceFrontier(
  board: Board,
  frontier: FrontierSquare[],
  isOnShortestPath: (x: number, y: number) => boolean,
): FrontierSquare[] {
  const reached = frontier.flatMap(({ x, y, ways }) =>
    board.leaper.moves.map(({ dx, dy }) => ({ x: x + dx, y: y + dy, ways })),
  );
  return merged(reached.filter(({ x, y }) => board.costAt(x, y) === 1 && isOnShortestPath(x, y)));
}

function joinFrontiers(
  board: Board,
  near: FrontierSquare[],
  far: FrontierSquare[],
  moves: number,
  budget: Budget,
): bigint {
  const offsets = merged(
    near.flatMap((first) => far.map(({ x, y, ways }) => ({ x: x - first.x, y: y - first.y, ways: ways * first.ways }))),
  );
  let count = 0n;
  for (const [index, { x, y, ways }] of offsets.entries()) {
    const walks = { leaper: board.leaper, dx: x, dy: y, length: moves };
    count += ways * planeWalks(walks, undefined, budget, offsets.length - index);
  }
  return count;
}

function merged(frontier: FrontierSquare[]): FrontierSquare[] {
  const bySquare = new Map<string, FrontierSquare>();
  for (const { x, y, ways } of frontier) {
    const key = `${x},${y}`;
    bySquare.set(key, { x, y, ways: ways + (bySquare.get(key)?.ways ?? 0n) });
  }
  return [...bySquare.values()];
}

/** Counts paths by dynamic programming over the DAG, in order of falling rank. Only unfinished ranks are held. */
function countAlongDag({ source, target, next, rank }: PathDag, budget: Budget): bigint {
  const layers = new Map<number, Map<number, bigint>>();
  const ranks = new MinHeap();
  const pass = (id: number, level: number, ways: bigint): void => {
    let layer = layers.get(level);
    if (!layer) {
      layer = new Map();
      layers.set(level, layer);
      ranks.push(-level, level);
    }
    const before = layer.get(id);
    layer.set(id, before === undefined ? ways : before + ways);
  };
  /** Across squares that cost nothing the rank stays level, and each way over them is followed by itself. */
  const spread = (trail: number[], level: number, ways: bigint, work: number): void => {
    budget.spend(work + 2 * trail.length);
    if (trail.length > MAX_ZERO_COST_PATH)
      budget.expect(Infinity, "counting paths over so many squares that cost nothing");
    for (const further of next(trail[trail.length - 1])) {
      const lower = rank(further);
      if (lower < level) pass(further, lower, ways);
      else if (!trail.includes(further)) spread([...trail, further], level, ways, work);
    }
  };
  pass(source, rank(source), 1n);
  for (let passed = 0; ; passed++) {
    const level = ranks.pop();
    for (const [id, ways] of layers.get(level) ?? []) {
      if (id === target) return ways;
      spread([id], level, ways, 600 + passed / 50);
    }
    layers.delete(level);
  }
}
