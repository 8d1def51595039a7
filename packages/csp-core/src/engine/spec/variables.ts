/** Reads the variables of a ModelSpec. */
import { InputError, type Work } from "@puzzled/runtime";
import type { Domain } from "../model/domain.js";
import { entryName, sizeOf } from "../model/names.js";
import type { Expression } from "../model/types.js";
import { requireOneEach, validateExpression } from "../model/validate.js";
import { ArrayView } from "./array-view.js";
import { eitherField, loopsOver, readName, readShape } from "./declarations.js";
import { type Field, FieldError, isFormula } from "./field.js";
import { BYTES } from "./memory-account.js";
import type { SpecReader } from "./reader.js";

const FIELDS = [
  "name",
  "shape",
  "min",
  "max",
  "values",
  "expression",
  "indices",
  "shapeExpressions",
  "minExpression",
  "maxExpression",
  "valueExpressions",
] as const;

type DomainFields = Record<"min" | "max" | "values", Field>;

export function* declareVariable(field: Field, read: SpecReader): Work {
  const { assembler, memory, scope } = read;
  const spec = field.fields(FIELDS);
  const name = readName(spec.name);
  const shape = readShape(spec, read);
  const first = assembler.variableCount;
  memory.checkVariables(first + sizeOf(shape));
  memory.charge(sizeOf(shape) * BYTES.variable + BYTES.constraint);

  const domain: DomainFields = {
    min: eitherField(spec.min, spec.minExpression),
    max: eitherField(spec.max, spec.maxExpression),
    values: eitherField(spec.values, spec.valueExpressions),
  };
  const hasRange = domain.min.present || domain.max.present;
  if (domain.values.present && hasRange) throw field.error("give either values or min and max, not both");
  if (!domain.values.present && !hasRange && !spec.expression.present && sizeOf(shape) > 0) {
    throw field.error(
      `the domain of ${name} is empty; give min and max, or values`,
      { expected: "at least one value" },
      "EMPTY_DOMAIN",
    );
  }

  const indices = spec.indices.items().map(readName);
  const array = ArrayView.of(name, "variables", shape, first);
  // An array is declared before its entries are read, so that each may use those before it.
  if (shape.length > 0) scope.declare(array);
  if (spec.expression.present || indices.length > 0) {
    requireOneEach(indices, "indices", shape, "dimensions");
    if (shape.length === 0) yield* read.prepare(spec.expression);
    if (sizeOf(shape) > 0) yield* addEntries(array, indices, domain, spec.expression, read);
  } else if (sizeOf(shape) > 0)
    assembler.addVariables(sizeOf(shape), readSet(domain.values, read) ?? readRange(domain, read));
  if (shape.length === 0) scope.declare(array);
  assembler.name({ name, first, shape });
  if (memory.sliceIsOver()) yield;
}

/** Adds the entries one at a time, since their domains and their expression may depend on their indices. */
function* addEntries(
  { name, shape }: ArrayView,
  indices: readonly string[],
  domain: DomainFields,
  definition: Field,
  read: SpecReader,
): Work {
  const { assembler, memory } = read;
  const first = assembler.variableCount;
  const hasFormula =
    isFormula(domain.values.value) || (Array.isArray(domain.values.value) && domain.values.value.some(isFormula));
  const sharedSet = hasFormula ? undefined : readSet(domain.values, read);
  const addEntry = (): void => {
    const set = sharedSet ?? readSet(domain.values, read);
    const expression = definition.present ? read.expression(definition) : undefined;
    memory.charge((set?.values.length ?? 0) * BYTES.entry + BYTES.node);
    if (memory.inTrial) return;
    if (expression === undefined) assembler.addVariables(1, set ?? readRange(domain, read));
    else assembler.derive(expression, set ?? derivedRange(domain, expression, read));
  };
  try {
    yield* read.scope.loops.repeating(loopsOver(indices, shape), addEntry);
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof FieldError || error.reason !== "EMPTY_DOMAIN") throw error;
    const entry = entryName(name, shape, assembler.variableCount - first);
    throw new InputError(error.reason, `for ${entry}, ${error.message}`, error.facts);
  }
}

function readSet(values: Field, read: SpecReader): { values: Int32Array } | undefined {
  return values.present ? { values: read.integers(values) } : undefined;
}

function readRange({ min, max }: DomainFields, read: SpecReader): Domain {
  return { min: read.integer(min), max: read.integer(max) };
}

/** The stated range, with a missing end taken from the expression. Undefined if both are missing. */
function derivedRange(domain: DomainFields, expression: Expression, read: SpecReader): Domain | undefined {
  if (!domain.min.present && !domain.max.present) return undefined;
  const reach = validateExpression(expression, read.assembler, true);
  const min = domain.min.present ? read.integer(domain.min) : Math.min(reach.min, read.integer(domain.max));
  return { min, max: domain.max.present ? read.integer(domain.max) : Math.max(reach.max, min) };
}
