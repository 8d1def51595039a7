import type { Work } from "@puzzled/runtime";
import { domainSize } from "../../model/domain.js";
import { type Model, UNSET } from "../../model/types.js";
import { AllDifferent } from "../invariants/all-different.js";
import { Circuit } from "../invariants/circuit.js";
import { Cycles } from "../invariants/cycles.js";
import { GlobalCardinality } from "../invariants/global-cardinality.js";
import type { Invariant } from "../invariants/invariant.js";
import { Inverse } from "../invariants/inverse.js";
import type { SearchState } from "../invariants/search-state.js";
import { Sum } from "../invariants/sum.js";
import { BoundedCounts } from "./bounded-counts.js";
import { FixedSum } from "./fixed-sum.js";
import type { Construction, ImplicitConstraint } from "./implicit-constraint.js";
import { InversePermutation } from "./inverse-permutation.js";
import { Permutation } from "./permutation.js";
import { Tour } from "./tour.js";

export interface Discovery {
  readonly implicits: readonly ImplicitConstraint[];
  /** For each variable, its implicit constraint's place in `implicits`, or -1. */
  readonly owners: Int32Array;
  /** The constraints that the implicit constraints keep. */
  readonly kept: ReadonlySet<Invariant>;
}

/**
 * An implicit constraint that could be built over some slots. Those that random values are least likely to keep rank
 * highest.
 */
interface Candidate {
  readonly inputs: Int32Array;
  readonly keeps: readonly Invariant[];
  readonly rank: number;
  build(): ImplicitConstraint;
}

/** An all-different with more values than this for each variable is so easy to keep that it is left to the search. */
const MAX_VALUES_PER_VARIABLE = 4;

/** Checking an inverse's domains takes time in the square of its length. */
const MAX_MIRRORED = 2 * 1024;

const UNGUIDED: Construction = { given: () => UNSET, conflictsOf: () => 0, place: () => {} };

/** Picks implicit constraints over disjoint sets of variables, the tightest first. */
export function* discoverImplicitConstraints(
  model: Model,
  state: SearchState,
  rules: readonly Invariant[],
): Work<Discovery> {
  const candidates = yield* countCandidates(model, state, rules);
  for (const rule of rules) {
    candidates.push(...candidatesFor(model, state, rule));
    if (state.meter.spend(4)) yield;
  }
  candidates.sort((a, b) => b.rank - a.rank || b.inputs.length - a.inputs.length);
  const implicits: ImplicitConstraint[] = [];
  const owners = new Int32Array(model.variableCount).fill(-1);
  const kept = new Set<Invariant>();
  for (const { inputs, keeps, build } of candidates) {
    if (state.meter.spend(inputs.length >> 2)) yield;
    const claimed = claim(state, inputs, owners, implicits.length);
    const implicit = claimed === inputs.length ? build() : undefined;
    if (
      implicit &&
      implicit.variables.length > 1 &&
      (implicit.alwaysConstructs || (yield* implicit.construct(UNGUIDED)))
    ) {
      implicits.push(implicit);
      for (const rule of keeps) kept.add(rule);
    } else {
      for (const slot of inputs.subarray(0, claimed)) if (!state.isFixed(slot)) owners[slot] = -1;
    }
  }
  return { implicits, owners, kept };
}

/** Marks inputs as owned, up to the first that is derived or already owned. Returns how many it got through. */
function claim(state: SearchState, inputs: Int32Array, owners: Int32Array, owner: number): number {
  for (let position = 0; position < inputs.length; position++) {
    const slot = inputs[position];
    if (state.isFixed(slot)) continue;
    if (slot >= owners.length || owners[slot] >= 0) return position;
    owners[slot] = owner;
  }
  return inputs.length;
}

function candidatesFor(model: Model, state: SearchState, rule: Invariant): Candidate[] {
  const { inputs } = rule;
  const keeping = (rank: number, build: () => ImplicitConstraint): Candidate => ({
    inputs,
    keeps: [rule],
    rank,
    build,
  });
  if (rule instanceof Circuit) {
    const permutation = (): ImplicitConstraint =>
      new Permutation(state, model, inputs, rule.first, rule.first + inputs.length - 1);
    // With few arcs to choose from, hardly any move of a tour is allowed. Then subtours are evaluated instead.
    const open = inputs.filter((slot) => slot < model.variableCount && !state.isFixed(slot));
    const isDense = 2 * open.reduce((arcs, slot) => arcs + domainSize(model, slot), 0) >= open.length ** 2;
    const tour = keeping(6, () => new Tour(state, model, inputs, rule.first));
    return [...(isDense && inputs.length > 3 ? [tour] : []), { ...keeping(4, permutation), keeps: [] }];
  }
  if (rule instanceof Cycles) {
    const { first } = rule.rule;
    return [
      { ...keeping(4, () => new Permutation(state, model, inputs, first, first + inputs.length - 1)), keeps: [] },
    ];
  }
  if (rule instanceof Inverse && inputs.length <= MAX_MIRRORED && InversePermutation.fits(state, model, rule)) {
    return [keeping(5, () => new InversePermutation(state, model, rule))];
  }
  if (rule instanceof AllDifferent && rule.offsets === undefined) {
    const tightness = inputs.length / (rule.highest - rule.lowest + 1);
    if (tightness * MAX_VALUES_PER_VARIABLE < 1) return [];
    return [
      keeping(2 + Math.min(1, tightness), () => new Permutation(state, model, inputs, rule.lowest, rule.highest)),
    ];
  }
  if (rule instanceof Sum && rule.band.readout === "distance" && rule.band.low === rule.band.high) {
    const total = (rule.band.low - rule.constant) / rule.commonCoefficient;
    if (!Number.isInteger(total) || inputs.some((slot) => model.setIndex[slot] >= 0)) return [];
    const choosesOne = total === 1 && inputs.every((slot) => state.low[slot] >= 0);
    return [keeping(choosesOne ? 1.5 : 0, () => new FixedSum(state, model, inputs, total))];
  }
  return [];
}

/**
 * Counts of different values over one list of variables, such as the cover of each shift on a day, make one implicit
 * constraint.
 */
function* countCandidates(model: Model, state: SearchState, rules: readonly Invariant[]): Work<Candidate[]> {
  const groups = new Map<string, { cardinalities: GlobalCardinality[]; values: Set<number> }>();
  for (const rule of rules) {
    if (!(rule instanceof GlobalCardinality)) continue;
    if (state.meter.spend(100 + 8 * rule.inputs.length)) yield;
    const key = rule.inputs.toSorted().join();
    const group = groups.get(key) ?? { cardinalities: [], values: new Set() };
    groups.set(key, group);
    const values = rule.quotas.flatMap((quota) => Array.from(quota.values));
    if (values.some((value) => group.values.has(value))) continue;
    group.cardinalities.push(rule);
    for (const value of values) group.values.add(value);
  }
  return [...groups.values()].flatMap(({ cardinalities }) => {
    const { inputs } = cardinalities[0];
    const quotas = cardinalities.flatMap((cardinality) => cardinality.quotas);
    const demanded = quotas.reduce((sum, { min }) => sum + Math.max(0, min), 0);
    const build = (): ImplicitConstraint =>
      new BoundedCounts(state, model, new GlobalCardinality(state, inputs, quotas));
    return demanded > 0 ? [{ inputs, keeps: cardinalities, rank: Math.min(1, demanded / inputs.length), build }] : [];
  });
}
