import type { Work, WorkMeter } from "@puzzled/runtime";
import { domainSize, inDomain, valueAt } from "../../model/domain.js";
import { costOfGreatest } from "../../model/greatest-cost.js";
import { childrenOf, concatenate, variablesIn, variablesOf } from "../../model/scope.js";
import type { Constraint, Model } from "../../model/types.js";
import { type Adjacency, neighbourLists } from "../adjacency.js";

/**
 * A model whose constraints only say that some variables differ. Its solutions are partitions of a graph into classes
 * with no edge inside. Vertex `v` is variable `v`; variables that are fixed or derived have no edges.
 */
export interface PartitionProblem {
  readonly size: number;
  readonly graph: Adjacency;
  /** Whether each variable takes part. */
  readonly isVertex: Uint8Array;
  /** The value that stands for each class, in ascending order. */
  readonly values: Int32Array;
  /**
   * 1 at `vertex × values.length + class` if the vertex may not go there. Undefined when the classes are
   * interchangeable.
   */
  readonly forbidden: Uint8Array | undefined;
  /**
   * The cost of a solution whose last class is the given one, or Infinity if the model forbids that. It never falls.
   */
  costOf(lastClass: number): number;
}

/** The most edges that all-different constraints may expand into. */
const MAX_CLIQUE_EDGES = 1 << 21;

/** The most cells in a table of vertices by classes, and the most classes when they are not interchangeable. */
const MAX_CELLS = 1 << 25;
const MAX_LISTED_CLASSES = 256;

/**
 * Undefined if the model has some other form. An objective needs equal domains, and must grow with the greatest value.
 */
export function* recognizePartition(
  model: Model,
  meter: WorkMeter,
  reserve: (bytes: number) => void,
): Work<PartitionProblem | undefined> {
  const { constraints, variableCount, min, max, setIndex } = model;
  if (constraints.length === 0 || !constraints.every(onlySeparates)) return undefined;
  const cliques = constraints.filter((rule) => rule.kind === "allDifferent");
  if (cliques.reduce((edges, { variables }) => edges + variables.length ** 2 / 2, 0) > MAX_CLIQUE_EDGES)
    return undefined;

  const isVertex = new Uint8Array(variableCount).map((_, variable) => Number(min[variable] < max[variable]));
  for (const { variable } of model.definitions) isVertex[variable] = 0;
  const sample = isVertex.indexOf(1);
  if (sample < 0) return undefined;

  const lists: Int32Array[] = [];
  for (const rule of constraints) {
    lists.push(pairsOf(rule));
    if (meter.spend(10 + (lists[lists.length - 1].length >> 2))) yield;
  }
  const pairs = concatenate(lists);
  reserve(12 * pairs.length);
  let hasLoop = false;
  let isPlain = isVertex.every(
    (flag, v) => flag === 0 || (min[v] === min[sample] && max[v] === max[sample] && setIndex[v] === setIndex[sample]),
  );
  yield* meter.inRanges(pairs.length, (from, to) => {
    for (let end = from; end < to; end++) {
      hasLoop ||= pairs[end] === pairs[end ^ 1];
      isPlain &&= isVertex[pairs[end]] === 1;
    }
  });
  if (hasLoop) return undefined;
  return yield* isPlain ? interchangeable(model, isVertex, pairs, meter) : listed(model, isVertex, pairs, meter);
}

function* interchangeable(
  model: Model,
  isVertex: Uint8Array,
  pairs: Int32Array,
  meter: WorkMeter,
): Work<PartitionProblem | undefined> {
  const size = isVertex.length;
  const sample = isVertex.indexOf(1);
  const costOfValue = costOfGreatest(model, isVertex, model.min[sample]);
  if (costOfValue === undefined || costOfValue(model.min[sample]) === Infinity) return undefined;
  const graph = yield* neighbourLists(size, pairs, meter);
  // No partition needs more classes than one vertex and its neighbours fill.
  const degree = isVertex.reduce((most, _, v) => Math.max(most, graph.starts[v + 1] - graph.starts[v]), 0);
  const values = new Int32Array(Math.min(degree + 1, domainSize(model, sample))).map((_, rank) =>
    valueAt(model, sample, rank),
  );
  if (size * values.length > MAX_CELLS) return undefined;
  return { size, graph, isVertex, values, forbidden: undefined, costOf: (lastClass) => costOfValue(values[lastClass]) };
}

/**
 * Each vertex has its own list of classes. Edges to fixed variables shorten the lists, and edges that cannot conflict
 * go.
 */
function* listed(
  model: Model,
  isVertex: Uint8Array,
  pairs: Int32Array,
  meter: WorkMeter,
): Work<PartitionProblem | undefined> {
  const { min, max, variableCount: size } = model;
  const lowest = isVertex.reduce((least, flag, v) => (flag === 1 ? Math.min(least, min[v]) : least), Infinity);
  const count = isVertex.reduce((span, flag, v) => (flag === 1 ? Math.max(span, max[v] - lowest + 1) : span), 0);
  if (model.objective || model.definitions.length > 0 || count > MAX_LISTED_CLASSES || size * count > MAX_CELLS)
    return undefined;
  const forbidden = new Uint8Array(size * count);
  yield* meter.inRanges(forbidden.length, (from, to) => {
    for (let cell = from; cell < to; cell++) {
      const vertex = (cell / count) | 0;
      forbidden[cell] = Number(isVertex[vertex] === 1 && !inDomain(model, vertex, lowest + (cell % count)));
    }
  });
  const canClash = (a: number, b: number): boolean => {
    for (let index = 0; index < count; index++)
      if (forbidden[a * count + index] + forbidden[b * count + index] === 0) return true;
    return false;
  };
  const edges = new Int32Array(pairs.length);
  let ends = 0;
  let isInfeasible = false;
  const sift = (from: number, to: number): void => {
    for (let end = from; end < to; end++) {
      const a = pairs[end];
      const b = pairs[end ^ 1];
      if (isVertex[a] === 0) isInfeasible ||= isVertex[b] === 0 && min[a] === min[b];
      else if (isVertex[b] === 0) {
        if (min[b] >= lowest && min[b] < lowest + count) forbidden[a * count + min[b] - lowest] = 1;
      } else if (a < b && canClash(a, b)) {
        edges[ends++] = a;
        edges[ends++] = b;
      }
    }
  };
  yield* meter.inRanges(pairs.length, sift, 4);
  if (isInfeasible || isVertex.some((_, vertex) => !canClash(vertex, vertex))) return undefined;
  const graph = yield* neighbourLists(size, edges.subarray(0, ends), meter);
  return {
    size,
    graph,
    isVertex,
    values: new Int32Array(count).map((_, index) => lowest + index),
    forbidden,
    costOf: () => 0,
  };
}

function onlySeparates(rule: Constraint): boolean {
  if (rule.weight > 0) return false;
  if (rule.kind === "allDifferent") return rule.offsets === undefined;
  if (rule.kind === "expression") {
    const { expression } = rule;
    return expression.op === "ne" && expression.left.op === "variable" && expression.right.op === "variable";
  }
  if (rule.kind !== "linear") return rule.kind === "notEqual";
  const { relation, constant, coefficients } = rule;
  return relation === "ne" && constant === 0 && coefficients.length === 2 && coefficients[0] === -coefficients[1];
}

function pairsOf(rule: Constraint): Int32Array {
  if (rule.kind === "expression") return Int32Array.from(childrenOf(rule.expression), (side) => variablesIn(side)[0]);
  if (rule.kind !== "allDifferent") return variablesOf(rule);
  const { variables } = rule;
  const pairs = new Int32Array(variables.length * Math.max(0, variables.length - 1));
  for (let a = 0, end = 0; a < variables.length; a++) {
    for (let b = 0; b < a; b++) {
      pairs[end++] = variables[a];
      pairs[end++] = variables[b];
    }
  }
  return pairs;
}
