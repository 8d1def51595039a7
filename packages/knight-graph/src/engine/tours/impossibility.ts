// Proofs that there is no tour, which need no search.
import type { Board } from "../board/board.js";
import type { Square } from "../board/square.js";
import { type Adjacency, degreeOf, depthsFrom } from "../network/adjacency.js";

export type NoTourReason =
  | "NOT_CONNECTED"
  | "COLOR_COUNT"
  | "START_COLOR"
  | "DEAD_ENDS"
  | "FOUR_ROWS"
  | "SMALL_BOARD"
  | "NO_CYCLE_COVER"
  | "EXHAUSTED";

export interface NoTour {
  status: "impossible";
  reason: NoTourReason;
  explanation: string;
}

export function noTour(reason: NoTourReason, explanation: string): NoTour {
  return { status: "impossible", reason, explanation };
}

/** Rules a tour out from the board's size and its listed squares alone, and so at once however large the board is. */
export function ruleOutByShape(board: Board, closed: boolean, start: Square | undefined): NoTour | undefined {
  if (board.cells) return undefined;
  const { a, b, spacing, isKnight } = board.leaper;
  const short = Math.min(board.width, board.height);
  const long = Math.max(board.width, board.height);
  const blocked = board.obstacles.filter(({ cost }) => cost === Infinity);
  if (board.area <= 4 * blocked.length + 1) return undefined;
  const piece = isKnight ? "a knight" : `a (${a},${b}) leaper`;
  if (spacing > 1 || (a + b) % 2 === 0)
    return noTour("NOT_CONNECTED", `${piece} reaches only some of any board's squares`);
  // Knuth, "Leaper graphs", 1994.
  if (blocked.length === 0 && a > 0 && (short < a + b || long < 2 * b)) {
    return noTour("NOT_CONNECTED", `${piece} cannot reach every square of a board smaller than ${a + b}x${2 * b}`);
  }
  const signOf = ({ x, y }: Square): number => ((x + y) % 2 === 0 ? 1 : -1);
  const surplus = blocked.reduce((sum, square) => sum - signOf(square), (short % 2) * (long % 2));
  const byColour = ruleOutByColour(surplus, closed, start && signOf(start));
  if (byColour || !isKnight || blocked.length > 0) return byColour;
  if (short === 4 && closed) {
    return noTour(
      "FOUR_ROWS",
      "on a board four squares across, a closed tour would alternate between the outer and inner lines as it does between the colours, and so miss half of the squares",
    );
  }
  const line = board.height === 4 ? start?.y : start?.x;
  if (short === 4 && (line === 1 || line === 2)) {
    return noTour("FOUR_ROWS", "on a board four squares across, every tour starts and ends on the two outer lines");
  }
  // Schwenk, 1991, for the closed tours.
  if ((closed ? ["3x4", "3x6", "3x8"] : ["3x5", "3x6", "4x4"]).includes(`${short}x${long}`)) {
    return noTour(
      "SMALL_BOARD",
      `${board} is one of the few that are too small for ${closed ? "a closed" : "any"} tour`,
    );
  }
  return undefined;
}

/**
 * Rules a tour out by the counts of the two colours of a bipartite graph. `surplus` is how many more vertices have the
 * sign 1 than the sign -1, where each move changes the sign.
 */
export function ruleOutByColour(surplus: number, closed: boolean, startSign: number | undefined): NoTour | undefined {
  const excess = Math.abs(surplus);
  if (excess > (closed ? 0 : 1)) {
    const allowed = closed ? "a closed tour needs as many of each" : "a tour can take at most one more";
    return noTour(
      "COLOR_COUNT",
      `every move changes colour, and one colour has ${excess} more than the other; ${allowed}`,
    );
  }
  if (startSign === -surplus) {
    return noTour("START_COLOR", "every move changes colour, so a tour must start on the colour that has one more");
  }
  return undefined;
}

/** The graph of a tour. */
export interface TourGraph {
  /** Without loops. */
  edges: Adjacency;
  incoming: Adjacency;
  directed: boolean;
  closed: boolean;
  start: number | undefined;
}

/** Rules a tour out from the vertices' degrees, and from what can be reached. */
export function ruleOutByDegrees(graph: TourGraph, nameOf: (id: number) => string): NoTour | undefined {
  const { edges, incoming, directed, closed, start } = graph;
  if (edges.size === 1) return closed ? noTour("DEAD_ENDS", "there is no move to close a tour with") : undefined;
  if (!directed || closed || start !== undefined) {
    const origin = start ?? 0;
    const missed = depthsFrom(edges, origin).indexOf(-1);
    if (missed >= 0) return noTour("NOT_CONNECTED", `no path leads from ${nameOf(origin)} to ${nameOf(missed)}`);
    const stranded = directed && closed ? depthsFrom(incoming, origin).indexOf(-1) : -1;
    if (stranded >= 0) return noTour("NOT_CONNECTED", `no path leads from ${nameOf(stranded)} to ${nameOf(origin)}`);
  }
  const tooMany = (ids: number[], allowed: number, fault: string): NoTour | undefined => {
    if (ids.length <= allowed) return undefined;
    return noTour(
      "DEAD_ENDS",
      `${fault}: ${ids
        .slice(0, allowed + 1)
        .map(nameOf)
        .join(", ")}`,
    );
  };
  if (directed) {
    return (
      tooMany(withDegree(incoming, 0), 1, "a tour has one start, but no move leads to any of these") ??
      tooMany(withDegree(edges, 0), 1, "a tour has one end, but no move leads from any of these")
    );
  }
  const tips = edges.size === 2 ? [] : withDegree(edges, 1);
  if (closed) return tooMany(tips, 0, "a closed tour needs two moves at every stop, and this has one");
  const ends = start === undefined || tips.includes(start) ? tips : [start, ...tips];
  return tooMany(ends, 2, "a tour has two ends, but each of these is its start or has only one move");
}

export function withDegree(edges: Adjacency, degree: number): number[] {
  const ids: number[] = [];
  for (let id = 0; id < edges.size; id++) if (degreeOf(edges, id) === degree) ids.push(id);
  return ids;
}
