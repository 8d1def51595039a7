import type { Board } from "./board/board.js";
import type { Square } from "./board/square.js";
import type { Network } from "./network/network.js";

/** Anything that can be asked about: a leaper on a board, or a graph read from a matrix or an edge list. */
export type Graph = Board | Network;

/** A name such as "G3", "-3,4" or a label; or a square's coordinates. */
export type Vertex = string | Square;
