import type { Work, WorkMeter } from "@puzzled/runtime";

/** Replaces the first `length` of `counts` by their running totals. */
export function accumulate(counts: Int32Array, length: number, meter: WorkMeter): Work {
  return meter.inRanges(length, (from, to) => {
    for (let at = Math.max(1, from); at < to; at++) counts[at] += counts[at - 1];
  });
}
