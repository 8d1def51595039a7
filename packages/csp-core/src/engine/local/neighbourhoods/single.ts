import type { Move } from "../network/move.js";
import type { Walk } from "../walk.js";
import type { Neighbourhood } from "./neighbourhood.js";

/** Gives any variable any other value. */
export function reassign({ space }: Walk): Neighbourhood {
  return (move) => {
    const variable = space.anyVariable();
    return space.assign(variable, space.otherValue(variable), move);
  };
}

/** Moves a variable up or down. Steps of every order of size are equally likely. */
export function nudge({ space, board, random }: Walk): Neighbourhood {
  return (move) => {
    const variable = space.anyVariable();
    const step = Math.floor((board.high[variable] - board.low[variable]) ** (random.fraction() ** 2));
    return space.assign(
      variable,
      space.snap(variable, board.values[variable] + (random.below(2) === 0 ? step : -step)),
      move,
    );
  };
}

/** Does what a broken rule, or the goal, advises. */
export function repair(walk: Walk): Neighbourhood {
  const { broken } = walk.network;
  return (move) => broken.size > 0 && followAdvice(walk, broken.draw(walk.random), move);
}

/** Sets `move` to one that a broken rule advises. */
export function followAdvice({ network, space }: Walk, rule: number, move: Move): boolean {
  const { slot, value } = network.blame(rule);
  return (
    space.canMove(slot) &&
    space.assign(slot, Number.isNaN(value) ? space.otherValue(slot) : space.snap(slot, value), move)
  );
}
