import type { Board } from "../board/board.js";
import type { Network } from "../network/network.js";

export type { Vertex } from "../board/square.js";

/** Anything that can be asked about: a leaper on a board, or a graph read from a matrix or an edge list. */
export type Graph = Board | Network;
