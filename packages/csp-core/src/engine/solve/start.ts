import { InputError } from "@puzzled/runtime";
import { assignmentFrom } from "../check/assignment.js";
import { inDomain } from "../model/domain.js";
import { type Model, UNSET } from "../model/types.js";

/** The model with a caller's values, in the order of a result's, as its start. */
export function withGivenStart(model: Model, given: ArrayLike<number>): Model {
  try {
    return withStart(model, assignmentFrom(model, given));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.reason, `in the start, ${error.message}`, { ...error.facts, field: "start" });
  }
}

/** The model with a whole assignment as its start. A value outside its domain is left out. */
export function withStart(model: Model, values: Int32Array): Model {
  const start = values.map((value, variable) => (inDomain(model, variable, value) ? value : UNSET));
  for (const { variable } of model.definitions) start[variable] = UNSET;
  return { ...model, start };
}
