import { inDomain } from "../../model/domain.js";
import { Permutation } from "../implicit/permutation.js";
import type { Trajectory } from "../trajectory.js";
import type { Neighbourhood } from "./neighbourhood.js";

/** Reads a permutation's variables as a sequence, such as an order of jobs, and turns a stretch of it round. */
export function reverseStretch(trajectory: Trajectory): Neighbourhood {
  return reorder(trajectory, (length) => (at) => length - 1 - at);
}

/** Reads a permutation's variables as a sequence, and moves one to three neighbours to another place in it. */
export function shiftStretch(trajectory: Trajectory): Neighbourhood {
  return reorder(trajectory, (length) => {
    const moved = 1 + trajectory.random.below(Math.min(3, length - 1));
    const turn = trajectory.random.below(2) === 0 ? moved : length - moved;
    return (at) => (at + turn) % length;
  });
}

/** A longer stretch costs more to evaluate than its move is likely to be worth. */
const MAX_STRETCH = 256;

/** `plan` says, for a stretch of some length, from which place each place takes its value. */
function reorder(
  { space, state, random }: Trajectory,
  plan: (length: number) => (at: number) => number,
): Neighbourhood {
  return (move) => {
    const implicit = space.implicitOf(space.anyVariable());
    if (!(implicit instanceof Permutation) || implicit.variables.length < 3) return false;
    const { variables } = implicit;
    const length = 2 + Math.floor((Math.min(variables.length, MAX_STRETCH) - 1) ** random.fraction());
    const first = random.below(variables.length - length + 1);
    const sourceOf = plan(length);
    move.clear();
    state.meter.steps += length >> 1;
    for (let at = 0; at < length; at++) {
      const value = state.values[variables[first + sourceOf(at)]];
      if (!inDomain(space.model, variables[first + at], value)) return false;
      move.add(variables[first + at], value);
    }
    return true;
  };
}
