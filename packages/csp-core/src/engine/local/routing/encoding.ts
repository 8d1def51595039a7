import { domainSize, inDomain, valueAt } from "../../model/domain.js";
import type { Constraint, Expression, Model } from "../../model/types.js";
import type { InlinedModel } from "../decoding/inlined-model.js";

/** How a model's variables say which arcs between its nodes are used. An arc is the number `from × size + to`. */
export interface ArcEncoding {
  readonly size: number;
  /** Routes that start and end at one node: that node, for each route. If it is empty, all nodes lie on one circuit. */
  readonly depots: readonly number[];
  /** Whether a node may be skipped, by an arc to itself. */
  readonly isOptional: boolean;
  /** Whether a constraint says outright that the arcs form no other cycles. */
  readonly forbidsSubtours: boolean;
  readonly variables: readonly number[];
  /** The conditions that every plan of routes keeps by itself. */
  readonly structural: ReadonlySet<Expression>;

  allows(from: number, to: number): boolean;
  /** The arcs that one of `variables` can choose. With `value`, only the one that this value chooses. */
  arcsOf(variable: number, value?: number): number[];
  /** Calls `set` for each variable that an arc settles. */
  use(from: number, to: number, set: (variable: number, value: number) => void): void;
  /** Sets the variables to what they are while no arc is used. */
  clear(values: Int32Array): void;
  /** The nodes that an assignment's arcs lead to from a node. Only a depot that routes share has several. */
  successorsOf(node: number, values: Int32Array): number[];
  /** The same variables with every arc turned round, if they can be read so. */
  reversed(): ArcEncoding | undefined;
}

/** For each node, a variable whose value, less `first`, is a neighbouring node. */
interface NodeArray {
  readonly variables: ArrayLike<number>;
  readonly first: number;
}

type Shape = Pick<ArcEncoding, "depots" | "isOptional" | "forbidsSubtours">;

/** In a `NodeArray`, a node whose entry is no free variable. */
const NONE = -1;

/** The ways in which a model may state a tour by successors, the likeliest first. */
export function successorEncodings(inlined: InlinedModel): ArcEncoding[] {
  const { model, otherConstraints } = inlined;
  const isFree = (variable: number): boolean => ["variable", "constant"].includes(inlined.expressionOf(variable).op);
  const candidates: (Shape & { array: NodeArray })[] = [];
  for (const rule of otherConstraints) {
    const array = rule.weight === 0 ? successorsIn(rule, model) : undefined;
    if (array === undefined || array.variables.length > MAX_NODES || !Array.from(array.variables).every(isFree))
      continue;
    candidates.push({
      array,
      depots: rule.kind === "routes" ? Array.from({ length: rule.depots }, (_, depot) => depot) : [],
      isOptional: rule.kind === "subcircuit" || (rule.kind === "routes" && rule.optional),
      forbidsSubtours: rule.kind !== "inverse" && rule.kind !== "allDifferent",
    });
  }
  return candidates
    .sort((a, b) => Number(b.forbidsSubtours) - Number(a.forbidsSubtours))
    .slice(0, MAX_TRIED)
    .map((shape) => new SuccessorEncoding(model, shape, shape.array, predecessorsOf(inlined, shape.array)));
}

/** The variables of a constraint that makes them a permutation of the nodes. */
function successorsIn(rule: Constraint, { min, max }: Model): NodeArray | undefined {
  if (rule.kind === "circuit" || rule.kind === "subcircuit" || rule.kind === "inverse") return rule;
  if (rule.kind === "routes") return rule.depots > 0 ? rule : undefined;
  if (rule.kind !== "allDifferent" || rule.offsets !== undefined) return undefined;
  const { variables } = rule;
  const first = variables.reduce((least, variable) => Math.min(least, min[variable]), Infinity);
  return variables.every((variable) => max[variable] < first + variables.length) ? { variables, first } : undefined;
}

const MAX_TRIED = 3;

/** The tables of a routing problem grow with the square of this. */
export const MAX_NODES = 2500;

/**
 * Finds variables that mirror the successors, through `inverse`, `previous[next[i]] == i` or `next[previous[i]] == i`.
 */
function predecessorsOf(inlined: InlinedModel, { variables, first }: NodeArray): NodeArray | undefined {
  const size = variables.length;
  const freeVariable = (expression: Expression): number => (expression.op === "variable" ? expression.variable : NONE);
  const isSuccessors = (list: ArrayLike<number>): boolean =>
    list.length === size &&
    Array.from(list).every((variable, node) => variable === NONE || variable === variables[node]);
  for (const rule of inlined.otherConstraints) {
    if (rule.kind !== "inverse" || rule.weight > 0) continue;
    const free = (list: Int32Array): Int32Array => list.map((variable) => freeVariable(inlined.expressionOf(variable)));
    if (isSuccessors(free(rule.variables))) return { variables: free(rule.inverse), first: rule.inverseFirst };
    if (isSuccessors(free(rule.inverse))) return { variables: free(rule.variables), first: rule.first };
  }
  const nodes = new Map(Array.from(variables, (variable, node) => [variable, node]));
  const found = new Int32Array(size).fill(NONE);
  const open = Array.from(variables).filter((variable) => inlined.expressionOf(variable).op === "variable").length;
  let mirrored = 0;
  let foundFirst: number | undefined;
  for (const condition of inlined.conditions) {
    if (condition.op !== "eq") continue;
    const [entry, value] =
      condition.left.op === "constant" ? [condition.right, condition.left] : [condition.left, condition.right];
    if (entry.op !== "element" || value.op !== "constant" || entry.operands.length !== size) continue;
    const index = freeVariable(entry.index);
    const node = nodes.get(index);
    if (node !== undefined && value.value - node === first && entry.first === first) {
      // `vehicle[next[k]] == k` has the same form, but is stated for the depots alone.
      if (++mirrored > 0.9 * open) return { variables: entry.operands.map(freeVariable), first };
    }
    if (node !== undefined || index === NONE || !isSuccessors(entry.operands.map(freeVariable))) continue;
    found[value.value - first] = index;
    foundFirst = entry.first;
  }
  return foundFirst === undefined ? undefined : { variables: found, first: foundFirst };
}

/** A successor variable for each node, a predecessor variable, or both. */
class SuccessorEncoding implements ArcEncoding {
  readonly size: number;
  readonly depots: readonly number[];
  readonly isOptional: boolean;
  readonly forbidsSubtours: boolean;
  readonly variables: number[];
  readonly structural = new Set<Expression>();
  /** For each variable: the array that it is in, and its node. */
  private readonly places = new Map<number, { array: NodeArray; node: number }>();

  constructor(
    private readonly model: Model,
    shape: Shape,
    private readonly successors: NodeArray | undefined,
    private readonly predecessors: NodeArray | undefined,
  ) {
    this.size = (successors ?? predecessors)?.variables.length ?? 0;
    this.depots = shape.depots;
    this.isOptional = shape.isOptional;
    this.forbidsSubtours = shape.forbidsSubtours;
    for (const array of [predecessors, successors]) {
      for (let node = 0; array && node < this.size; node++)
        if (array.variables[node] !== NONE) this.places.set(array.variables[node], { array, node });
    }
    this.variables = [...this.places.keys()];
  }

  allows(from: number, to: number): boolean {
    const admits = (array: NodeArray | undefined, node: number, neighbour: number): boolean =>
      !array || array.variables[node] === NONE || inDomain(this.model, array.variables[node], array.first + neighbour);
    if (from === to && !this.isOptional && from >= this.depots.length) return false;
    return admits(this.successors, from, to) && admits(this.predecessors, to, from);
  }

  arcsOf(variable: number, value?: number): number[] {
    const { model, size } = this;
    const place = this.places.get(variable);
    if (place === undefined) return [];
    const { array, node } = place;
    const count = value === undefined ? domainSize(model, variable) : 1;
    const arcs: number[] = [];
    for (let rank = 0; rank < Math.min(count, size); rank++) {
      const neighbour = count > size ? rank : (value ?? valueAt(model, variable, rank)) - array.first;
      if (neighbour < 0 || neighbour >= size) continue;
      arcs.push(array === this.successors ? node * size + neighbour : neighbour * size + node);
    }
    return arcs;
  }

  use(from: number, to: number, set: (variable: number, value: number) => void): void {
    const { successors, predecessors } = this;
    if (successors && successors.variables[from] !== NONE) set(successors.variables[from], successors.first + to);
    if (predecessors && predecessors.variables[to] !== NONE) set(predecessors.variables[to], predecessors.first + from);
  }

  clear(values: Int32Array): void {
    for (const variable of this.variables) values[variable] = this.model.min[variable];
  }

  successorsOf(node: number, values: Int32Array): number[] {
    const { successors, predecessors, size } = this;
    if (successors && successors.variables[node] !== NONE)
      return [values[successors.variables[node]] - successors.first];
    for (let next = 0; predecessors && next < size; next++)
      if (values[predecessors.variables[next]] === predecessors.first + node) return [next];
    return [];
  }

  reversed(): ArcEncoding {
    return new SuccessorEncoding(this.model, this, this.predecessors, this.successors);
  }
}
