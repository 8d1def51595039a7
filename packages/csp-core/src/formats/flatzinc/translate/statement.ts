import { InputError, quote } from "@puzzled/runtime";
import { isTable } from "../constants.js";
import type { Meaning } from "../predicates/meaning.js";
import { type Call, isList, Variable } from "../program.js";

/** A constraint item, and what it says. */
export interface Statement {
  readonly call: Call;
  readonly meaning: Meaning;
}

/** The variables among a call's arguments, with repeats. */
export function variablesOfCall({ args }: Call): Variable[] {
  const variables: Variable[] = [];
  for (let i = 0; i < args.length; i++) {
    const arg = args[i];
    if (arg instanceof Variable) variables.push(arg);
    else if (isList(arg) && !isTable(arg)) {
      for (let j = 0; j < arg.length; j++) {
        const entry = arg[j];
        if (entry instanceof Variable) variables.push(entry);
      }
    }
  }
  return variables;
}

/** Does the work, and adds the item's name and line to an InputError that comes of it. */
export function atItem<T>({ name, line }: { readonly name: string; readonly line: number }, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError) || error.facts.line !== undefined) throw error;
    throw new InputError(error.reason, `in ${quote(name)}, ${error.message}`, { ...error.facts, line });
  }
}
