import { InputError, Random, type Work } from "@puzzled/runtime";
import { finish } from "../finish.js";
import { BYTES, type MemoryAccount } from "./memory-account.js";
import type { Loop } from "./parse.js";

/** The values that a loop's index takes. */
export interface LoopValues {
  readonly length: number;
  at(position: number): number;
}

/** What gives the parts of a loop their meaning. */
export interface LoopReader {
  /** Checks the loop's name, and evaluates its source. */
  valuesOf(loop: Loop): LoopValues;
  passesFilter(loop: Loop): boolean;
}

/** Loops that end within this much need no forecast. */
const FORECAST_AFTER_BYTES = 2 ** 22;
const GROUPS = 8;
const PROBES_IN_GROUP = 32;

/**
 * Runs nested loops, and refuses early those that would pass the limit on size.
 *
 * Computed ranges and filters hide how many iterations a loop has, so once the outermost loop has grown large, its whole size is
 * forecast from random probes (Knuth, "Estimating the efficiency of backtrack programs", 1975). A probe runs one iteration of
 * each loop, and is charged as if all iterations were like it.
 */
export class Loops {
  /** The indices of the enclosing loops, outermost first. */
  indices = new Map<string, number>();
  /** The outermost loop that is running, and what had been charged before it. */
  private outermost:
    | { readonly sample: (picker: Random) => void; readonly start: number; isForecast: boolean }
    | undefined;
  /** During a probe, picks the one iteration that each loop runs. */
  private picker: Random | undefined;

  constructor(
    private readonly reader: LoopReader,
    private readonly memory: MemoryAccount,
  ) {}

  /**
   * Runs `body` for each combination of the loops' indices that passes their filters. It may also be run as a trial,
   * and must keep nothing while `memory.inTrial`.
   */
  repeat(loops: readonly Loop[], body: () => void): void {
    if (this.picker === undefined) finish(this.repeating(loops, body, false));
    else this.sample(loops, body, 0, this.picker);
  }

  /** As `repeat`, for loops that lie within no others. If it `pauses`, it yields at the end of each slice. */
  *repeating(loops: readonly Loop[], body: () => void, pauses = true): Work {
    if (loops.length === 0) return body();
    const enclosing = this.outermost;
    const sample = (picker: Random): void => this.sample(loops, body, 0, picker);
    this.outermost ??= { sample, start: this.memory.used, isForecast: false };
    yield* this.descend(loops, body, 0, pauses);
    this.outermost = enclosing;
  }

  private *descend(loops: readonly Loop[], body: () => void, level: number, pauses: boolean): Work {
    const loop = loops[level];
    const values = this.reader.valuesOf(loop);
    this.memory.charge(values.length * BYTES.node);
    for (let position = 0; position < values.length; position++) {
      if (pauses && this.memory.sliceIsOver()) yield;
      this.forecastIfDue();
      this.indices.set(loop.name, values.at(position));
      if (!this.reader.passesFilter(loop)) continue;
      if (level === loops.length - 1) body();
      else yield* this.descend(loops, body, level + 1, pauses);
    }
    this.indices.delete(loop.name);
  }

  /** Runs one iteration of each loop from `level` on, and charges it as all of them. */
  private sample(loops: readonly Loop[], body: () => void, level: number, picker: Random): void {
    this.picker = picker;
    if (level === loops.length) {
      body();
      return;
    }
    const loop = loops[level];
    // Loops inside a source or a filter run in full, since their values steer the probe.
    this.picker = undefined;
    const values = this.reader.valuesOf(loop);
    if (values.length > 0) {
      this.memory.times(values.length, () => {
        this.memory.charge(BYTES.node);
        this.indices.set(loop.name, values.at(Math.floor(picker.fraction() * values.length)));
        if (this.reader.passesFilter(loop)) this.sample(loops, body, level + 1, picker);
      });
    }
    this.picker = picker;
    this.indices.delete(loop.name);
  }

  /** Uses the lowest of several means, so that a few large iterations cannot get a model refused that fits. */
  private forecastIfDue(): void {
    const { outermost, memory, indices } = this;
    if (outermost === undefined || outermost.isForecast || memory.used - outermost.start < FORECAST_AFTER_BYTES) return;
    outermost.isForecast = true;
    const random = new Random(0);
    const means = Array.from({ length: GROUPS }, () => {
      let total = 0;
      for (let i = 0; i < PROBES_IN_GROUP; i++) total += memory.trial(() => this.probe(outermost.sample, random));
      return total / PROBES_IN_GROUP;
    });
    this.indices = indices;
    this.picker = undefined;
    memory.requireRoomFor(outermost.start + Math.floor(Math.min(...means)) - memory.used);
  }

  private probe(sample: (picker: Random) => void, random: Random): void {
    this.indices = new Map();
    try {
      sample(random);
    } catch (error) {
      // The probe counts as far as it came. A real fault is reported when the loop reaches it.
      if (!(error instanceof InputError)) throw error;
    }
  }
}
