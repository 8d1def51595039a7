import { boundsOfArithmetic } from "../../model/bounds.js";
import { lowerBound } from "../../model/domain.js";
import { divide, modulo, power } from "../../model/evaluate.js";
import type { Arithmetic, Expression } from "../../model/types.js";
import { Element } from "../invariants/element.js";
import { Formula } from "../invariants/formula.js";
import { Lookup } from "../invariants/lookup.js";
import { MinMax } from "../invariants/min-max.js";
import { ElementList, SharedElement } from "../invariants/shared-element.js";
import { clamp } from "../numbers.js";
import { constantForm, isZero, type LinearForm, type NetworkBuilder, ZERO } from "./network-builder.js";

/**
 * A value that may be undefined. `undefinedness` is positive exactly then, and `value` is some number within its
 * bounds.
 */
export interface Lowered {
  readonly value: LinearForm;
  readonly undefinedness: LinearForm;
}

/** Products and powers are cut off here, beyond every number they can be compared with. */
const HUGE = 2 ** 60;

const ARITHMETIC: Record<Arithmetic, (left: number, right: number) => number> = {
  mul: (left, right) => left * right + 0,
  div: divide,
  mod: modulo,
  pow: power,
};

export function extreme(builder: NetworkBuilder, forms: readonly LinearForm[], sign: 1 | -1): LinearForm {
  if (forms.length === 1) return forms[0];
  const pick = sign === 1 ? Math.max : Math.min;
  const min = forms.reduce((bound, form) => pick(bound, form.min), forms[0].min);
  const max = forms.reduce((bound, form) => pick(bound, form.max), forms[0].max);
  return builder.connect(new MinMax(builder.state, builder.slotsOf(forms), sign), min, max);
}

export function arithmetic(
  builder: NetworkBuilder,
  expression: Expression & { op: Arithmetic },
  left: LinearForm,
  right: LinearForm,
): Lowered {
  const { op } = expression;
  const bounds = boundsOfArithmetic(expression.op, left, right);
  const [min, max] = [clamp(bounds.min, -HUGE, HUGE), clamp(bounds.max, -HUGE, HUGE)];
  const [factor, other] = left.min === left.max ? [left, right] : [right, left];
  if (op === "mul" && factor.min === factor.max && Math.max(-min, max) <= Number.MAX_SAFE_INTEGER) {
    return { value: builder.add([other], [factor.min]), undefinedness: ZERO };
  }
  const compute = ARITHMETIC[op];
  const formula = (calculate: typeof compute): Formula =>
    new Formula(builder.state, builder.slotsOf([left, right]), calculate);
  const value = builder.connect(
    formula((a, b) => clamp(compute(a, b) || 0, min, max)),
    min,
    max,
  );
  const divisor = op === "pow" ? left : right;
  const mayFail = op !== "mul" && divisor.min <= 0 && divisor.max >= 0 && (op !== "pow" || right.min < 0);
  return {
    value,
    undefinedness: mayFail
      ? builder.connect(
          formula((a, b) => Number(Number.isNaN(compute(a, b)))),
          0,
          1,
        )
      : ZERO,
  };
}

/** `options[index − first]`. */
export function element(
  builder: NetworkBuilder,
  index: LinearForm,
  first: number,
  options: readonly Lowered[],
): Lowered {
  const last = first + options.length - 1;
  const within = builder.clamped(index, first, last);
  const reachable = options.slice(within.min - first, within.max - first + 1);
  const select = (forms: readonly LinearForm[]): LinearForm => {
    if (forms.length === 1) return forms[0];
    const min = forms.reduce((least, form) => Math.min(least, form.min), Infinity);
    const max = forms.reduce((most, form) => Math.max(most, form.max), -Infinity);
    if (forms.every((form) => form.min === form.max && form.min === (form.min | 0))) {
      return lookup(
        builder,
        within,
        within.min,
        Int32Array.from(forms, (form) => form.min),
      ).value;
    }
    return builder.connect(new Element(builder.state, builder.slotsOf([within, ...forms]), within.min), min, max);
  };
  const parts = reachable.map(({ undefinedness }) => undefinedness);
  return {
    value: select(reachable.map(({ value }) => value)),
    undefinedness: builder.add([builder.distance(index, first, last), parts.every(isZero) ? ZERO : select(parts)]),
  };
}

/** A list that is read through one slot, with the range of its entries. */
export interface SharedList {
  readonly list: ElementList;
  readonly slot: number;
  readonly min: number;
  readonly max: number;
}

/** Undefined if an entry may be undefined, or if all are constant, which `element` handles better. */
export function sharedList(builder: NetworkBuilder, options: readonly Lowered[]): SharedList | undefined {
  const forms = options.map(({ value }) => value);
  if (!options.every(({ undefinedness }) => isZero(undefinedness)) || forms.every(({ min, max }) => min === max))
    return undefined;
  const list = new ElementList(builder.state, builder.slotsOf(forms));
  const min = forms.reduce((least, form) => Math.min(least, form.min), Infinity);
  const max = forms.reduce((most, form) => Math.max(most, form.max), -Infinity);
  return { list, slot: builder.connect(list, 0, 1).slots[0], min, max };
}

/** `list[index − first]`. */
export function sharedElement(
  builder: NetworkBuilder,
  index: LinearForm,
  first: number,
  { list, slot, min, max }: SharedList,
): Lowered {
  const last = first + list.inputs.length - 1;
  const inputs = Int32Array.of(builder.slotOf(builder.clamped(index, first, last)), slot);
  const invariant = new SharedElement(builder.state, inputs, first, list);
  return { value: builder.connect(invariant, min, max), undefinedness: builder.distance(index, first, last) };
}

/** `table[index − first]`. */
export function lookup(builder: NetworkBuilder, index: LinearForm, first: number, table: Int32Array): Lowered {
  const last = first + table.length - 1;
  const undefinedness = builder.distance(index, first, last);
  const within = builder.clamped(index, first, last);
  const part = table.subarray(within.min - first, within.max - first + 1);
  if (part.length === 1) return { value: constantForm(part[0]), undefinedness };
  let [min, max] = [part[0], part[0]];
  for (let at = 1; at < part.length; at++) {
    min = Math.min(min, part[at]);
    max = Math.max(max, part[at]);
  }
  builder.state.meter.steps += part.length >> 3;
  // A row of a matrix is indexed by `offset + variable`, and reads that variable directly.
  const shift = within.slots.length === 1 && within.coefficients[0] === 1 ? within.constant : 0;
  const input = builder.slotsOf([builder.add([within], [1], -shift)]);
  return {
    value: builder.connect(new Lookup(builder.state, input, within.min - shift, part), min, max),
    undefinedness,
  };
}

/** How far a value is from the nearest of some ascending inclusive ranges. */
export function distanceToRanges(builder: NetworkBuilder, form: LinearForm, ranges: Int32Array): LinearForm {
  if (ranges.length === 0) return constantForm(1);
  if (ranges.length === 2) return builder.distance(form, ranges[0], ranges[1]);
  const measure = (value: number): number => {
    const above = lowerBound(ranges, value);
    if (above % 2 === 1) return 0;
    return Math.min(
      above < ranges.length ? ranges[above] - value : Infinity,
      above > 0 ? value - ranges[above - 1] : Infinity,
    );
  };
  const farthest = Math.max(form.max - ranges[0], ranges[ranges.length - 1] - form.min);
  return builder.connect(new Formula(builder.state, builder.slotsOf([form]), measure), 0, farthest);
}
