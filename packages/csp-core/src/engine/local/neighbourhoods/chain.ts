import { Move } from "../network/move.js";
import type { Walk } from "../walk.js";
import type { Neighbourhood } from "./neighbourhood.js";
import { followAdvice } from "./single.js";

/** The most repairs that follow the first move. */
const MAX_LINKS = 4;

/**
 * An ejection chain: a first move, then a repair of a rule that it broke, then a repair of what that broke, and so on.
 * The links are made on trial and taken back, so that each repair sees the ones before it.
 */
export function chain(walk: Walk, begin: Neighbourhood): Neighbourhood {
  const { network, board, random } = walk;
  const link = new Move();
  const undo = new Move();
  return (move) => {
    if (!begin(link)) return false;
    undo.clear();
    for (let links = 1 + random.below(MAX_LINKS); ; links--) {
      network.price(link);
      const harmed = network.worsenedRule();
      for (let at = 0; at < link.size; at++) {
        const variable = link.variables[at];
        if (undo.indexOf(variable) < 0) undo.add(variable, board.values[variable]);
      }
      walk.makeQuietly(link);
      if (links === 0 || harmed < 0 || !followAdvice(walk, harmed, link)) break;
    }
    move.clear();
    for (let at = 0; at < undo.size; at++) {
      const value = board.values[undo.variables[at]];
      if (value !== undo.values[at]) move.add(undo.variables[at], value);
    }
    network.price(undo);
    walk.makeQuietly(undo);
    return move.size > 0;
  };
}
