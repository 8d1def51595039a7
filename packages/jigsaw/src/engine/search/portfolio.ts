import type { Work } from "./work.js";

export interface Entrant<T> {
  /** Returning nothing retires it. */
  readonly work: Work<T | undefined>;
  /** Its share of the slices, relative to the others'. */
  readonly share: number;
}

const GRACE = 4;

/**
 * Runs strategies by turns, a slice at a time, until one returns a result. The first runs alone for as long as
 * `progress` keeps changing, and for a few slices after. Returns nothing once `patience` slices bring no progress.
 */
export function* race<T>(
  entrants: readonly Entrant<T>[],
  progress: () => number,
  patience: number,
): Work<T | undefined> {
  const runners = entrants.map((entrant) => ({ ...entrant, debt: 0 }));
  const [favourite] = runners;
  let lastProgress = progress();
  for (let idle = 0; idle < patience && runners.length > 0; idle++) {
    const isAlone = idle < GRACE && runners[0] === favourite;
    const runner = isAlone ? favourite : runners.reduce((least, other) => (other.debt < least.debt ? other : least));
    if (!isAlone) runner.debt += 1 / runner.share;
    const { done, value } = runner.work.next();
    if (done && value !== undefined) return value;
    if (done) runners.splice(runners.indexOf(runner), 1);
    else yield;
    if (progress() !== lastProgress) [lastProgress, idle] = [progress(), -1];
  }
  return undefined;
}
