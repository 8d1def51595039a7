import { concatenate } from "../lists.js";
import { invalidModel, requireOneEach, requireSafe } from "../validate.js";
import type { ConstraintKind, Numbers, VariableList } from "./kind.js";

/** Item i goes into bin `variables[i]`, and the sizes in each bin add up to at most its capacity. */
export interface BinPackingSpec {
  readonly variables: VariableList;
  readonly sizes: Numbers;
  /** A number or a variable for each bin. */
  readonly capacities: VariableList;
}

/**
 * Item i goes into bin `variables[i] - first`, and the sizes in bin b add up to at most the variable `capacities[b]`.
 * No size is negative. A value that names no bin breaks it.
 */
export interface BinPackingRule {
  readonly kind: "binPacking";
  readonly variables: Int32Array;
  readonly first: number;
  readonly sizes: Int32Array;
  readonly capacities: Int32Array;
}

export const binPacking: ConstraintKind<BinPackingRule, BinPackingSpec> = {
  fields: ["variables", "sizes", "capacities"],

  read: (spec) => ({
    kind: "binPacking",
    variables: spec.variables("variables"),
    first: 0,
    sizes: spec.integers("sizes", 0),
    capacities: spec.variables("capacities"),
  }),

  variables: (rule) => concatenate([rule.variables, rule.capacities]),
  distinctCount: () => 0,

  validate({ variables, sizes }) {
    requireOneEach(sizes, "sizes", variables, "items");
    if (sizes.some((size) => size < 0)) throw invalidModel("a size is negative; it must be 0 or more");
    requireSafe(
      "the sum of the sizes",
      sizes.reduce((total, size) => total + size, 0),
    );
  },

  /** The excess over the capacities, plus one for each item that is in no bin. */
  violation({ variables, first, sizes, capacities }, values) {
    const room = Array.from(capacities, (capacity) => values[capacity]);
    let unpacked = 0;
    variables.forEach((variable, item) => {
      const bin = values[variable] - first;
      if (bin >= 0 && bin < room.length) room[bin] -= sizes[item];
      else unpacked++;
    });
    return room.reduce((total, left) => total + Math.max(0, -left), unpacked);
  },
};
