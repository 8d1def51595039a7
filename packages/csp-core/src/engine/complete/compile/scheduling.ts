import { type Setups, setupTime } from "../../model/constraints/disjunctive.js";
import { not } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { EdgeFinder } from "../propagators/edge-finder.js";
import { mirrored, type Task } from "../propagators/task.js";
import { ThrottledPropagator } from "../propagators/throttled.js";
import { Timetable } from "../propagators/timetable.js";
import { combine, difference, sumOf, termOf } from "./combine.js";
import type { Encoder } from "./encoder.js";
import { atMostZero, postAtMostZero } from "./linear.js";
import { MAX_MAGNITUDE, type Sum } from "./sum.js";

/** The most tasks for which each pair gets a literal for its order. */
const MAX_ORDERED_TASKS = 120;
const MAX_TASKS_WITH_SETUPS = 400;
const MAX_EDGE_FINDER_TASKS = 400;

export function taskOf(encoder: Encoder, start: Term, duration: Term, demand: Term): Task {
  const end = termOf(encoder, combine(encoder, [sumOf(start), sumOf(duration)], [1, 1], 0));
  return { start, duration, end, demand };
}

export function postCumulative(encoder: Encoder, allTasks: readonly Task[], capacity: Term): void {
  const store = encoder.store;
  const tasks = allTasks.filter(mayRun);
  for (const { duration, demand } of tasks) {
    postAtMostZero(encoder, difference(encoder, sumOf(demand), sumOf(capacity)), duration.atLeast(1));
  }
  if (tasks.length < 2) return;
  // No two of these can run at once, unless one of them turns out to demand nothing.
  const exclusive = tasks.filter(({ demand }) => 2 * Math.max(1, demand.min) > capacity.max);
  const ordered = exclusive.length <= MAX_ORDERED_TASKS;
  if (ordered) postOrders(encoder, exclusive, () => 0);
  if (!ordered || exclusive.length < tasks.length) {
    encoder.add(new Timetable(store, tasks, capacity));
    encoder.add(new Timetable(store, tasks.map(mirrored), capacity));
  }
  if (exclusive.length < tasks.length) postEdgeFinder(encoder, tasks, capacity);
  postEdgeFinder(
    encoder,
    exclusive.map((task) => ({ ...task, demand: encoder.indicator(task.demand.atLeast(1)) })),
    encoder.constant(1),
  );
}

/** Tasks with a demand of 0 or 1 run one at a time, with set-ups between them. Says whether the set-ups could be posted. */
export function postDisjunctive(encoder: Encoder, tasks: readonly Task[], setups: Setups | undefined): boolean {
  if (setups === undefined || tasks.length > MAX_TASKS_WITH_SETUPS) {
    postCumulative(encoder, tasks, encoder.constant(1));
    return setups === undefined;
  }
  postOrders(encoder, tasks, (earlier, later) => setupTime(setups, earlier, later));
  postEdgeFinder(encoder, tasks.filter(mayRun), encoder.constant(1));
  return true;
}

function mayRun({ duration, demand }: Task): boolean {
  return duration.max > 0 && demand.max > 0;
}

/** Of each two tasks that take any time and demand anything, one ends at least `gap` before the other starts. */
function postOrders(encoder: Encoder, tasks: readonly Task[], gap: (earlier: number, later: number) => number): void {
  const overrun = (i: number, j: number): Sum =>
    difference(encoder, sumOf(tasks[i].end), sumOf(tasks[j].start), gap(i, j));
  const idleIf = tasks.map(({ duration, demand }) =>
    [duration.atMost(0), demand.atMost(0)].filter((literal) => !encoder.store.isFalse(literal)),
  );
  for (let i = 0; i < tasks.length; i++) {
    for (let j = 0; j < i; j++) {
      if (idleIf[i].length + idleIf[j].length === 0) {
        const before = encoder.newLiteral();
        postAtMostZero(encoder, overrun(i, j), before);
        postAtMostZero(encoder, overrun(j, i), not(before));
      } else if (mayRun(tasks[i]) && mayRun(tasks[j])) {
        const apart = [atMostZero(encoder, overrun(i, j)), atMostZero(encoder, overrun(j, i))];
        encoder.clause([...apart, ...idleIf[i], ...idleIf[j]]);
      }
    }
  }
}

function postEdgeFinder(encoder: Encoder, tasks: readonly Task[], capacity: Term): void {
  if (tasks.length < 3 || tasks.length > MAX_EDGE_FINDER_TASKS) return;
  const horizon = Math.max(...tasks.map(({ end }) => end.max)) - Math.min(...tasks.map(({ start }) => start.min));
  const energy = tasks.reduce((total, { duration, demand }) => total + duration.max * demand.max, 0);
  if (horizon * capacity.max + energy > MAX_MAGNITUDE) return;
  const store = encoder.store;
  encoder.add(new ThrottledPropagator(store, new EdgeFinder(store, tasks, capacity)));
  encoder.add(new ThrottledPropagator(store, new EdgeFinder(store, tasks.map(mirrored), capacity)));
}
