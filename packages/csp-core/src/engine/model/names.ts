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
  return entryName(array.name, array.shape, variable - array.first);
}

/** The entry at a row-major position of an array, such as `cell[2][0]`. */
export function entryName(name: string, shape: readonly number[], position: number): string {
  const indices = shape.map((length, axis) => Math.floor(position / sizeOf(shape.slice(axis + 1))) % length);
  return name + indices.map((index) => `[${index}]`).join("");
}

/** A constraint's own name, or else its kind and position, such as `linear #4`. */
export function constraintName(model: Pick<Model, "constraints">, index: number): string {
  const { name, kind } = model.constraints[index];
  return name ?? `${kind} #${index}`;
}
