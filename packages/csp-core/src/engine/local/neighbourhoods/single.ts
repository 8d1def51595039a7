import type { Move } from "../network/move.js";
import type { Trajectory } from "../trajectory.js";
import type { Neighbourhood } from "./neighbourhood.js";

/** Gives any variable any other value. */
export function reassign({ space }: Trajectory): Neighbourhood {
  return (move) => {
    const variable = space.anyVariable();
    return space.assign(variable, space.otherValue(variable), move);
  };
}

/** Moves a variable up or down. Steps of every order of size are equally likely. */
export function shiftValue({ space, state, random }: Trajectory): Neighbourhood {
  return (move) => {
    const variable = space.anyVariable();
    const step = Math.floor((state.high[variable] - state.low[variable]) ** (random.fraction() ** 2));
    return space.assign(
      variable,
      space.snap(variable, state.values[variable] + (random.below(2) === 0 ? step : -step)),
      move,
    );
  };
}

/** Follows the repair hint of a violated constraint, or of the objective bound. */
export function repair(trajectory: Trajectory): Neighbourhood {
  const { violated } = trajectory.network;
  return (move) => violated.size > 0 && followHint(trajectory, violated.draw(trajectory.random), move);
}

/** Sets `move` to one that follows a violated constraint's repair hint. */
export function followHint({ network, space }: Trajectory, rule: number, move: Move): boolean {
  const { slot, value } = network.findRepair(rule);
  return (
    space.canMove(slot) &&
    space.assign(slot, Number.isNaN(value) ? space.otherValue(slot) : space.snap(slot, value), move)
  );
}
