import { WeightedScheduler, type Work } from "@puzzled/runtime";
import type { LocalOptions } from "../search.js";
import type { Ending } from "./incumbent.js";
import { Annealing } from "./strategies/annealing.js";
import { MinConflicts } from "./strategies/min-conflicts.js";
import type { Strategy } from "./strategies/strategy.js";
import { Tabu } from "./strategies/tabu.js";
import type { Trajectory } from "./trajectory.js";

/**
 * The first rounds get this much work, and this much more for each variable and for each input of an invariant. Each
 * later one gets more than the last.
 */
const FIRST_WORK = 20_000;
const WORK_PER_ITEM = 130;
const GROWTH = 1.3;

/** Once there is a solution, one round in this many starts from a fresh assignment, and the rest from the best one. */
const FRESH_EVERY = 4;

/** A round may run over its budget while it keeps improving, up to this many times the budget. */
const MAX_OVERRUN = 3;

/** A strategy with its share of one phase. The first phase looks for a solution, and the second lowers the cost. */
interface Part {
  readonly strategy: Strategy;
  /** Its share of the work, relative to the other parts. */
  readonly share: number;
  /** Whether it needs restarts to leave a bad region. Annealing reheats instead. */
  readonly restarts: boolean;
}

/**
 * `auto`'s shares for min-conflicts, annealing and tabu, by worker index. Worker 0 runs them all, and each further
 * worker favours one. Min-conflicts and tabu usually find a first solution soonest, and annealing usually finds the
 * cheapest.
 */
const SHARES = {
  rules: [
    [3, 2, 3],
    [0, 1, 0],
    [0, 0, 1],
    [1, 0, 0],
  ],
  cost: [
    [0, 7, 1],
    [0, 1, 0],
    [1, 2, 4],
    [0, 1, 0],
  ],
} as const;

/** Searches for a solution, and then for cheaper ones. */
export function* searchInRounds(trajectory: Trajectory, options: LocalOptions): Work<Ending> {
  const { incumbent, space, objective } = trajectory;
  yield* trajectory.begin(incumbent.offered ?? space.model.start);
  if (space.movable.length === 0) return trajectory.isDone ? "exhausted" : "gave-up";
  // A cost that is a maximum, such as a makespan, is lowered by solving ever tighter satisfaction problems.
  yield* runRounds(trajectory, partsFor(trajectory, "rules", options), () =>
    objective.isBottleneck ? trajectory.isDone : incumbent.bound < Infinity,
  );
  if (!trajectory.isDone) yield* runRounds(trajectory, partsFor(trajectory, "cost", options), () => trajectory.isDone);
  return "exhausted";
}

function partsFor(trajectory: Trajectory, subject: "rules" | "cost", { algorithm, workerIndex }: LocalOptions): Part[] {
  const shares = SHARES[subject][workerIndex % SHARES[subject].length];
  const makers = [
    { name: "min-conflicts", restarts: true, make: () => new MinConflicts(trajectory) },
    { name: "annealing", restarts: false, make: () => new Annealing(trajectory, subject) },
    { name: "tabu", restarts: true, make: () => new Tabu(trajectory) },
  ];
  const parts = makers.flatMap(({ name, restarts, make }, index) => {
    const share = algorithm === "auto" ? shares[index] : Number(algorithm === name);
    return share > 0 ? [{ strategy: make(), share, restarts }] : [];
  });
  return parts.sort((a, b) => b.share - a.share);
}

/** Gives the next round to the part that is furthest behind its share, until the phase is over. */
function* runRounds(trajectory: Trajectory, parts: readonly Part[], isOver: () => boolean): Work {
  const { incumbent, state, space, network } = trajectory;
  const firstWork = FIRST_WORK + WORK_PER_ITEM * (space.movable.length + network.graph.readers.length / 2);
  const { meter } = state;
  const scheduler = new WeightedScheduler<Part & { work: number }>();
  for (const part of parts) scheduler.add({ ...part, work: firstWork });
  for (let round = 0, turn = scheduler.next(); turn && !isOver(); round++, turn = scheduler.next()) {
    const hasSolution = incumbent.bound < Infinity;
    const startsFresh = round > 0 && turn.restarts && (!hasSolution || round % FRESH_EVERY === 0);
    if (startsFresh) yield* trajectory.restart(undefined);
    else if (hasSolution && (round > 0 || !network.feasible))
      yield* trajectory.restart(incumbent.offered ?? incumbent.best);
    const began = meter.steps;
    const end = parts.length > 1 && hasSolution ? began + MAX_OVERRUN * turn.work : Infinity;
    turn.strategy.begin(turn.work);
    while (!isOver() && !turn.strategy.isFinished && meter.steps < end) {
      advance(trajectory, turn.strategy, Math.min(end, meter.sliceEnd));
      yield;
    }
    scheduler.charge(turn, meter.steps - began, turn.share);
    turn.work *= GROWTH;
  }
}

function advance(trajectory: Trajectory, strategy: Strategy, until: number): void {
  const { incumbent, state } = trajectory;
  trajectory.review();
  // A new bound may end the phase. Leaving at once keeps the search independent of where its slices fall.
  const hadSolution = incumbent.bound < Infinity;
  while (
    state.meter.steps < until &&
    incumbent.steps < incumbent.stepLimit &&
    !trajectory.isDone &&
    !strategy.isFinished
  ) {
    incumbent.steps++;
    state.meter.steps++;
    strategy.step();
    if (!hadSolution && incumbent.bound < Infinity) return;
  }
}
