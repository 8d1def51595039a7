import { sizeOf } from "./names.js";
import type { NamedArray } from "./types.js";

/** The value of a variable, or those of an array, nested as its shape says. */
export type NestedValues = number | NestedValues[];

export function valuesByName(arrays: readonly NamedArray[], values: ArrayLike<number>): Record<string, NestedValues> {
  const nest = (first: number, [length, ...inner]: readonly number[]): NestedValues => {
    if (length === undefined) return values[first];
    const stride = sizeOf(inner);
    const entries: NestedValues[] = new Array(length);
    for (let i = 0; i < length; i++)
      entries[i] = inner.length === 0 ? values[first + i] : nest(first + i * stride, inner);
    return entries;
  };
  return Object.fromEntries(arrays.map(({ name, first, shape }) => [name, nest(first, shape)]));
}
