/** What the declarations of constants and variables have in common: a name, a shape and indices. */
import { type Field, MAX_DIMENSIONS } from "./field.js";
import type { Loop } from "./parse.js";
import type { SpecReader } from "./reader.js";
import { KEYWORDS, NAME } from "./tokens.js";

const MAX_NAME_LENGTH = 100;

export function isName(text: string): boolean {
  return text.length <= MAX_NAME_LENGTH && NAME.test(text) && !KEYWORDS.has(text);
}

export function readName(field: Field): string {
  const name = field.string();
  if (isName(name)) return name;
  throw field.mismatch(
    KEYWORDS.has(name)
      ? `a name other than ${[...KEYWORDS].join(", ")}`
      : `a name of up to ${MAX_NAME_LENGTH} letters, digits and underscores that does not start with a digit`,
  );
}

export function readShape(spec: Record<"shape" | "shapeExpressions", Field>, read: SpecReader): number[] {
  const field = eitherField(spec.shape, spec.shapeExpressions);
  const shape = read.integers(field, 0);
  if (shape.length > MAX_DIMENSIONS)
    throw field.error(`there are ${shape.length} dimensions; expected at most ${MAX_DIMENSIONS}`);
  return [...shape];
}

/** A protobuf field of numbers cannot hold an expression, so it has a twin that can. This is whichever one is set. */
export function eitherField(numeric: Field, twin: Field): Field {
  if (twin.items().length === 0) return numeric;
  if (numeric.items().length > 0) throw twin.error(`give either this or ${numeric.path.at(-1)}, not both`);
  return twin;
}

/** Loops over every position of an array, in row-major order. */
export function loopsOver(names: readonly string[], shape: readonly number[]): Loop[] {
  return names.map((name, axis) => ({
    name,
    source: { kind: "range", min: { kind: "number", value: 0 }, max: { kind: "number", value: shape[axis] - 1 } },
    filter: undefined,
  }));
}
