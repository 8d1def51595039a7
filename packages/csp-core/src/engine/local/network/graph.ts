import type { Work, WorkMeter } from "@puzzled/runtime";
import { accumulate } from "../adjacency.js";
import type { Invariant } from "../invariants/invariant.js";
import type { NetworkBuilder } from "../lowering/network-builder.js";

/**
 * Which invariant reads and fills which slot. Invariants are numbered so that each comes after those that fill its
 * inputs.
 */
export interface Graph {
  readonly invariants: readonly Invariant[];
  /** For each invariant, whether it is a constraint, whose result is its violation. */
  readonly isConstraint: Uint8Array;
  /** For each invariant, the slot it fills, or -1. */
  readonly outputs: Int32Array;
  /** For each invariant, the length of the longest chain of invariants below it. */
  readonly levels: Int32Array;
  /** For each slot, the invariant that fills it, or -1. */
  readonly sources: Int32Array;
  /**
   * The readers of slot `s` are the pairs (invariant, position) in `readers` from `2 × starts[s]` up to `2 × starts[s +
   * 1]`.
   */
  readonly starts: Int32Array;
  readonly readers: Int32Array;
}

/**
 * The graph of the given constraints and of whatever they, or the slot `watched`, depend on. The last constraint is the
 * last invariant.
 */
export function* buildGraph(builder: NetworkBuilder, rules: readonly Invariant[], watched: number): Work<Graph> {
  const { state } = builder;
  const { meter } = state;
  const ruleSet = new Set(rules);
  const filled = yield* liveSources(builder, rules, watched);
  const inner = new Set(filled.map(([, invariant]) => invariant));
  const invariants = [...inner, ...rules.filter((rule) => !inner.has(rule))];
  const edges = invariants.reduce((count, invariant) => count + invariant.inputs.length, 0);
  state.reserve(8 * (edges + state.size) + 64 * invariants.length);

  const outputs = new Int32Array(invariants.length).fill(-1);
  const sources = new Int32Array(state.size).fill(-1);
  filled.forEach(([slot], invariant) => {
    outputs[invariant] = slot;
    sources[slot] = invariant;
  });
  const levels = new Int32Array(invariants.length);
  const starts = new Int32Array(state.size + 1);
  yield* forEachInput(invariants, meter, (invariant, inputs, from, to) => {
    for (let position = from; position < to; position++) {
      const slot = inputs[position];
      starts[slot]++;
      if (sources[slot] >= 0) levels[invariant] = Math.max(levels[invariant], levels[sources[slot]] + 1);
    }
  });
  accumulate(starts);
  const readers = new Int32Array(2 * edges);
  yield* forEachInput(invariants, meter, (invariant, inputs, from, to) => {
    for (let position = from; position < to; position++) {
      const edge = 2 * --starts[inputs[position]];
      readers[edge] = invariant;
      readers[edge + 1] = position;
    }
  });
  const isConstraint = Uint8Array.from(invariants, (invariant) => Number(ruleSet.has(invariant)));
  return { invariants, isConstraint, outputs, levels, sources, starts, readers };
}

/** The filled slots that are needed, in the order in which they were built. */
function* liveSources(
  builder: NetworkBuilder,
  rules: readonly Invariant[],
  watched: number,
): Work<[number, Invariant][]> {
  if (builder.sources.size === 0) return [];
  const { meter } = builder.state;
  const needed = new Uint8Array(builder.state.size);
  needed[watched] = 1;
  yield* forEachInput(rules, meter, (_, inputs, from, to) => {
    for (let position = from; position < to; position++) needed[inputs[position]] = 1;
  });
  const live: [number, Invariant][] = [];
  for (const [slot, invariant] of [...builder.sources].reverse()) {
    if (needed[slot] === 0) continue;
    live.push([slot, invariant]);
    for (const input of invariant.inputs) needed[input] = 1;
    if (meter.spend(invariant.inputs.length)) yield;
  }
  return live.reverse();
}

function* forEachInput(
  invariants: readonly Invariant[],
  meter: WorkMeter,
  visit: (invariant: number, inputs: Int32Array, from: number, to: number) => void,
): Work {
  for (let invariant = 0; invariant < invariants.length; invariant++) {
    const { inputs } = invariants[invariant];
    yield* meter.inRanges(inputs.length, (from, to) => visit(invariant, inputs, from, to));
  }
}
