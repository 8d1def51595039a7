import { InputError } from "@puzzled/runtime";

/** A place on a board, counted from 0 at the top left. */
export interface Cell {
  readonly row: number;
  readonly column: number;
}

export interface GivenCell extends Cell {
  readonly value: number;
}

/** Refuses a number that is not an integer in `min..max`. `what` is a noun phrase, such as "the size". */
export function requireWithin(what: string, value: number, min: number, max: number, reason = "BAD_PUZZLE"): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  const expected = max === Infinity ? `an integer of at least ${min}` : `an integer from ${min} to ${max}`;
  throw new InputError(reason, `${what} is ${value}; expected ${expected}`, { value, expected });
}

export function requireOnBoard({ row, column }: Cell, size: number): void {
  requireWithin("a cell's row", row, 0, size - 1, "CELL_OFF_BOARD");
  requireWithin("a cell's column", column, 0, size - 1, "CELL_OFF_BOARD");
}

/** The `fixed` field of a model, from references to variables and their values. */
export function fixedValues(entries: readonly (readonly [string, number])[]): Record<string, number> {
  const fixed: Record<string, number> = {};
  for (const [name, value] of entries) {
    if ((fixed[name] ?? value) !== value) {
      throw new InputError("BAD_PUZZLE", `${name} is given as both ${fixed[name]} and ${value}; give it once`, {
        value,
      });
    }
    fixed[name] = value;
  }
  return fixed;
}
