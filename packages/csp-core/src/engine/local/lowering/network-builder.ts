import type { Invariant } from "../invariants/invariant.js";
import type { SearchState } from "../invariants/search-state.js";
import { type Band, readBand, Sum } from "../invariants/sum.js";

/** `constant + Σ coefficients[i] × slots[i]`, which lies in `min..max`. No slot repeats, and none is fixed. */
export interface LinearForm {
  readonly slots: readonly number[];
  readonly coefficients: readonly number[];
  readonly constant: number;
  readonly min: number;
  readonly max: number;
}

export function constantForm(value: number): LinearForm {
  return { slots: [], coefficients: [], constant: value + 0, min: value + 0, max: value + 0 };
}

export const ZERO = constantForm(0);

export function isZero(form: LinearForm): boolean {
  return form.min === 0 && form.max === 0;
}

/** A form that is used more than once is copied only if it has at most this many terms. */
const MAX_COPIED_TERMS = 4;

const WHOLE: Band = { readout: "clamped", low: -Infinity, high: Infinity };

/**
 * Connects invariants through slots. Linear arithmetic is done on forms and costs no invariant until its result is
 * needed in a slot, so `q[i] + i` is only ever a view of `q[i]`.
 */
export class NetworkBuilder {
  /** The invariant that fills each slot that is neither a variable nor a constant. Inputs come before their readers. */
  readonly sources = new Map<number, Invariant>();
  private readonly slotsOfForms = new WeakMap<LinearForm, number>();
  private readonly slotsOfConstants = new Map<number, number>();

  /** Tests on one slot, such as `x = 3`, which many constraints tend to repeat. */
  private readonly tests = new Map<string, LinearForm>();
  /**
   * Scratch for `add`: where a slot stands in the sum being built. An entry counts only if the sum has that slot there.
   */
  private termOfSlot = new Int32Array(0);

  constructor(readonly state: SearchState) {}

  formOf(slot: number): LinearForm {
    const min = this.state.low[slot];
    const max = this.state.high[slot];
    return min === max ? constantForm(min) : { slots: [slot], coefficients: [1], constant: 0, min, max };
  }

  /** The result of an invariant, which lies in `min..max`. */
  connect(invariant: Invariant, min: number, max: number): LinearForm {
    const slot = this.state.addSlot(min, max);
    if (min < max) this.sources.set(slot, invariant);
    return this.formOf(slot);
  }

  slotOf(form: LinearForm): number {
    if (form.min === form.max) {
      const slot = this.slotsOfConstants.get(form.min) ?? this.state.addSlot(form.min, form.min);
      this.slotsOfConstants.set(form.min, slot);
      return slot;
    }
    if (form.slots.length === 1 && form.coefficients[0] === 1 && form.constant === 0) return form.slots[0];
    const slot = this.slotsOfForms.get(form) ?? this.connect(this.sumOf(form, WHOLE), form.min, form.max).slots[0];
    this.slotsOfForms.set(form, slot);
    return slot;
  }

  slotsOf(forms: readonly LinearForm[]): Int32Array {
    return Int32Array.from(forms, (form) => this.slotOf(form));
  }

  /** The same value, in a form that is cheap to use many times. */
  shared(form: LinearForm): LinearForm {
    return form.slots.length > MAX_COPIED_TERMS ? this.formOf(this.slotOf(form)) : form;
  }

  /** `constant + Σ weights[i] × forms[i]`. The weights default to 1. */
  add(forms: readonly LinearForm[], weights?: readonly number[], constant = 0): LinearForm {
    let reach = Math.abs(constant);
    for (let i = 0; i < forms.length; i++) reach += Math.abs(weights?.[i] ?? 1) * this.reachOf(forms[i]);
    // Multiplying out can overflow where the sum as written does not.
    const parts = reach > Number.MAX_SAFE_INTEGER ? forms.map((form) => this.formOf(this.slotOf(form))) : forms;
    if (this.termOfSlot.length < this.state.size) this.termOfSlot = new Int32Array(2 * this.state.size);
    const { termOfSlot } = this;
    const slots: number[] = [];
    const coefficients: number[] = [];
    let offset = constant;
    let min = constant;
    let max = constant;
    for (let i = 0; i < parts.length; i++) {
      const form = parts[i];
      const weight = weights?.[i] ?? 1;
      offset += weight * form.constant;
      min += weight * (weight > 0 ? form.min : form.max);
      max += weight * (weight > 0 ? form.max : form.min);
      for (let term = 0; term < form.slots.length; term++) {
        const slot = form.slots[term];
        if (termOfSlot[slot] >= slots.length || slots[termOfSlot[slot]] !== slot) {
          termOfSlot[slot] = slots.push(slot) - 1;
          coefficients.push(0);
        }
        coefficients[termOfSlot[slot]] += weight * form.coefficients[term];
      }
    }
    const isKept = (_: number, term: number): boolean => coefficients[term] !== 0;
    if (!coefficients.some(isKept)) return constantForm(offset);
    if (coefficients.every(isKept)) return { slots, coefficients, constant: offset, min, max };
    return { slots: slots.filter(isKept), coefficients: coefficients.filter(isKept), constant: offset, min, max };
  }

  /** A form read against a band, without an invariant if the result is linear over the form's range. */
  read(form: LinearForm, band: Band): LinearForm {
    const { readout, low, high } = band;
    const atMin = readBand(form.min, band);
    const atMax = readBand(form.max, band);
    const isLinear =
      form.max - form.min <= 1 ||
      (form.min >= low && form.max <= high) ||
      (readout === "distance" ? form.min >= high || form.max <= low : form.min > high || form.max < low);
    if (isLinear && this.reachOf(form) < 2 ** 51 && Math.abs(atMin) < 2 ** 51) {
      const slope = Math.sign(atMax - atMin);
      return this.add([form], [slope], atMin - slope * form.min);
    }
    if (readout === "clamped") return this.connect(this.sumOf(form, band), atMin, atMax);
    const connect = (): LinearForm =>
      this.connect(this.sumOf(form, band), 0, readout === "distance" ? Math.max(atMin, atMax) : 1);
    if (form.slots.length > 1) return connect();
    const key = `${form.coefficients[0]} ${form.slots[0]} ${form.constant} ${readout} ${low} ${high}`;
    const test = this.tests.get(key) ?? connect();
    this.tests.set(key, test);
    return test;
  }

  distance(form: LinearForm, low: number, high: number): LinearForm {
    return this.read(form, { readout: "distance", low, high });
  }

  clamped(form: LinearForm, low: number, high: number): LinearForm {
    return this.read(form, { readout: "clamped", low, high });
  }

  /** An invariant whose result is the form's value. */
  invariantOf(form: LinearForm): Invariant {
    const isBare = form.slots.length === 1 && form.coefficients[0] === 1 && form.constant === 0;
    return (isBare ? this.sources.get(form.slots[0]) : undefined) ?? this.sumOf(form, WHOLE);
  }

  private sumOf(form: LinearForm, band: Band): Sum {
    const { slots, coefficients, constant } = form;
    // A bound on a named sum must weigh no more than the same bound written on its terms.
    const source = slots.length === 1 ? this.sources.get(slots[0]) : undefined;
    const inputUnit = source instanceof Sum ? source.unit : 1;
    return new Sum(this.state, new Int32Array(slots), new Float64Array(coefficients), constant, band, inputUnit);
  }

  /** The greatest size that a partial sum of the form's terms can have. */
  private reachOf({ slots, coefficients, constant }: LinearForm): number {
    const { low, high } = this.state;
    return slots.reduce(
      (sum, slot, i) => sum + Math.abs(coefficients[i]) * Math.max(-low[slot], high[slot]),
      Math.abs(constant),
    );
  }
}
