import type { Trajectory } from "../trajectory.js";
import type { Neighbourhood } from "./neighbourhood.js";

/** The longest run of variables that is swapped at once. */
const MAX_RUN = 8;

/** Two variables that meet in some constraint swap values, which leaves sums and counts over both as they were. */
export function swap(trajectory: Trajectory): Neighbourhood {
  return swapRuns(trajectory, () => 1);
}

/** As `swap`, with the variables that follow each of the two: in a grid, two rows swap a run of columns. */
export function swapRun(trajectory: Trajectory): Neighbourhood {
  return swapRuns(trajectory, () => 2 + trajectory.random.below(MAX_RUN - 1));
}

function swapRuns(trajectory: Trajectory, drawLength: () => number): Neighbourhood {
  const { space, state } = trajectory;
  return (move) => {
    const a = space.anyVariable();
    const b = partnerOf(trajectory, a);
    const length = Math.min(drawLength(), Math.abs(a - b));
    move.clear();
    state.meter.steps += 2;
    for (let at = 0; at < length && space.canSwap(a + at, b + at); at++) {
      if (state.values[a + at] === state.values[b + at]) continue;
      move.add(a + at, state.values[b + at]);
      move.add(b + at, state.values[a + at]);
    }
    return move.size > 0;
  };
}

/**
 * A slot of the variable's implicit constraint, or else one reached by going up to an invariant with other inputs, and
 * down again.
 */
function partnerOf({ network, space, random }: Trajectory, variable: number): number {
  const members = space.implicitOf(variable)?.variables;
  if (members) return members[random.below(members.length)];
  const { invariants, starts, readers, outputs, sources } = network.graph;
  let invariant = -1;
  for (let slot = variable; slot >= 0 && starts[slot] < starts[slot + 1]; slot = outputs[invariant]) {
    invariant = readers[2 * (starts[slot] + random.below(starts[slot + 1] - starts[slot]))];
    if (invariants[invariant].inputs.length > 1 && random.below(4) !== 0) break;
  }
  let partner = variable;
  for (; invariant >= 0 && invariants[invariant].inputs.length > 0; invariant = sources[partner]) {
    partner = invariants[invariant].inputs[random.below(invariants[invariant].inputs.length)];
  }
  return partner;
}
