import type { LocalOptions } from "../search.js";
import { Annealing } from "./strategies/annealing.js";
import { MinConflicts } from "./strategies/min-conflicts.js";
import type { Strategy } from "./strategies/strategy.js";
import { Tabu } from "./strategies/tabu.js";
import { type Ending, sliceAfter, type Task } from "./task.js";
import type { Walk } from "./walk.js";

/**
 * The first rounds get this much work, and this much more for each variable and for each input of a gauge. Each later
 * one gets more than the last.
 */
const FIRST_WORK = 20_000;
const WORK_PER_ITEM = 130;
const GROWTH = 1.3;

/** Once there is a solution, rounds begin from the best one, but for one in this many. */
const FRESH_EVERY = 4;

/** A round that keeps improving a solution still makes way for the other strategies at this many times its work. */
const MAX_OVERRUN = 3;

/** A strategy's part in a phase of the search. */
interface Part {
  readonly strategy: Strategy;
  /** Its share of the work, relative to the other parts. */
  readonly share: number;
  /** Whether it needs fresh assignments to get away from a bad region, as annealing does not. */
  readonly restarts: boolean;
}

/**
 * `auto`'s shares for min-conflicts, annealing and tabu, by worker index. Lane 0 runs them all, and the next lanes each back
 * one. Focused repair is mostly the quickest way to a solution, and annealing mostly the best way to a cheap one.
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
export function* searchWalk(walk: Walk, options: LocalOptions): Task<Ending> {
  const { ledger, space, goal } = walk;
  yield* walk.restart(ledger.offered ?? space.model.start);
  if (space.movable.length === 0) return walk.isDone ? "exhausted" : "gave-up";
  // A bottleneck is lowered by solving one tighter problem after another, which is work for the same strategies.
  yield* runRounds(walk, partsFor(walk, "rules", options), () =>
    goal.isBottleneck ? walk.isDone : ledger.bound < Infinity,
  );
  if (!walk.isDone) yield* runRounds(walk, partsFor(walk, "cost", options), () => walk.isDone);
  return "exhausted";
}

function partsFor(walk: Walk, subject: "rules" | "cost", { algorithm, workerIndex }: LocalOptions): Part[] {
  const shares = SHARES[subject][workerIndex % SHARES[subject].length];
  const makers = [
    { name: "min-conflicts", restarts: true, make: () => new MinConflicts(walk) },
    { name: "annealing", restarts: false, make: () => new Annealing(walk, subject) },
    { name: "tabu", restarts: true, make: () => new Tabu(walk) },
  ];
  const parts = makers.flatMap(({ name, restarts, make }, index) => {
    const share = algorithm === "auto" ? shares[index] : Number(algorithm === name);
    return share > 0 ? [{ strategy: make(), share, restarts }] : [];
  });
  return parts.sort((a, b) => b.share - a.share);
}

/** Gives the next round to the part that is furthest behind its share, until the phase is over. */
function* runRounds(walk: Walk, parts: readonly Part[], isOver: () => boolean): Task {
  const { ledger, board, space, network } = walk;
  const firstWork = FIRST_WORK + WORK_PER_ITEM * (space.movable.length + network.graph.readers.length / 2);
  const turns = parts.map((part) => ({ ...part, spent: 0, work: firstWork }));
  for (let round = 0; !isOver(); round++) {
    const turn = turns.reduce((a, b) => (b.spent / b.share < a.spent / a.share ? b : a));
    const hasSolution = ledger.bound < Infinity;
    const startsFresh = round > 0 && turn.restarts && (!hasSolution || round % FRESH_EVERY === 0);
    if (startsFresh) yield* walk.restart(undefined);
    else if (hasSolution && (round > 0 || !network.feasible)) yield* walk.restart(ledger.offered ?? ledger.best);
    const began = board.work;
    const end = parts.length > 1 && hasSolution ? began + MAX_OVERRUN * turn.work : Infinity;
    turn.strategy.begin(turn.work);
    while (!isOver() && !turn.strategy.isFinished && board.work < end) {
      const before = board.work;
      advance(walk, turn.strategy, Math.min(end, before + sliceAfter(before)));
      yield board.work - before;
    }
    turn.spent += board.work - began;
    turn.work *= GROWTH;
  }
}

function advance(walk: Walk, strategy: Strategy, until: number): void {
  const { ledger, board } = walk;
  walk.review();
  // A new bound may end the phase. Leaving at once keeps the search independent of where its slices fall.
  const hadSolution = ledger.bound < Infinity;
  while (board.work < until && ledger.steps < ledger.stepLimit && !walk.isDone && !strategy.isFinished) {
    ledger.steps++;
    board.work++;
    strategy.step();
    if (!hadSolution && ledger.bound < Infinity) return;
  }
}
