import { Random } from "@puzzled/runtime";
import { Board } from "../board/board.js";
import type { Square, Window } from "../board/square.js";
import type { Budget } from "../budget.js";
import { backtrack } from "./backtrack.js";
import type { NoTour } from "./impossibility.js";
import { DX, DY, Links, moveBetween } from "./links.js";
import { searchTour } from "./search.js";
import { type SquaresGraph, squaresGraph } from "./squares-graph.js";

const STEPS_PER_PATH = 2000;

/** A tour of a small board, as links. */
export function tourOfBlock(
  width: number,
  height: number,
  start: Square,
  closed: boolean,
  random: Random,
  budget: Budget,
): Links | NoTour {
  const board = new Board({ width, height });
  const { edges } = squaresGraph(board, budget);
  const graph = { edges, incoming: edges, directed: false, closed, start: start.y * width + start.x };
  const order = searchTour(graph, (id) => board.nameOf(id % width, Math.floor(id / width)), random, budget);
  if ("status" in order) return order;
  return linksThrough(width, height, closed ? [...order, order[0]] : [...order]);
}

function linksThrough(width: number, height: number, places: number[]): Links {
  const links = new Links(width, height);
  const squares = places.map((place) => ({ x: place % width, y: Math.floor(place / width) }));
  for (let index = 1; index < squares.length; index++) {
    const from = squares[index - 1];
    links.toggle(from.x, from.y, moveBetween(from, squares[index]));
  }
  return links;
}

/**
 * A block of the board, or part of one, that can be spliced into a tour. It caches the knight's paths that visit each
 * of its squares once, by their two ends.
 */
export class Patch {
  private readonly graph: SquaresGraph;
  private readonly paths = new Map<number, Links | undefined>();

  constructor(
    readonly width: number,
    readonly height: number,
    leftOut: Square[],
    private readonly budget: Budget,
  ) {
    this.graph = squaresGraph(new Board({ width, height, blocked: leftOut }), budget);
  }

  /**
   * Splices the patch into the tour in `links`: a nearby move u-v of the tour is replaced by a path that starts
   * at u, covers the patch, and ends at v. False if no move will do.
   */
  graft(links: Links, block: Window): boolean {
    for (const place of this.graph.places) {
      const x = block.x + (place % this.width);
      const y = block.y + Math.floor(place / this.width);
      for (let entry = 0; entry < 8; entry++) {
        const doorX = x - DX[entry];
        const doorY = y - DY[entry];
        const used = links.at(doorX, doorY);
        for (let cut = 0; used >> cut !== 0; cut++) {
          if ((used & (1 << cut)) === 0) continue;
          const otherX = doorX + DX[cut];
          const otherY = doorY + DY[cut];
          for (let exit = 0; exit < 8; exit++) {
            const path = this.pathBetween(place, otherX + DX[exit] - block.x, otherY + DY[exit] - block.y);
            if (!path) continue;
            links.stamp(path, block.x, block.y);
            links.toggle(doorX, doorY, cut);
            links.toggle(doorX, doorY, entry);
            links.toggle(otherX, otherY, exit);
            return true;
          }
        }
      }
    }
    return false;
  }

  private pathBetween(first: number, lastX: number, lastY: number): Links | undefined {
    const { width, height, budget } = this;
    const { edges, ids, places } = this.graph;
    const last = lastY * width + lastX;
    if (lastX < 0 || lastY < 0 || lastX >= width || lastY >= height || ids[last] < 0) return undefined;
    const key = first * ids.length + last;
    if (!this.paths.has(key)) {
      const graph = { edges, incoming: edges, directed: false, closed: false };
      const order = backtrack(graph, {
        start: ids[first],
        end: ids[last],
        maxSteps: STEPS_PER_PATH,
        random: new Random(key),
        budget,
      });
      this.paths.set(
        key,
        typeof order === "string"
          ? undefined
          : linksThrough(
              width,
              height,
              [...order].map((id) => places[id]),
            ),
      );
    }
    return this.paths.get(key);
  }
}
