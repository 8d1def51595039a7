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
const MAX_EDGE_FINDER_TASKS = 400;

export function taskOf(encoder: Encoder, start: Term, duration: Term, demand: Term): Task {
  const end = termOf(encoder, combine(encoder, [sumOf(start), sumOf(duration)], [1, 1], 0));
  return { start, duration, end, demand };
}

export function postCumulative(encoder: Encoder, allTasks: readonly Task[], capacity: Term): void {
  const store = encoder.store;
  const tasks = allTasks.filter(({ duration, demand }) => duration.max > 0 && demand.max > 0);
  for (const { duration, demand } of tasks) {
    postAtMostZero(encoder, difference(encoder, sumOf(demand), sumOf(capacity)), duration.atLeast(1));
  }
  if (tasks.length < 2) return;
  const exclusive = tasks.filter(({ demand }) => 2 * demand.min > capacity.max);
  const ordered = exclusive.length <= MAX_ORDERED_TASKS;
  if (ordered) postOrders(encoder, exclusive);
  if (!ordered || exclusive.length < tasks.length) {
    encoder.add(new Timetable(store, tasks, capacity));
    encoder.add(new Timetable(store, tasks.map(mirrored), capacity));
  }
  if (exclusive.length < tasks.length) postEdgeFinder(encoder, tasks, capacity);
  const one = encoder.constant(1);
  postEdgeFinder(
    encoder,
    exclusive.map((task) => ({ ...task, demand: one })),
    one,
  );
}

/** Of each two tasks that take any time, one ends before the other starts. */
function postOrders(encoder: Encoder, tasks: readonly Task[]): void {
  const overrun = (first: Task, second: Task): Sum => difference(encoder, sumOf(first.end), sumOf(second.start));
  tasks.forEach((task, i) => {
    for (const other of tasks.slice(0, i)) {
      if (task.duration.min > 0 && other.duration.min > 0) {
        const before = encoder.newLiteral();
        postAtMostZero(encoder, overrun(task, other), before);
        postAtMostZero(encoder, overrun(other, task), not(before));
        continue;
      }
      const apart = [atMostZero(encoder, overrun(task, other)), atMostZero(encoder, overrun(other, task))];
      encoder.clause([...apart, task.duration.atMost(0), other.duration.atMost(0)]);
    }
  });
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
