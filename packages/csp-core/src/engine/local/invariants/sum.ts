import { clamp, distanceTo } from "../numbers.js";
import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * How a total is turned into a result, given a range (the band): clamped to the range, its distance from the range, or
 * 1 when it is inside or outside the range.
 */
export type Readout = "clamped" | "distance" | "inside" | "outside";

export interface Band {
  readonly readout: Readout;
  /** Either end may be infinite. */
  readonly low: number;
  readonly high: number;
}

export function readBand(total: number, { readout, low, high }: Band): number {
  if (readout === "distance") return distanceTo(total, low, high);
  if (readout === "clamped") return clamp(total, low, high);
  return (total >= low && total <= high) === (readout === "inside") ? 1 : 0;
}

/** A sum with this many terms names them in its hints in turn, which wastes no tries and suits the cache. */
const LONG = 32;

/**
 * `constant + Σ coefficients[i] × inputs[i]`, read against a band. It serves linear constraints, comparisons and
 * clauses.
 */
export class Sum implements Invariant {
  readonly unit: number;
  /**
   * The coefficient of every term, or 0 if they differ. Not reading the array saves a cache miss in most evaluations.
   */
  readonly commonCoefficient: number;
  /** Whether the total may outgrow exact doubles, where a running total would drift. */
  private readonly mayRound: boolean;
  /** The term that a long sum's next hint names. */
  private cursor = 0;
  private total = 0;
  private trialTotal = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    readonly coefficients: Float64Array,
    readonly constant: number,
    readonly band: Band,
    /** How far an input usually moves at a time. */
    inputUnit = 1,
  ) {
    let magnitude = Math.abs(constant);
    let weight = 0;
    for (let position = 0; position < inputs.length; position++) {
      const size = Math.abs(coefficients[position]);
      magnitude += size * Math.max(-state.low[inputs[position]], state.high[inputs[position]]);
      weight += size;
    }
    this.commonCoefficient = coefficients.every((value) => value === coefficients[0]) ? (coefficients[0] ?? 0) : 0;
    this.mayRound = 2 * magnitude > Number.MAX_SAFE_INTEGER;
    this.unit =
      band.readout === "inside" || band.readout === "outside" || weight === 0
        ? 1
        : (inputUnit * weight) / inputs.length;
  }

  initialize(): number {
    this.total = this.add();
    return readBand(this.total, this.band);
  }

  evaluate(first: number): number {
    const { position, from, to, next } = this.state.changes;
    let total = this.total;
    for (let at = first; at >= 0; at = next[at]) total += this.coefficientAt(position[at]) * (to[at] - from[at]);
    if (this.mayRound) total = this.add();
    this.trialTotal = total;
    return readBand(total, this.band);
  }

  commit(): void {
    this.total = this.trialTotal;
  }

  /** Picks a term that has room to move the right way, and asks it to close the whole gap. */
  suggestRepair(wanted: number, hint: RepairHint): void {
    const { state, inputs } = this;
    const target = this.totalFor(wanted);
    const gap = Number.isNaN(target) ? 2 * state.random.below(2) - 1 : target - this.total;
    let position = inputs.length < LONG ? state.random.below(inputs.length) : this.cursor;
    for (let tries = 0; tries < inputs.length && gap !== 0; tries++) {
      const slot = inputs[position];
      const shift = gap / this.coefficientAt(position);
      const now = state.values[slot];
      const value = clamp(now + (shift > 0 ? Math.ceil(shift) : Math.floor(shift)), state.low[slot], state.high[slot]);
      if (value !== now) {
        state.meter.steps += tries >> 2;
        this.cursor = position + 1 === inputs.length ? 0 : position + 1;
        hint.set(slot, Number.isNaN(target) ? target : value);
        return;
      }
      if (++position === inputs.length) position = 0;
    }
    state.meter.steps += inputs.length >> 2;
    hint.set(inputs[position]);
  }

  private coefficientAt(position: number): number {
    return this.commonCoefficient || this.coefficients[position];
  }

  /** The nearest total that reads as wanted. NaN when almost any other total would. */
  private totalFor(wanted: number): number {
    const { readout, low, high } = this.band;
    if (readout === "clamped") return wanted;
    const wantsInside = wanted < readBand(this.total, this.band) !== (readout === "inside");
    if (wantsInside) return clamp(this.total, low, high);
    if (low === high) return Number.NaN;
    const goesUp = low === -Infinity || (high !== Infinity && this.state.random.below(2) === 0);
    return goesUp ? high + 1 : low - 1;
  }

  private add(): number {
    const { inputs, coefficients, state } = this;
    let total = this.constant;
    for (let position = 0; position < inputs.length; position++) {
      total += coefficients[position] * state.values[inputs[position]];
    }
    state.meter.steps += inputs.length >> 2;
    return total;
  }
}
