/** Reads the constants and variables of a ModelSpec. */
import type { Domain } from "../model/domain.js";
import { sizeOf } from "../model/names.js";
import { type Expression, MAX_VALUE } from "../model/types.js";
import { requireOneEach, validateExpression } from "../model/validate.js";
import { ArrayView } from "./array-view.js";
import { type Field, MAX_DIMENSIONS } from "./field.js";
import { BYTES } from "./memory-account.js";
import type { Loop } from "./parse.js";
import type { SpecReader } from "./reader.js";
import { KEYWORDS, NAME } from "./tokens.js";

const MAX_NAME_LENGTH = 100;

export function declareConstant(field: Field, read: SpecReader): void {
  const spec = field.fields(["name", "shape", "values"]);
  const name = readName(spec.name);
  if (!spec.values.present) throw spec.values.mismatch("a list of integers");
  const values = Int32Array.from(read.integers(spec.values));
  const stated = readShape(spec.shape);
  const shape = stated.length > 0 ? stated : spec.values.nesting();
  if (sizeOf(shape) !== values.length) {
    throw spec.values.error(
      `there are ${values.length} values, but the shape ${shape.join("×")} has room for ${sizeOf(shape)}`,
    );
  }
  read.scope.declare(ArrayView.of(name, values, shape));
}

export function declareVariable(field: Field, read: SpecReader): void {
  const { assembler, memory } = read;
  const spec = field.fields(["name", "shape", "min", "max", "values", "expression", "indices"]);
  const name = readName(spec.name);
  const shape = readShape(spec.shape);
  const first = assembler.variableCount;
  memory.checkVariables(first + sizeOf(shape));
  memory.charge(sizeOf(shape) * BYTES.variable + BYTES.constraint);

  if (spec.values.present && (spec.min.present || spec.max.present))
    throw field.error("give either values or min and max, not both");
  const set = spec.values.present ? { values: read.integers(spec.values) } : undefined;
  const indices = spec.indices.items().map(readName);

  if (spec.expression.present) {
    requireOneEach(indices, "indices", shape, "dimensions");
    read.scope.loops.repeat(loopsOver(indices, shape), () => {
      const expression = read.expression(spec.expression);
      memory.charge((set?.values.length ?? 0) * BYTES.entry + BYTES.node);
      if (!memory.inTrial) assembler.derive(expression, set ?? derivedRange(spec.min, spec.max, expression, read));
    });
  } else {
    if (indices.length > 0) throw spec.indices.error("indices are for a derived array; give an expression too");
    if (set === undefined && !spec.min.present && !spec.max.present) {
      throw field.error(
        `the domain of ${name} is empty; give min and max, or values`,
        { expected: "at least one value" },
        "EMPTY_DOMAIN",
      );
    }
    assembler.addVariables(sizeOf(shape), set ?? { min: spec.min.integer(), max: spec.max.integer() });
  }
  assembler.name({ name, first, shape });
  read.scope.declare(ArrayView.of(name, "variables", shape, first));
}

/** The stated range, with a missing end taken from the expression. Undefined if both are missing. */
function derivedRange(minField: Field, maxField: Field, expression: Expression, read: SpecReader): Domain | undefined {
  if (!minField.present && !maxField.present) return undefined;
  const reach = validateExpression(expression, read.assembler, true);
  const min = minField.present ? minField.integer() : Math.min(reach.min, maxField.integer());
  return { min, max: maxField.present ? maxField.integer() : Math.max(reach.max, min) };
}

function loopsOver(names: readonly string[], shape: readonly number[]): Loop[] {
  return names.map((name, axis) => ({
    name,
    source: { kind: "range", min: { kind: "number", value: 0 }, max: { kind: "number", value: shape[axis] - 1 } },
    filter: undefined,
  }));
}

function readName(field: Field): string {
  const name = field.string();
  if (name.length > MAX_NAME_LENGTH || !NAME.test(name)) {
    throw field.mismatch(
      `a name of up to ${MAX_NAME_LENGTH} letters, digits and underscores that does not start with a digit`,
    );
  }
  if (KEYWORDS.has(name)) throw field.mismatch(`a name other than ${[...KEYWORDS].join(", ")}`);
  return name;
}

function readShape(field: Field): number[] {
  const shape = field.integers(1, MAX_VALUE);
  if (shape.length > MAX_DIMENSIONS)
    throw field.error(`there are ${shape.length} dimensions; expected at most ${MAX_DIMENSIONS}`);
  return shape;
}
