import { InputError } from "@puzzled/runtime";
import { deriveValues } from "../model/evaluate.js";
import { namedCount } from "../model/names.js";
import type { Model } from "../model/types.js";

/**
 * Makes a whole assignment from a user's values, which are those of all the declared variables, or of just the ones that
 * are not derived. Derived values that the user gives are kept, right or wrong, for the checker to judge.
 */
export function assignmentFrom(model: Model, given: ArrayLike<number>): Int32Array {
  const declared = namedCount(model);
  const anonymous = model.definitions.filter(({ variable }) => variable >= declared);
  const free = declared - (model.definitions.length - anonymous.length);
  if (given.length !== declared && given.length !== free) {
    const expected = free === declared ? `${declared}` : `${declared}, or ${free} without the derived variables`;
    throw new InputError("BAD_ASSIGNMENT", `there are ${given.length} values; expected ${expected}`, {
      field: "values",
      value: given.length,
      expected,
    });
  }

  const values = model.min.slice();
  if (given.length === declared) {
    values.set(given);
    deriveValues({ ...model, definitions: anonymous }, values);
  } else {
    const derived = new Set(model.definitions.map(({ variable }) => variable));
    for (let variable = 0, next = 0; variable < declared; variable++)
      if (!derived.has(variable)) values[variable] = given[next++];
    deriveValues(model, values);
  }
  return values;
}
