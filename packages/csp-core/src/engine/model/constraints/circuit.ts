import type { ConstraintKind, VariableList } from "./kind.js";

/** Going from each node i to node `variables[i]` visits all nodes in one cycle. */
export interface CircuitSpec {
  readonly variables: VariableList;
}

/**
 * Going from node i to node `variables[i] - first` visits every node in one cycle. A value that names no node breaks it.
 * A lone node is its own successor.
 */
export interface CircuitRule {
  readonly kind: "circuit";
  readonly variables: Int32Array;
  readonly first: number;
}

export const circuit: ConstraintKind<CircuitRule, CircuitSpec> = {
  fields: ["variables"],
  read: (spec) => ({ kind: "circuit", variables: spec.variables("variables"), first: 0 }),
  variables: (rule) => rule.variables,
  distinctCount: (rule) => rule.variables.length,
  validate() {},
  violation: nodesOffCircuit,
};

/** The nodes that the walk from node 0 misses, plus one if it does not come back. */
function nodesOffCircuit({ variables, first }: CircuitRule, values: Int32Array): number {
  const visited = new Uint8Array(variables.length);
  let missed = variables.length;
  let node = 0;
  while (node >= 0 && node < variables.length && visited[node] === 0) {
    visited[node] = 1;
    missed--;
    node = values[variables[node]] - first;
  }
  return missed + Number(node !== 0);
}
