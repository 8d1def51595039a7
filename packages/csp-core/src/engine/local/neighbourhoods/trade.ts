import type { Walk } from "../walk.js";
import type { Neighbourhood } from "./neighbourhood.js";

/** The longest run of variables that is traded at once. */
const MAX_RUN = 8;

/** Two variables that meet in some constraint trade values, which leaves sums and counts over both as they were. */
export function trade(walk: Walk): Neighbourhood {
  return tradeRuns(walk, () => 1);
}

/** As `trade`, with the variables that follow each of the two: in a grid, two rows trade a run of columns. */
export function tradeRun(walk: Walk): Neighbourhood {
  return tradeRuns(walk, () => 2 + walk.random.below(MAX_RUN - 1));
}

function tradeRuns(walk: Walk, drawLength: () => number): Neighbourhood {
  const { space, board } = walk;
  return (move) => {
    const a = space.anyVariable();
    const b = fellowOf(walk, a);
    const length = Math.min(drawLength(), Math.abs(a - b));
    move.clear();
    board.work += 2;
    for (let at = 0; at < length && space.canTrade(a + at, b + at); at++) {
      if (board.values[a + at] === board.values[b + at]) continue;
      move.add(a + at, board.values[b + at]);
      move.add(b + at, board.values[a + at]);
    }
    return move.size > 0;
  };
}

/** A slot of the variable's structure, or else one reached by going up to a gauge with other inputs, and down again. */
function fellowOf({ network, space, random }: Walk, variable: number): number {
  const members = space.structureOf(variable)?.variables;
  if (members) return members[random.below(members.length)];
  const { gauges, starts, readers, outputs, sources } = network.graph;
  let gauge = -1;
  for (let slot = variable; slot >= 0 && starts[slot] < starts[slot + 1]; slot = outputs[gauge]) {
    gauge = readers[2 * (starts[slot] + random.below(starts[slot + 1] - starts[slot]))];
    if (gauges[gauge].inputs.length > 1 && random.below(4) !== 0) break;
  }
  let fellow = variable;
  for (; gauge >= 0 && gauges[gauge].inputs.length > 0; gauge = sources[fellow]) {
    fellow = gauges[gauge].inputs[random.below(gauges[gauge].inputs.length)];
  }
  return fellow;
}
