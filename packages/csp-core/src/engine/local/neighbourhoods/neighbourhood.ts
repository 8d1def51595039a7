import type { Move } from "../network/move.js";

/** A kind of move. It sets `move` to one of that kind at random, or returns false if this try found none. */
export type Neighbourhood = (move: Move) => boolean;
