import { domainSize } from "../../model/domain.js";
import { type Model, UNSET } from "../../model/types.js";
import { AllDifferent } from "../gauges/all-different.js";
import type { Board } from "../gauges/board.js";
import { Circuit } from "../gauges/circuit.js";
import type { Gauge } from "../gauges/gauge.js";
import { Inverse } from "../gauges/inverse.js";
import { Sum } from "../gauges/sum.js";
import { Tally } from "../gauges/tally.js";
import type { Task } from "../task.js";
import { Counts } from "./counts.js";
import { FixedTotal } from "./fixed-total.js";
import { Mirror } from "./mirror.js";
import { Permutation } from "./permutation.js";
import type { Layout, Structure } from "./structure.js";
import { Tour } from "./tour.js";

export interface Discovery {
  readonly structures: readonly Structure[];
  /** For each variable, its structure's place in `structures`, or -1. */
  readonly owners: Int32Array;
  /** The rules that the structures keep. */
  readonly kept: ReadonlySet<Gauge>;
}

/** A structure that could be built over some slots. Those that random values are least likely to keep rank highest. */
interface Candidate {
  readonly inputs: Int32Array;
  readonly keeps: readonly Gauge[];
  readonly rank: number;
  build(): Structure;
}

/** An all-different with more values than this for each variable is so easy to keep that it is left to the search. */
const MAX_VALUES_PER_VARIABLE = 4;

/** Checking an inverse's domains takes time in the square of its length. */
const MAX_MIRRORED = 2 * 1024;

const BLIND: Layout = { given: () => UNSET, clashes: () => 0, place: () => {} };

/** Picks structures over disjoint sets of variables, the tightest first. */
export function* discoverStructures(model: Model, board: Board, rules: readonly Gauge[]): Task<Discovery> {
  const candidates = yield* countCandidates(model, board, rules);
  for (const rule of rules) {
    candidates.push(...candidatesFor(model, board, rule));
    yield 4;
  }
  candidates.sort((a, b) => b.rank - a.rank || b.inputs.length - a.inputs.length);
  const structures: Structure[] = [];
  const owners = new Int32Array(model.variableCount).fill(-1);
  const kept = new Set<Gauge>();
  for (const { inputs, keeps, build } of candidates) {
    yield inputs.length >> 2;
    const claimed = claim(board, inputs, owners, structures.length);
    const structure = claimed === inputs.length ? build() : undefined;
    if (
      structure &&
      structure.variables.length > 1 &&
      (structure.alwaysArranges || (yield* structure.arrange(BLIND)))
    ) {
      structures.push(structure);
      for (const rule of keeps) kept.add(rule);
    } else {
      for (const slot of inputs.subarray(0, claimed)) if (!board.isFixed(slot)) owners[slot] = -1;
    }
  }
  return { structures, owners, kept };
}

/** Marks inputs as owned, up to the first that is derived or already owned. Returns how many it got through. */
function claim(board: Board, inputs: Int32Array, owners: Int32Array, owner: number): number {
  for (let position = 0; position < inputs.length; position++) {
    const slot = inputs[position];
    if (board.isFixed(slot)) continue;
    if (slot >= owners.length || owners[slot] >= 0) return position;
    owners[slot] = owner;
  }
  return inputs.length;
}

function candidatesFor(model: Model, board: Board, rule: Gauge): Candidate[] {
  const { inputs } = rule;
  const keeping = (rank: number, build: () => Structure): Candidate => ({ inputs, keeps: [rule], rank, build });
  if (rule instanceof Circuit) {
    const permutation = (): Structure =>
      new Permutation(board, model, inputs, rule.first, rule.first + inputs.length - 1);
    // With few arcs to choose from, hardly any move of a tour is allowed. Then subtours are priced instead.
    const open = inputs.filter((slot) => slot < model.variableCount && !board.isFixed(slot));
    const isDense = 2 * open.reduce((arcs, slot) => arcs + domainSize(model, slot), 0) >= open.length ** 2;
    const tour = keeping(6, () => new Tour(board, model, inputs, rule.first));
    return [...(isDense && inputs.length > 3 ? [tour] : []), { ...keeping(4, permutation), keeps: [] }];
  }
  if (rule instanceof Inverse && inputs.length <= MAX_MIRRORED && Mirror.fits(board, model, rule)) {
    return [keeping(5, () => new Mirror(board, model, rule))];
  }
  if (rule instanceof AllDifferent && rule.offsets === undefined) {
    const tightness = inputs.length / (rule.highest - rule.lowest + 1);
    if (tightness * MAX_VALUES_PER_VARIABLE < 1) return [];
    return [
      keeping(2 + Math.min(1, tightness), () => new Permutation(board, model, inputs, rule.lowest, rule.highest)),
    ];
  }
  if (rule instanceof Sum && rule.band.readout === "distance" && rule.band.low === rule.band.high) {
    const total = (rule.band.low - rule.constant) / rule.commonCoefficient;
    if (!Number.isInteger(total) || inputs.some((slot) => model.setIndex[slot] >= 0)) return [];
    const choosesOne = total === 1 && inputs.every((slot) => board.low[slot] >= 0);
    return [keeping(choosesOne ? 1.5 : 0, () => new FixedTotal(board, model, inputs, total))];
  }
  return [];
}

/**
 * Counts of different values over one list of variables, such as the cover of each shift on a day, make one structure.
 */
function* countCandidates(model: Model, board: Board, rules: readonly Gauge[]): Task<Candidate[]> {
  const groups = new Map<string, { tallies: Tally[]; values: Set<number> }>();
  for (const rule of rules) {
    if (!(rule instanceof Tally)) continue;
    yield 100 + 8 * rule.inputs.length;
    const key = rule.inputs.toSorted().join();
    const group = groups.get(key) ?? { tallies: [], values: new Set() };
    groups.set(key, group);
    const values = rule.quotas.flatMap((quota) => Array.from(quota.values));
    if (values.some((value) => group.values.has(value))) continue;
    group.tallies.push(rule);
    for (const value of values) group.values.add(value);
  }
  return [...groups.values()].flatMap(({ tallies }) => {
    const { inputs } = tallies[0];
    const quotas = tallies.flatMap((tally) => tally.quotas);
    const demanded = quotas.reduce((sum, { min }) => sum + Math.max(0, min), 0);
    const build = (): Structure => new Counts(board, model, new Tally(board, inputs, quotas));
    return demanded > 0 ? [{ inputs, keeps: tallies, rank: Math.min(1, demanded / inputs.length), build }] : [];
  });
}
