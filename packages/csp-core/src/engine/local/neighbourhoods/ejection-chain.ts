import { Move } from "../network/move.js";
import type { Trajectory } from "../trajectory.js";
import type { Neighbourhood } from "./neighbourhood.js";
import { followHint } from "./single.js";

/** The most repairs that follow the first move. */
const MAX_LINKS = 4;

/**
 * An ejection chain: a first move, then a repair of a constraint that it broke, then a repair of what that broke, and
 * so on. The links are made on trial and taken back, so that each repair sees the ones before it.
 */
export function ejectionChain(trajectory: Trajectory, begin: Neighbourhood): Neighbourhood {
  const { network, state, random } = trajectory;
  const link = new Move();
  const undo = new Move();
  return (move) => {
    if (!begin(link)) return false;
    undo.clear();
    for (let links = 1 + random.below(MAX_LINKS); ; links--) {
      network.evaluate(link);
      const harmed = network.worsenedConstraint();
      for (let at = 0; at < link.size; at++) {
        const variable = link.variables[at];
        if (undo.indexOf(variable) < 0) undo.add(variable, state.values[variable]);
      }
      trajectory.makeTrial(link);
      if (links === 0 || harmed < 0 || !followHint(trajectory, harmed, link)) break;
    }
    move.clear();
    for (let at = 0; at < undo.size; at++) {
      const value = state.values[undo.variables[at]];
      if (value !== undo.values[at]) move.add(undo.variables[at], value);
    }
    network.evaluate(undo);
    trajectory.makeTrial(undo);
    return move.size > 0;
  };
}
