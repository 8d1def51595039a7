/** Reads the rule of a ConstraintSpec. Each kind of constraint reads its own fields, through the `RuleFields` made here. */
import { CONSTRAINT_KINDS } from "../model/constraints/index.js";
import type { RuleFields } from "../model/constraints/kind.js";
import { binary } from "../model/expressions.js";
import type { Rule } from "../model/types.js";
import { requireOneEach } from "../model/validate.js";
import type { Field } from "./field.js";
import { product, select, selectionOf, UNDEFINED } from "./fold.js";
import type { SpecReader } from "./reader.js";
import { ruleFor } from "./recognize.js";
import type { RuleSpecs } from "./spec.js";

export const RULE_NAMES = ["expression", "element", ...Object.keys(CONSTRAINT_KINDS)] as (keyof RuleSpecs)[];

/** The flat rules that together say what the field does. */
export function readRule(name: keyof RuleSpecs, field: Field, read: SpecReader): Rule[] {
  if (name === "expression") return [ruleFor(read.scope.condition(read.expression(field)), read.memory.countWork)];
  if (name === "element") {
    const spec = field.fields(["index", "items", "value"]);
    const [items, index] = [read.entries(spec.items), read.expression(spec.index)];
    const picked = items.length === 0 ? UNDEFINED : select(selectionOf(items, read.memory.countWork), index);
    return [{ kind: "expression", expression: binary("eq", picked, read.expression(spec.value)) }];
  }
  const kind = CONSTRAINT_KINDS[name];
  return [kind.read(ruleFields(field, field.fields<string>(kind.fields), read))].flat();
}

function ruleFields(rule: Field, fields: Record<string, Field>, read: SpecReader): RuleFields<string> {
  return {
    has: (name) => fields[name].present,
    raw: (name) => fields[name].value,
    variables: (name) => read.variables(fields[name]),
    variable: (name) => read.variableFor(read.expression(fields[name])),
    constant: (value) => read.variableFor({ op: "constant", value }),
    integer: (name, min, max) => read.integer(fields[name], min, max),
    integers: (name, min, max) => read.integers(fields[name], min, max),
    safeIntegers: (name) => read.safeIntegers(fields[name]),
    boolean: (name) => fields[name].boolean(),
    reserve: (bytes) => read.memory.charge(bytes),
    error: (message, name, expected) => (name === undefined ? rule : fields[name]).error(message, { expected }),
    mismatch: (name, expected) => fields[name].mismatch(expected),

    shiftedVariables(name) {
      const shifts = new Map<number, number>();
      const variables = read.idsOf(read.parts(fields[name]), (entry, position) => {
        if (entry.op !== "sum" || entry.operands.length !== 1 || entry.coefficients[0] !== 1)
          return read.variableFor(entry);
        shifts.set(position, entry.constant);
        return read.variableFor(entry.operands[0]);
      });
      return { variables, shifts };
    },

    variablesOrZero(name, conditionsName) {
      const list = fields[conditionsName];
      const conditions = list.present ? read.entries(list) : [];
      if (conditions.length === 0) return read.variables(fields[name]);
      const amounts = read.entries(fields[name]);
      return list.blame(() => {
        requireOneEach(conditions, "conditions", amounts, name);
        return Int32Array.from(amounts, (amount, i) =>
          read.variableFor(product(amount, read.scope.condition(conditions[i]))),
        );
      });
    },

    requireRowsOf(name, width) {
      const [, found] = read.shapeOf(fields[name]);
      if (found !== undefined && found !== width)
        throw fields[name].error(`each row has ${found} entries; expected ${width}`);
    },
  };
}
