import type { Board } from "../board/board.js";
import type { Budget } from "../budget.js";
import type { Adjacency } from "../network/adjacency.js";

/** A finite board's free squares as a graph, numbered in the order A1, B1, ... */
export interface SquaresGraph {
  edges: Adjacency;
  /** By vertex, its square's place among all the squares: y × width + x. */
  places: Int32Array;
  /** By place, the vertex, or -1 where blocked. */
  ids: Int32Array;
}

export function squaresGraph(board: Board, budget: Budget): SquaresGraph {
  const { width, height } = board;
  const ids = new Int32Array(width * height).fill(-1);
  const places = new Int32Array(width * height);
  let size = 0;
  for (let place = 0; place < ids.length; place++) {
    budget.spend(20);
    if (board.costAt(place % width, Math.floor(place / width)) === Infinity) continue;
    places[size] = place;
    ids[place] = size++;
  }
  const moves = board.leaper.moves.toSorted((first, second) => first.dy - second.dy || first.dx - second.dx);
  const offsets = new Int32Array(size + 1);
  const targets = new Int32Array(size * moves.length);
  let count = 0;
  for (let id = 0; id < size; id++) {
    budget.spend(50);
    const x = places[id] % width;
    const y = (places[id] - x) / width;
    for (const { dx, dy } of moves) {
      const next = board.contains(x + dx, y + dy) ? ids[places[id] + dy * width + dx] : -1;
      if (next >= 0) targets[count++] = next;
    }
    offsets[id + 1] = count;
  }
  return { edges: { size, offsets, targets: targets.subarray(0, count) }, places: places.subarray(0, size), ids };
}
