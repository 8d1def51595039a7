// Slow and obvious answers, to judge the fast ones by.
import { PuzzledError, type Random } from "@puzzled/runtime";
import { expect } from "vitest";
import { Board } from "../engine/board/board.js";
import type { Square } from "../engine/board/square.js";
import type { Route } from "../engine/route.js";
import { readMap } from "../formats/map.js";

/** By vertex, each edge's target and its number. */
export type Lists = [target: number, value: number][][];

export function squaresOf({ width, height }: Board): Square[] {
  return Array.from({ length: width * height }, (_, id) => ({ x: id % width, y: Math.floor(id / width) }));
}

export function freeSquares(board: Board): Square[] {
  return squaresOf(board).filter(({ x, y }) => board.costAt(x, y) !== Infinity);
}

export function idOf(board: Board, { x, y }: Square): number {
  return y * board.width + x;
}

/** Each edge's number is the cost of the square that it lands on. */
export function listsOf(board: Board): Lists {
  const { a, b } = board.leaper;
  const jumps = [a, -a].flatMap((p) => [b, -b].flatMap((q) => [`${p} ${q}`, `${q} ${p}`]));
  const moves = [...new Set(jumps)].map((jump) => jump.split(" ").map(Number));
  return squaresOf(board).map(({ x, y }) =>
    moves
      .filter(([dx, dy]) => board.costAt(x, y) + board.costAt(x + dx, y + dy) !== Infinity)
      .map(([dx, dy]) => [idOf(board, { x: x + dx, y: y + dy }), board.costAt(x + dx, y + dy)]),
  );
}

export function unweighted(lists: Lists): Lists {
  return lists.map((edges) => edges.map(([target]) => [target, 1]));
}

/** Relaxes edges until nothing changes. */
export function slowDistances(lists: Lists, source: number): number[] {
  const distances = lists.map(() => Infinity);
  distances[source] = 0;
  const queue = [source];
  for (const vertex of queue) {
    for (const [target, cost] of lists[vertex]) {
      if (distances[vertex] + cost >= distances[target]) continue;
      distances[target] = distances[vertex] + cost;
      queue.push(target);
    }
  }
  return distances;
}

/** For costs above zero. */
export function slowPathCounts(lists: Lists, source: number): bigint[] {
  const distances = slowDistances(lists, source);
  const counts = lists.map((_, id): bigint => (id === source ? 1n : 0n));
  const reached = [...lists.keys()].filter((id) => distances[id] < Infinity);
  for (const vertex of reached.sort((p, q) => distances[p] - distances[q])) {
    for (const [target, cost] of lists[vertex])
      if (distances[vertex] + cost === distances[target]) counts[target] += counts[vertex];
  }
  return counts;
}

/** Every shortest path that repeats no vertex. */
export function slowPaths(lists: Lists, source: number, target: number): number[][] {
  const distances = slowDistances(lists, source);
  const extend = (path: number[], at: number): number[][] =>
    at === target
      ? [path]
      : lists[at]
          .filter(([next, cost]) => !path.includes(next) && distances[at] + cost === distances[next])
          .flatMap(([next]) => extend([...path, next], next));
  return extend([source], source);
}

export function slowWalks(lists: Lists, source: number, length: number): bigint[] {
  let counts = lists.map((_, id): bigint => (id === source ? 1n : 0n));
  for (let made = 0; made < length; made++) {
    const next = lists.map(() => 0n);
    for (const [vertex, edges] of lists.entries()) {
      if (counts[vertex] !== 0n) for (const [target, times] of edges) next[target] += counts[vertex] * BigInt(times);
    }
    counts = next;
  }
  return counts;
}

/** Tries every order of the vertices. */
export function slowHasTour(lists: Lists, vertices: number[], closed: boolean, start?: number): boolean {
  const extend = (path: number[]): boolean => {
    const at = path[path.length - 1];
    const onward = lists[at].map(([target]) => target).filter((target) => target !== at);
    if (path.length === vertices.length) return !closed || onward.includes(path[0]);
    return onward.some((target) => !path.includes(target) && extend([...path, target]));
  };
  return (start === undefined ? vertices : [start]).some((first) => extend([first]));
}

export function squaresAlong(route: Route): Square[] {
  return [...route.batches(1000)].flatMap(({ x, y }) => x.map((column, index) => ({ x: column, y: y[index] })));
}

/** The route's cost, or NaN unless it is made of legal moves between the two ends. */
export function costAlong(board: Board, route: Route, source: Square, target: Square): number {
  const squares = squaresAlong(route);
  const legs = `${board.leaper.a} ${board.leaper.b}`;
  const isAt = (square: Square | undefined, end: Square): boolean => square?.x === end.x && square.y === end.y;
  if (squares.length !== route.length || !isAt(squares[0], source) || !isAt(squares.at(-1), target)) return Number.NaN;
  return squares.slice(1).reduce((cost, { x, y }, index) => {
    const jump = [Math.abs(x - squares[index].x), Math.abs(y - squares[index].y)].sort((p, q) => p - q);
    return jump.join(" ") === legs ? cost + board.costAt(x, y) : Number.NaN;
  }, 0);
}

export const LEAPERS: [number, number][] = [
  [1, 2],
  [0, 1],
  [1, 1],
  [1, 3],
  [2, 3],
  [1, 4],
  [2, 4],
  [0, 2],
  [3, 4],
];

export function pick<T>(random: Random, items: ArrayLike<T>): T {
  return items[random.below(items.length)];
}

/** A map of characters drawn from `palette`, whose A1 is free. */
export function randomMapBoard(random: Random, maxSide: number, palette: string, leaper?: [number, number]): Board {
  const [width, height] = [1 + random.below(maxSide), 1 + random.below(maxSide)];
  const rows = Array.from({ length: height }, () => Array.from({ length: width }, () => pick(random, palette)));
  rows[height - 1][0] = ".";
  return new Board({ map: readMap(rows.map((row) => row.join("")).join("\n")), leaper });
}

export function randomCells(random: Random, maxSize: number, palette: number[], symmetric: boolean): number[][] {
  const size = 1 + random.below(maxSize);
  const cells = Array.from({ length: size }, () => Array.from({ length: size }, () => pick(random, palette)));
  return symmetric ? cells.map((row, i) => row.map((cell, j) => (j < i ? cells[j][i] : cell))) : cells;
}

export function listsOfCells(cells: number[][]): Lists {
  return cells.map((row) => row.flatMap((cell, target): Lists[number] => (cell === 0 ? [] : [[target, cell]])));
}

export function csvOf(cells: unknown[][], separator = ","): string {
  return cells.map((row) => `${row.join(separator)}\n`).join("");
}

export function failureOf(action: () => unknown): PuzzledError {
  try {
    action();
  } catch (error) {
    if (error instanceof PuzzledError) return error;
    throw error;
  }
  return expect.unreachable("it was expected to throw");
}

/** Each edge as "from>to", with "=number" unless that is 1. */
export function edgesOf(network: Network): string {
  const { offsets, targets, weights } = network.edges;
  const edges = Array.from(targets, (target, edge) => {
    const weight = weights?.[edge] ?? 1;
    return `${network.nameOf(offsets.findIndex((offset) => offset > edge) - 1)}>${network.nameOf(target)}${weight === 1 ? "" : `=${weight}`}`;
  });
  return `${network.size}: ${edges.sort().join(" ")}`;
}
