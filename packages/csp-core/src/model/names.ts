import type { Model, NamedArray } from "./types.js";

/** How many variables, or constants, an array of this shape holds. */
export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

/** The count of variables up to the last named one. In a model made from a ModelSpec, those are the declared variables. */
export function namedCount(model: Pick<Model, "arrays">): number {
  const last = model.arrays.at(-1);
  return last === undefined ? 0 : last.first + sizeOf(last.shape);
}

/** A variable as a model would write it, such as `cell[2][0]`, or `#7` for an anonymous one. */
export function variableName(arrays: readonly NamedArray[], variable: number): string {
  const array = arrays.findLast(({ first }) => first <= variable);
  if (array === undefined || variable >= array.first + sizeOf(array.shape)) return `#${variable}`;
  return (
    array.name +
    indicesAt(array.shape, variable - array.first)
      .map((index) => `[${index}]`)
      .join("")
  );
}

/** The indices of the entry at a row-major position. */
export function indicesAt(shape: readonly number[], position: number): number[] {
  return shape.map((length, axis) => Math.floor(position / sizeOf(shape.slice(axis + 1))) % length);
}

/** A constraint's own name, or else its kind and position, such as `linear #4`. */
export function constraintName(model: Pick<Model, "constraints">, index: number): string {
  const { name, kind } = model.constraints[index];
  return name ?? `${kind} #${index}`;
}
