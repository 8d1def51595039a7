import { InputError, type Work } from "@puzzled/runtime";
import { finish } from "../finish.js";
import { variableName } from "../model/names.js";
import type { Model, Rule } from "../model/types.js";
import { requireOneEach } from "../model/validate.js";
import { declareConstants } from "./constants.js";
import { eitherField } from "./declarations.js";
import { Field, isFormula, type Path } from "./field.js";
import { BYTES, MemoryAccount } from "./memory-account.js";
import { parseLoop } from "./parse.js";
import { SpecReader } from "./reader.js";
import { RULE_NAMES, readRule } from "./rules.js";
import { declareVariable } from "./variables.js";

const FORMAT_VERSION = 1;
const MAX_LABEL_LENGTH = 200;
const MAX_WEIGHT = 2 ** 32 - 1;

/**
 * Turns a ModelSpec into a Model, and validates every part of it. The declared variables come first, in order, and anonymous
 * ones follow. An InputError names the field at fault, as a path that begins with `root`. `data` takes the
 * place of the field of that name.
 */
export function compileModel(spec: unknown, memory = new MemoryAccount(), root: Path = [], data?: Field): Model {
  return finish(compilingModel(spec, memory, root, data));
}

/** As `compileModel`, with a pause after each slice of the work. */
export function* compilingModel(spec: unknown, memory: MemoryAccount, root: Path = [], data?: Field): Work<Model> {
  const model = new Field(spec, root);
  requireKnownVersion(model);
  const fields = model.fields([
    "version",
    "data",
    "constants",
    "variables",
    "constraints",
    "minimize",
    "maximize",
    "fixed",
    "start",
    "distinctOn",
  ]);
  const read = new SpecReader(memory);
  const { assembler } = read;

  if (data?.present && fields.data.present)
    throw fields.data.error("the data is given both in the model and apart from it");
  yield* declareConstants(fields.constants, data?.present ? data : fields.data, read);
  for (const variable of fields.variables.items()) yield* variable.blaming(declareVariable(variable, read));
  if (!fields.variables.present) throw fields.variables.error("the model has no variables; declare at least one");
  if (fields.start.present) fields.start.blame(() => readStart(fields.start, read));
  if (fields.fixed.present) readFixed(fields.fixed, read);
  if (fields.distinctOn.items().length > 0) assembler.distinctOn = read.declaredVariables(fields.distinctOn);
  for (const [index, constraint] of fields.constraints.items().entries()) {
    yield* constraint.blaming(readConstraint(constraint, index, read));
    if (memory.sliceIsOver()) yield;
  }

  if (fields.minimize.present && fields.maximize.present)
    throw model.error("give either minimize or maximize, not both");
  for (const direction of ["minimize", "maximize"] as const) {
    const objective = fields[direction];
    if (!objective.present) continue;
    yield* read.prepare(objective);
    const expression = read.expression(objective);
    yield;
    objective.blame(() => assembler.optimize(direction, expression));
    yield;
  }
  return model.blame(() => assembler.build());
}

/** Comes before the other checks, since a later format may well have fields that this one lacks. */
function requireKnownVersion(model: Field): void {
  const field = model.entries().find(([key]) => key === "version")?.[1];
  if (field?.present && field.integer(0) > FORMAT_VERSION) {
    const message = `the model is in format ${field.integer()}, but this release reads format ${FORMAT_VERSION}`;
    throw field.error(message, { value: field.integer(), expected: FORMAT_VERSION }, "UNSUPPORTED_VERSION");
  }
}

function readFixed(field: Field, read: SpecReader): void {
  for (const [key, value] of field.entries()) {
    const variables = read.declaredVariables(new Field(key, value));
    const fixed = read.integer(value);
    value.blame(() => {
      for (let i = 0; i < variables.length; i++) read.assembler.fix(variables[i], fixed);
    });
  }
}

function readStart(field: Field, read: SpecReader): void {
  const { assembler } = read;
  const spec = field.fields(["variables", "values"]);
  const values = read.integers(spec.values);
  const listed = spec.variables.items().length > 0 ? read.declaredVariables(spec.variables) : undefined;
  if (values.length === 0 && listed === undefined) return;
  requireOneEach(values, "values", listed ?? { length: assembler.variableCount }, "variables");
  for (let i = 0; i < values.length; i++) {
    const variable = listed?.[i] ?? i;
    try {
      assembler.startAt(variable, values[i]);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw spec.values.error(
        `${error.message} of ${variableName(assembler.arrays, variable)}`,
        error.facts,
        error.reason,
      );
    }
  }
}

function* readConstraint(field: Field, index: number, read: SpecReader): Work {
  const spec = field.fields(["name", "weight", "weightExpression", "forEach", ...RULE_NAMES]);
  const [kind, extra] = RULE_NAMES.filter((name) => spec[name].present);
  if (extra !== undefined) throw field.error(`this has both ${kind} and ${extra}; make a constraint of each`);
  if (kind === undefined) throw field.error(`this has no rule; expected one of ${RULE_NAMES.join(", ")}`);

  const given = spec.name.present ? spec.name.string() : "";
  if (given.length > MAX_LABEL_LENGTH) throw spec.name.mismatch(`at most ${MAX_LABEL_LENGTH} characters`);
  const name = given || (kind === "expression" ? shorten(spec.expression.string()) : `constraints[${index}].${kind}`);
  const loops = spec.forEach.items().map((loop) => loop.blame(() => parseLoop(loop.string(), read.memory)));
  const weightField = eitherField(spec.weight, spec.weightExpression);
  const isComputed = weightField === spec.weightExpression || isFormula(weightField.value);

  if (loops.length === 0 && !isComputed) yield* read.prepare(spec.expression);
  yield* read.scope.loops.repeating(loops, () => {
    const weight = weightField.present ? read.integer(weightField, 0, MAX_WEIGHT) : 0;
    // A computed weight of 0 says that breaking the rule is free, whereas a literal 0 is protobuf's "not set".
    if (isComputed && weight === 0) return;
    const indices = shorten(Array.from(read.scope.loops.indices, ([key, value]) => `${key}=${value}`).join(", "));
    const label = loops.length === 0 ? name : `${name} (${indices})`;
    spec[kind].blame(() => {
      for (const rule of readRule(kind, spec[kind], read)) addRule(rule, label, weight, read);
    });
  });
}

/** Each pair of a soft `notEqual` becomes a constraint of its own. */
function addRule(rule: Rule, name: string, weight: number, read: SpecReader): void {
  if (weight > 0 && rule.kind === "notEqual" && rule.pairs.length !== 2 && rule.pairs.length % 2 === 0) {
    for (let i = 0; i < rule.pairs.length; i += 2)
      addRule({ kind: "notEqual", pairs: rule.pairs.slice(i, i + 2) }, `${name} (pair ${i / 2})`, weight, read);
    return;
  }
  read.memory.charge(BYTES.constraint);
  if (!read.memory.inTrial) read.assembler.add(rule, { name, weight });
}

function shorten(text: string): string {
  return text.length > MAX_LABEL_LENGTH ? `${text.slice(0, MAX_LABEL_LENGTH - 1)}…` : text;
}
