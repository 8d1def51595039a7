/** The axes of the plot. */

export interface Scale {
  /** From 0 at the axis's start to 1 at its end. */
  share(value: number): number;
  ticks: number[];
}

/** As a share of the axis. It leaves room for the labels on a narrow screen. */
const MIN_TICK_GAP = 0.18;

/** A scale with those of `candidates`, in rising order, that are not crowded. */
function withTicks(share: Scale["share"], candidates: number[]): Scale {
  const ticks: number[] = [];
  for (const tick of candidates) {
    if (ticks.length === 0 || share(tick) - share(ticks[ticks.length - 1]) >= MIN_TICK_GAP) ticks.push(tick);
  }
  return { share, ticks };
}

/** Each of `leads` times each power of ten, from `low` to `high`, which are positive. */
function roundNumbers(low: number, high: number, leads: number[]): number[] {
  const numbers: number[] = [];
  for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high); power++) {
    numbers.push(...leads.map((lead) => Number(`${lead}e${power}`)));
  }
  return numbers.filter((number) => number >= low && number <= high);
}

/** Logarithmic, as a search does most of its work in its first moments. */
export function timeScale(first: number, last: number): Scale {
  const decades = Math.log10(last / first);
  const leads = decades > 2.5 ? [1] : decades > 0.8 ? [1, 2, 5] : [1, 2, 3, 4, 5, 6, 7, 8, 9];
  const share = (seconds: number): number => (decades > 0 ? Math.log10(Math.max(first, seconds) / first) / decades : 1);
  return withTicks(share, roundNumbers(first, last, leads));
}

/** Logarithmic, but with a place for zero. */
export function countScale(most: number): Scale {
  const top = Math.max(2, most);
  const share = (count: number): number => Math.log1p(count) / Math.log1p(top);
  return withTicks(share, [0, ...roundNumbers(1, top, top > 100 ? [1] : [1, 3])]);
}

/** With whole ticks. */
export function linearScale(least: number, most: number): Scale {
  const range = Math.max(1, most - least);
  const [step] = roundNumbers(Math.max(1, range / 4), 10 * range, [1, 2, 5]);
  const first = Math.ceil(least / step);
  const length = Math.floor((least + range) / step) - first + 1;
  return { share: (value) => (value - least) / range, ticks: Array.from({ length }, (_, at) => (first + at) * step) };
}
