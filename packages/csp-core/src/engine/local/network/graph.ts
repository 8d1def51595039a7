import { accumulate } from "../adjacency.js";
import type { Gauge } from "../gauges/gauge.js";
import type { Wiring } from "../lowering/wiring.js";
import { inStrides, type Task } from "../task.js";

/** Which gauge reads and fills which slot. Gauges are numbered so that each comes after those that fill its inputs. */
export interface Graph {
  readonly gauges: readonly Gauge[];
  /** For each gauge, whether it must read zero. */
  readonly isRule: Uint8Array;
  /** For each gauge, the slot it fills, or -1. */
  readonly outputs: Int32Array;
  /** For each gauge, the length of the longest chain of gauges below it. */
  readonly levels: Int32Array;
  /** For each slot, the gauge that fills it, or -1. */
  readonly sources: Int32Array;
  /**
   * The readers of slot `s` are the pairs (gauge, position) in `readers` from `2 × starts[s]` up to `2 × starts[s +
   * 1]`.
   */
  readonly starts: Int32Array;
  readonly readers: Int32Array;
}

/**
 * The graph of the given rules and of whatever they, or the slot `watched`, depend on. The last rule is the last gauge.
 */
export function* buildGraph(wiring: Wiring, rules: readonly Gauge[], watched: number): Task<Graph> {
  const { board } = wiring;
  const ruleSet = new Set(rules);
  const filled = yield* liveSources(wiring, rules, watched);
  const inner = new Set(filled.map(([, gauge]) => gauge));
  const gauges = [...inner, ...rules.filter((rule) => !inner.has(rule))];
  const edges = gauges.reduce((count, gauge) => count + gauge.inputs.length, 0);
  board.reserve(8 * (edges + board.size) + 64 * gauges.length);

  const outputs = new Int32Array(gauges.length).fill(-1);
  const sources = new Int32Array(board.size).fill(-1);
  filled.forEach(([slot], gauge) => {
    outputs[gauge] = slot;
    sources[slot] = gauge;
  });
  const levels = new Int32Array(gauges.length);
  const starts = new Int32Array(board.size + 1);
  yield* forEachInput(gauges, (gauge, inputs, from, to) => {
    for (let position = from; position < to; position++) {
      const slot = inputs[position];
      starts[slot]++;
      if (sources[slot] >= 0) levels[gauge] = Math.max(levels[gauge], levels[sources[slot]] + 1);
    }
  });
  accumulate(starts);
  const readers = new Int32Array(2 * edges);
  yield* forEachInput(gauges, (gauge, inputs, from, to) => {
    for (let position = from; position < to; position++) {
      const edge = 2 * --starts[inputs[position]];
      readers[edge] = gauge;
      readers[edge + 1] = position;
    }
  });
  const isRule = Uint8Array.from(gauges, (gauge) => Number(ruleSet.has(gauge)));
  return { gauges, isRule, outputs, levels, sources, starts, readers };
}

/** The filled slots that are needed, in the order in which they were wired. */
function* liveSources(wiring: Wiring, rules: readonly Gauge[], watched: number): Task<[number, Gauge][]> {
  if (wiring.sources.size === 0) return [];
  const needed = new Uint8Array(wiring.board.size);
  needed[watched] = 1;
  yield* forEachInput(rules, (_, inputs, from, to) => {
    for (let position = from; position < to; position++) needed[inputs[position]] = 1;
  });
  const live: [number, Gauge][] = [];
  for (const [slot, gauge] of [...wiring.sources].reverse()) {
    if (needed[slot] === 0) continue;
    live.push([slot, gauge]);
    for (const input of gauge.inputs) needed[input] = 1;
    yield gauge.inputs.length;
  }
  return live.reverse();
}

function* forEachInput(
  gauges: readonly Gauge[],
  visit: (gauge: number, inputs: Int32Array, from: number, to: number) => void,
): Task {
  for (let gauge = 0; gauge < gauges.length; gauge++) {
    const { inputs } = gauges[gauge];
    yield* inStrides(inputs.length, (from, to) => visit(gauge, inputs, from, to));
  }
}
