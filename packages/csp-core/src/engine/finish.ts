import type { Work } from "@puzzled/runtime";

/** Runs a resumable computation to its end, with no pause. */
export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
