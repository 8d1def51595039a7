import { InputError } from "@puzzled/runtime";
import { constant, variable } from "../model/expressions.js";
import { sizeOf } from "../model/names.js";
import type { Expression } from "../model/types.js";

/** What an array holds: variables, whose positions are their ids, or numbers or expressions. */
type Contents = "variables" | Int32Array | readonly Expression[];

interface Axis {
  readonly length: number;
  readonly stride: number;
}

/** An inclusive range of integers, which is empty if `max` is below `min`. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

/** An array, or a row, column or block of one. Making a view copies nothing. */
export class ArrayView {
  private constructor(
    readonly name: string,
    readonly contents: Contents,
    readonly offset: number,
    readonly axes: readonly Axis[],
  ) {}

  static of(name: string, contents: Contents, shape: readonly number[], offset = 0): ArrayView {
    const axes = shape.map((length, axis) => ({ length, stride: sizeOf(shape.slice(axis + 1)) }));
    return new ArrayView(name, contents, offset, axes);
  }

  get shape(): number[] {
    return this.axes.map(({ length }) => length);
  }

  get size(): number {
    return sizeOf(this.shape);
  }

  /** Applies an index to each leading axis. A number removes the axis, a range shortens it, and undefined keeps it whole. */
  slice(indices: readonly (number | Range | undefined)[]): ArrayView {
    if (indices.length > this.axes.length) {
      const message = `${this.name} has ${this.axes.length} dimensions, but is given ${indices.length} indices`;
      throw new InputError("BAD_INDEX", message, { value: indices.length, expected: `at most ${this.axes.length}` });
    }
    let { offset } = this;
    const axes = this.axes.flatMap(({ length, stride }, axis): Axis[] => {
      const index = indices[axis] ?? { min: 0, max: length - 1 };
      const { min, max } = typeof index === "number" ? { min: index, max: index } : index;
      if (max < min) return [{ length: 0, stride }];
      if (min < 0 || max >= length) {
        throw indexOutOfRange(this.name, min < 0 ? min : max, length);
      }
      offset += min * stride;
      return typeof index === "number" ? [] : [{ length: max - min + 1, stride }];
    });
    return new ArrayView(this.name, this.contents, offset, axes);
  }

  /** Where each entry lies in the contents, in row-major order. */
  positions(): Int32Array {
    const positions = new Int32Array(this.size);
    let count = 0;
    const visit = (axis: number, base: number): void => {
      const { length, stride } = this.axes[axis] ?? { length: 1, stride: 0 };
      if (axis >= this.axes.length - 1) count = fillRun(positions, count, length, base, stride);
      else for (let i = 0; i < length; i++) visit(axis + 1, base + i * stride);
    };
    if (positions.length > 0) visit(0, this.offset);
    return positions;
  }

  /** The first entry, which is the only one in a view with no axes. */
  first(): Expression {
    return this.entryAt(this.offset);
  }

  /** Whether the entries lie side by side in the contents, from `offset` on. */
  get isContiguous(): boolean {
    return this.axes.every(({ length, stride }, axis) => length <= 1 || stride === sizeOf(this.shape.slice(axis + 1)));
  }

  /** Equal for two views of the same entries of one array. */
  get key(): string {
    return `${this.name} ${this.offset} ${this.axes.map(({ length, stride }) => `${length}*${stride}`)}`;
  }

  entryAt(position: number): Expression {
    if (this.contents === "variables") return variable(position);
    const entry = this.contents[position];
    return typeof entry === "number" ? constant(entry) : entry;
  }
}

/** Constants in rows of different lengths, such as each task's successors. Only a known index can pick a row. */
export class RaggedArray {
  constructor(
    readonly name: string,
    readonly rows: readonly (ArrayView | RaggedArray)[],
  ) {}

  row(index: number): ArrayView | RaggedArray {
    if (index < 0 || index >= this.rows.length) throw indexOutOfRange(this.name, index, this.rows.length);
    return this.rows[index];
  }

  /** The innermost rows, in order. */
  views(): ArrayView[] {
    return this.rows.flatMap((row) => (row instanceof RaggedArray ? row.views() : [row]));
  }
}

function indexOutOfRange(name: string, value: number, length: number): InputError {
  const expected = length > 0 ? `0..${length - 1}` : "an empty range";
  return new InputError("BAD_INDEX", `the index ${value} of ${name} is outside ${expected}`, { value, expected });
}

function fillRun(target: Int32Array, start: number, length: number, base: number, stride: number): number {
  for (let i = 0; i < length; i++) target[start + i] = base + i * stride;
  return start + length;
}
