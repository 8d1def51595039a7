import { type Literal, TRUE } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { combine, difference, sumOf, termOf } from "./combine.js";
import type { Encoder } from "./encoder.js";
import { atMostZero, postAtMostZero, postZero } from "./linear.js";
import { negate, type Sum } from "./sum.js";

/** A bin packing over terms. */
export interface Packing {
  /** Each item's bin, counting from 0. */
  readonly bins: readonly Term[];
  readonly sizes: Int32Array;
  readonly capacities: readonly Term[];
}

/**
 * Gives each bin a load variable. The loads add up to the total size, so space wasted in one bin raises the least load of
 * the others (Shaw, "A constraint for bin packing", 2004).
 */
export function postBinPacking(encoder: Encoder, packing: Packing): void {
  const { bins, sizes, capacities } = packing;
  for (const bin of bins) encoder.restrict(bin, 0, capacities.length - 1);
  const loads = capacities.map((capacity, bin) => {
    const load = termOf(encoder, loadOf(encoder, packing, bin), { min: 0, max: capacity.max });
    postAtMostZero(encoder, difference(encoder, sumOf(load), sumOf(capacity)), TRUE);
    return load;
  });
  if (encoder.store.failed) return;
  const total = (terms: readonly Term[], constant: number): Sum =>
    combine(encoder, terms.map(sumOf), new Int32Array(terms.length).fill(1), constant);
  postZero(encoder, total(loads, 0 - sizes.reduce((sum, size) => sum + size, 0)), TRUE);

  const largest = loads.reduce((most, load) => Math.max(most, load.max), 0);
  const used = loads.map((load) => encoder.indicator(load.atLeast(1)));
  postAtMostZero(encoder, negate(total(used, 0 - leastBinCount(sizes, largest))), TRUE);
}

/** The literal that every item is in a bin, and every load fits. */
export function packingFits(encoder: Encoder, packing: Packing): Literal {
  const { bins, capacities } = packing;
  return encoder.and([
    ...bins.flatMap((bin) => [bin.atLeast(0), bin.atMost(capacities.length - 1)]),
    ...capacities.map((capacity, bin) =>
      atMostZero(encoder, difference(encoder, loadOf(encoder, packing, bin), sumOf(capacity))),
    ),
  ]);
}

function loadOf(encoder: Encoder, { bins, sizes }: Packing, bin: number): Sum {
  return combine(
    encoder,
    bins.map((term) => sumOf(encoder.indicator(encoder.equals(term, bin)))),
    sizes,
    0,
  );
}

/**
 * The lower bound L2 of Martello and Toth (1990). Each item above half the capacity needs a bin of its own, and the items
 * from some size `least` up to half must fit into those of these bins that have room for that size, or into further ones.
 */
function leastBinCount(sizes: Int32Array, capacity: number): number {
  if (capacity === 0) return 0;
  const descending = sizes
    .filter((size) => size > 0)
    .sort()
    .reverse();
  const largeCount = descending.filter((size) => 2 * size > capacity).length;
  let bound = largeCount;
  let excess = 0;
  let roomiest = largeCount - 1;
  for (const least of descending.subarray(largeCount)) {
    excess += least;
    for (; roomiest >= 0 && capacity - descending[roomiest] >= least; roomiest--)
      excess -= capacity - descending[roomiest];
    bound = Math.max(bound, largeCount + Math.ceil(excess / capacity));
  }
  return bound;
}
