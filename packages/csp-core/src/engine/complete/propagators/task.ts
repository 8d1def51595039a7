import type { Term } from "../kernel/term.js";

/** Uses `demand` of a resource from `start` until `end`, which other rules keep equal to `start + duration`. */
export interface Task {
  readonly start: Term;
  readonly duration: Term;
  readonly end: Term;
  readonly demand: Term;
}

/** The task with time running backwards, so that a rule which delays starts also hastens ends. */
export function mirrored(task: Task): Task {
  return { start: task.end.negated(), duration: task.duration, end: task.start.negated(), demand: task.demand };
}
