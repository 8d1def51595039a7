import type { LocalOptions } from "../solve/search.js";
import { Annealing } from "./strategies/annealing.js";
import { MinConflicts } from "./strategies/min-conflicts.js";
import type { Strategy } from "./strategies/strategy.js";
import { Tabu } from "./strategies/tabu.js";
import type { Task } from "./task.js";
import type { Walk } from "./walk.js";

const P = (name: string, value: number): number => Number(process.env[name] ?? value);
const HOT = P("HOT", 0.1),
  COLD = P("COLD", 0.001);

/** How much work a strategy does between two yields. */
const SLICE = 20_000;

export function* searchWalk(walk: Walk, { algorithm }: LocalOptions): Task<"exhausted" | "gave-up"> {
  const { ledger, space } = walk;
  yield* walk.restart(ledger.offered ?? space.model.start);
  let work = 20_000 + 200 * space.movable.length;
  for (let round = 0; !walk.isDone && space.movable.length > 0; round++) {
    if (round > 0 && ledger.bound < Infinity) yield* walk.restart(ledger.offered ?? ledger.best);
    const name = algorithm === "auto" ? (round % 2 === 0 ? "min-conflicts" : "annealing") : algorithm;
    if (round > 0 && name !== "annealing" && ledger.bound === Infinity) yield* walk.restart(undefined);
    yield* pursue(
      walk,
      name === "annealing"
        ? new Annealing(walk, { work, hot: HOT, cold: COLD })
        : name === "tabu"
          ? new Tabu(walk, work)
          : new MinConflicts(walk, work),
    );
    work *= 1.5;
  }
  return walk.isDone ? "exhausted" : "gave-up";
}

/** Runs a strategy until it has finished, or nothing is left to improve. */
function* pursue(walk: Walk, strategy: Strategy): Task {
  while (!walk.isDone && !strategy.isFinished) {
    const before = walk.board.work;
    advance(walk, strategy, before + SLICE);
    yield walk.board.work - before;
  }
}

function advance(walk: Walk, strategy: Strategy, until: number): void {
  const { ledger, board } = walk;
  walk.review();
  while (board.work < until && ledger.steps < ledger.stepLimit && !walk.isDone && !strategy.isFinished) {
    ledger.steps++;
    board.work++;
    strategy.step();
  }
}
