import { InputError, limitExceeded, option, quote } from "@puzzled/runtime";
import type { Board } from "../board/board.js";
import { type Square, SquareIds } from "../board/square.js";
import type { Budget } from "../budget.js";
import { type Adjacency, depthsFrom, reversed, type Weight } from "../network/adjacency.js";
import type { Network } from "../network/network.js";
import { planeDistanceOf } from "../sparse/plane-distance.js";

/** Just the vertices that a walk from the source to the target can visit. The source is vertex 0. */
export interface WalkGraph {
  /** Its weights are whole numbers. */
  edges: Adjacency;
  target: number;
  /** By vertex, the fewest moves from the source. They never fall as the ids rise. */
  depths: Int32Array;
  /** By vertex, the fewest moves to the target. */
  remaining: Int32Array;
  /** Whether the matrix equals its transpose, and has no negative cell. */
  undirected: boolean;
}

const BYTES_PER_SQUARE = 250;
const SQUARES_PER_CHECK = 4096;

/** Absent when there is no such walk. `checkSize` hears how many squares are held so far, and may throw. */
export function walkGraphOfBoard(
  board: Board,
  source: Square,
  target: Square,
  length: number,
  budget: Budget,
  checkSize: (squares: number) => void,
): WalkGraph | undefined {
  const onPlane = planeDistanceOf(board.leaper);
  const squares = new SquareIds();
  const depths = [0];
  const offsets = [0];
  const targets: number[] = [];
  squares.add(source.x, source.y);
  for (let id = 0; id < squares.size; id++) {
    if ((id + 1) % SQUARES_PER_CHECK === 0) {
      const { maxVertices } = budget.limits;
      if (squares.size > maxVertices)
        throw limitExceeded("maxVertices", maxVertices, "the walks reach too many squares");
      checkSize(squares.size);
      budget.reserve(SQUARES_PER_CHECK * BYTES_PER_SQUARE);
    }
    budget.spend(1000);
    for (const { dx, dy } of board.leaper.moves) {
      const x = squares.x[id] + dx;
      const y = squares.y[id] + dy;
      if (board.costAt(x, y) === Infinity) continue;
      let next = squares.find(x, y);
      if (next === undefined) {
        if (depths[id] + 1 + onPlane(target.x - x, target.y - y) > length) continue;
        next = squares.add(x, y);
        depths.push(depths[id] + 1);
      }
      targets.push(next);
    }
    offsets.push(targets.length);
  }
  const end = squares.find(target.x, target.y);
  if (end === undefined) return undefined;
  const edges = { size: squares.size, offsets: Int32Array.from(offsets), targets: Int32Array.from(targets) };
  const remaining = depthsFrom(reversed(edges), end);
  return { edges, target: end, depths: Int32Array.from(depths), remaining, undirected: true };
}

/** Absent when there is no such walk. */
export function walkGraphOfNetwork(
  network: Network,
  source: number,
  target: number,
  budget: Budget,
): WalkGraph | undefined {
  const all = multiplicitiesOf(network);
  budget.reserve(64 * network.size + 32 * all.targets.length);
  const depths = depthsFrom(all, source);
  if (depths[target] < 0) return undefined;
  const remaining = depthsFrom(network.reversedEdges, target);
  const kept = Array.from(depths.keys()).filter((id) => depths[id] >= 0 && remaining[id] >= 0);
  kept.sort((first, second) => depths[first] - depths[second]);
  const newIds = new Int32Array(network.size).fill(-1);
  for (const [index, id] of kept.entries()) newIds[id] = index;
  const offsets = [0];
  const targets: number[] = [];
  const weights: Weight[] | undefined = all.weights && [];
  for (const id of kept) {
    budget.spend(20 * (1 + all.offsets[id + 1] - all.offsets[id]));
    for (let edge = all.offsets[id]; edge < all.offsets[id + 1]; edge++) {
      if (newIds[all.targets[edge]] < 0) continue;
      targets.push(newIds[all.targets[edge]]);
      weights?.push(all.weights?.[edge] ?? 1);
    }
    offsets.push(targets.length);
  }
  const turned = network.reversedEdges.weights;
  return {
    edges: { size: kept.length, offsets: Int32Array.from(offsets), targets: Int32Array.from(targets), weights },
    target: newIds[target],
    depths: Int32Array.from(kept, (id) => depths[id]),
    remaining: Int32Array.from(kept, (id) => remaining[id]),
    undirected:
      !network.directed && (all.weights ?? []).every((weight, edge) => weight > 0 && weight === turned?.[edge]),
  };
}

/** The edges, each weighted by how many it counts as. */
export function multiplicitiesOf(network: Network): Adjacency {
  const { edges } = network;
  if (network.weighted) return { ...edges, weights: undefined };
  const edge = edges.weights?.findIndex((weight) => typeof weight === "number" && !Number.isInteger(weight)) ?? -1;
  if (edge < 0) return edges;
  const source = network.nameOf(edges.offsets.findIndex((offset) => offset > edge) - 1);
  const value = String(edges.weights?.[edge]);
  const where = `the edge from ${quote(source)} to ${quote(network.nameOf(edges.targets[edge]))}`;
  throw new InputError(
    "NOT_WHOLE_NUMBER",
    `${where} is ${value}, but walks multiply whole numbers; ${option("weighted")} reads cells as costs, and counts each edge once`,
    { value, expected: "a whole number" },
  );
}
