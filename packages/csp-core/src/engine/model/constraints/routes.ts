import { invalidModel } from "../validate.js";
import type { ConstraintKind, ExpressionText, VariableList } from "./kind.js";

/**
 * The first `depots` nodes are depots, one for each vehicle. Going from each node i to node `variables[i]` leads from
 * each depot back to the same depot, and these routes visit every other node once. If visits are `optional`, a node with
 * `variables[i] == i` is left out.
 */
export interface RoutesSpec {
  readonly variables: VariableList;
  readonly depots: ExpressionText;
  readonly optional?: boolean;
}

/**
 * The successor of node i is `variables[i] - first`, and the nodes below `depots` are depots. The successors form a
 * permutation in which each cycle holds exactly one depot, so a depot that is its own successor has an empty route. If
 * visits are `optional`, any other node may be its own successor too, and is then skipped.
 */
export interface RoutesRule {
  readonly kind: "routes";
  readonly variables: Int32Array;
  readonly first: number;
  readonly depots: number;
  readonly optional: boolean;
}

export const routes: ConstraintKind<RoutesRule, RoutesSpec> = {
  fields: ["variables", "depots", "optional"],

  read: (spec) => ({
    kind: "routes",
    variables: spec.variables("variables"),
    first: 0,
    depots: spec.integer("depots", 0),
    optional: spec.boolean("optional"),
  }),

  variables: (rule) => rule.variables,
  distinctCount: (rule) => rule.variables.length,

  validate({ variables, depots }) {
    if (depots < 0 || depots > variables.length)
      throw invalidModel(`there are ${depots} depots among ${variables.length} nodes; the depots are the first nodes`);
  },

  /** The routes that do not come back to their depot, plus the nodes that are neither visited nor skipped. */
  violation({ variables, first, depots, optional }, values) {
    const successors = Array.from(variables, (variable) => values[variable] - first);
    const needsVisit = (node: number): boolean => node >= depots && !(optional && successors[node] === node);
    const unvisited = new Set([...successors.keys()].filter(needsVisit));
    let brokenRoutes = 0;
    for (let depot = 0; depot < depots; depot++) {
      let node = successors[depot];
      while (unvisited.delete(node)) node = successors[node];
      if (node !== depot) brokenRoutes++;
    }
    return brokenRoutes + unvisited.size;
  },
};
