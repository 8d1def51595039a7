/** Reads the constants of a ModelSpec, and the data that goes with it. */
import { InputError, type Work } from "@puzzled/runtime";
import { sizeOf } from "../model/names.js";
import { requireOneEach } from "../model/validate.js";
import { ArrayView, RaggedArray } from "./array-view.js";
import { isName, loopsOver, readName, readShape } from "./declarations.js";
import { type Field, isList, MAX_DIMENSIONS } from "./field.js";
import { readIntegers } from "./integers.js";
import { BYTES, type MemoryAccount } from "./memory-account.js";
import type { SpecReader } from "./reader.js";

/** A row of a ragged array has a view and a typed array of its own. */
const RAGGED_ROW_BYTES = 512;

/**
 * Declares each field of the data as a constant, and then the model's own constants in order. A field that the model
 * declares, to state its shape, waits for that declaration. One that holds no integers is an error only if it is used.
 */
export function* declareConstants(constants: Field, data: Field, read: SpecReader): Work {
  const given = new Map(data.present ? data.entries().filter(([name, field]) => isName(name) && field.present) : []);
  const declarations = constants.items();
  const declared = new Set(declarations.map(({ value }) => (value as { name?: unknown } | null)?.name));
  for (const [name, field] of given) {
    if (declared.has(name)) continue;
    try {
      read.scope.declare(arrayOf(name, field, (list) => readData(list, read), read.memory));
    } catch (error) {
      if (!(error instanceof InputError) || error.reason === "LIMIT_EXCEEDED") throw error;
      read.scope.unusable.set(name, error);
    }
  }
  for (const field of declarations) {
    const array = yield* field.blaming(readConstant(field, given, read));
    field.blame(() => read.scope.declare(array));
  }
}

function* readConstant(
  field: Field,
  data: ReadonlyMap<string, Field>,
  read: SpecReader,
): Work<ArrayView | RaggedArray> {
  const spec = field.fields(["name", "shape", "shapeExpressions", "values", "expression", "indices"]);
  const name = readName(spec.name);
  const shape = readShape(spec, read);
  const given = data.get(name);
  const hasValues = spec.values.present && spec.values.nesting()[0] !== 0;
  if (Number(hasValues) + Number(spec.expression.present) + Number(given !== undefined) > 1)
    throw field.error(`${name} is given twice; expected only one of values, an expression and a field of the data`);
  if (spec.expression.present) return yield* computeConstant(name, shape, spec.indices, spec.expression, read);
  if (spec.indices.items().length > 0)
    throw spec.indices.error("indices are for a computed array; give an expression too");

  const source = given ?? spec.values;
  if (!source.present) throw source.mismatch(`a list of integers, or ${name} as a field of the data`);
  const integersOf = (list: Field): Int32Array => (given ? readData(list, read) : read.integers(list));
  if (shape.length === 0) return arrayOf(name, source, integersOf, read.memory);
  const values = integersOf(source);
  const nesting = source.nesting();
  const isMisshapen = given !== undefined && nesting.length > 1 && values.length > 0 && nesting.join() !== shape.join();
  if (sizeOf(shape) === values.length && !isMisshapen) return ArrayView.of(name, values, shape);
  const found = isMisshapen ? nesting.join("×") : values.length;
  throw source.error(`there are ${found} values, but the shape ${shape.join("×")} has room for ${sizeOf(shape)}`);
}

function* computeConstant(
  name: string,
  shape: readonly number[],
  indexNames: Field,
  expression: Field,
  read: SpecReader,
): Work<ArrayView> {
  const indices = indexNames.items().map(readName);
  requireOneEach(indices, "indices", shape, "dimensions");
  read.memory.charge(sizeOf(shape) * BYTES.entry);
  const values = new Int32Array(sizeOf(shape));
  let count = 0;
  yield* read.scope.loops.repeating(loopsOver(indices, shape), () => {
    const value = read.integer(expression);
    if (!read.memory.inTrial) values[count++] = value;
  });
  return ArrayView.of(name, values, shape);
}

/** A number or nested lists, shaped as they are written. */
function arrayOf(
  name: string,
  field: Field,
  integersOf: (list: Field) => Int32Array,
  memory: MemoryAccount,
  depth = 1,
): ArrayView | RaggedArray {
  if (typeof field.value === "number" || typeof field.value === "boolean") {
    return ArrayView.of(name, integersOf(field), []);
  }
  const nesting = field.nesting();
  if (depth < MAX_DIMENSIONS && nesting.length > 1 && !isRectangular(field.value, nesting)) {
    memory.charge(0, nesting[0] * RAGGED_ROW_BYTES);
    return new RaggedArray(
      name,
      field.items().map((row, i) => arrayOf(`${name}[${i}]`, listed(row), integersOf, memory, depth + 1)),
    );
  }
  const values = integersOf(field);
  return ArrayView.of(
    name,
    values,
    sizeOf(nesting) === values.length && nesting.length > 0 ? nesting : [values.length],
  );
}

function listed(row: Field): Field {
  if (!isList(row.value)) throw row.mismatch("a list of integers");
  return row;
}

function isRectangular(value: unknown, nesting: readonly number[], depth = 0): boolean {
  if (!isList(value) || value.length !== nesting[depth]) return false;
  if (depth === nesting.length - 1) return !isList(value[0]);
  return Array.prototype.every.call(value, (row) => isRectangular(row, nesting, depth + 1));
}

/** Data holds no expressions, but true and false stand for 1 and 0. */
function readData(list: Field, { memory }: SpecReader): Int32Array {
  const expand = ({ value }: Field): number[] | undefined => (typeof value === "boolean" ? [Number(value)] : undefined);
  return readIntegers(list, Int32Array, memory, { expand });
}
