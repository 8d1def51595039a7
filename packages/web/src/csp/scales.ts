/** The axes of the plot. */

export interface Scale {
  /** From 0 at the axis's start to 1 at its end. */
  share(value: number): number;
  ticks: number[];
}

const MAX_TICKS = 6;

function thinned(ticks: number[]): number[] {
  const stride = Math.ceil(ticks.length / MAX_TICKS);
  return ticks.filter((_, at) => at % stride === 0);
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
  return {
    share: (seconds) => (decades > 0 ? Math.log10(Math.max(first, seconds) / first) / decades : 1),
    ticks: thinned(roundNumbers(first, last, leads)),
  };
}

/** Logarithmic, but with a place for zero. */
export function countScale(most: number): Scale {
  const top = Math.max(2, most);
  return {
    share: (count) => Math.log1p(count) / Math.log1p(top),
    ticks: [0, ...thinned(roundNumbers(1, top, top > 100 ? [1] : [1, 3]))],
  };
}

/** With whole ticks. */
export function linearScale(least: number, most: number): Scale {
  const range = Math.max(1, most - least);
  const [step] = roundNumbers(Math.max(1, range / 4), 10 * range, [1, 2, 5]);
  const first = Math.ceil(least / step);
  const length = Math.floor((least + range) / step) - first + 1;
  return { share: (value) => (value - least) / range, ticks: Array.from({ length }, (_, at) => (first + at) * step) };
}
