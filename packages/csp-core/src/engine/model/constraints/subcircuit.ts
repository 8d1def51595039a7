import type { ConstraintKind, VariableList } from "./kind.js";

/** A node with `variables[i] == i` is left out. Going from each other node i to node `variables[i]` makes one cycle. */
export interface SubcircuitSpec {
  readonly variables: VariableList;
}

/**
 * The successor of node i is `variables[i] - first`. A node that is its own successor is skipped, and the other nodes, if
 * there are any, form one cycle. A value that names no node breaks it.
 */
export interface SubcircuitRule {
  readonly kind: "subcircuit";
  readonly variables: Int32Array;
  readonly first: number;
}

export const subcircuit: ConstraintKind<SubcircuitRule, SubcircuitSpec> = {
  fields: ["variables"],
  read: (spec) => ({ kind: "subcircuit", variables: spec.variables("variables"), first: 0 }),
  variables: (rule) => rule.variables,
  distinctCount: (rule) => rule.variables.length,
  validate() {},

  /** The nodes that are not skipped and that a walk from the first of them misses, plus one if it does not come back. */
  violation({ variables, first }, values) {
    const successors = Array.from(variables, (variable) => values[variable] - first);
    const unvisited = new Set([...successors.keys()].filter((node) => successors[node] !== node));
    const [start] = unvisited;
    let node = start;
    while (unvisited.delete(node)) node = successors[node];
    return unvisited.size + Number(node !== start);
  },
};
