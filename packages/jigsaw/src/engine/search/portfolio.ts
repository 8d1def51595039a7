import { WeightedScheduler, type Work } from "@puzzled/runtime";

export interface Strategy<T> {
  /** A strategy that returns nothing leaves the portfolio. */
  readonly work: Work<T | undefined>;
  /** Its share of the slices, relative to the other strategies' weights. */
  readonly weight: number;
}

/** Slices for which the first strategy keeps running alone after its last progress. */
const EXCLUSIVE_SLICES = 4;

/**
 * Interleaves strategies a slice at a time, until one returns a result. The first strategy runs alone for as long as
 * `progress` keeps changing. Returns nothing once `patience` slices in a row have brought no progress.
 */
export function* runPortfolio<T>(
  strategies: readonly Strategy<T>[],
  progress: () => number,
  patience: number,
): Work<T | undefined> {
  const scheduler = new WeightedScheduler<Strategy<T>>();
  for (const strategy of strategies) scheduler.add(strategy);
  const [first] = strategies;
  let lastProgress = progress();
  for (let idle = 0; idle < patience; idle++) {
    const isExclusive = idle < EXCLUSIVE_SLICES && scheduler.has(first);
    const strategy = isExclusive ? first : scheduler.next();
    if (!strategy) break;
    if (!isExclusive) scheduler.charge(strategy, 1, strategy.weight);
    const { done, value } = strategy.work.next();
    if (done && value !== undefined) return value;
    if (done) scheduler.remove(strategy);
    else yield;
    if (progress() !== lastProgress) [lastProgress, idle] = [progress(), -1];
  }
  return undefined;
}
