import { Random, WorkMeter } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { RULE_KINDS, randomModel } from "../../../test-support/random-model.js";
import { check } from "../../check/check.js";
import { finish } from "../../finish.js";
import { ModelAssembler } from "../../model/assemble.js";
import { deriveValues } from "../../model/evaluate.js";
import { binary, constant, sum, variable } from "../../model/expressions.js";
import type { Expression, Model } from "../../model/types.js";
import { SearchSpace } from "../implicit/search-space.js";
import { LocalIncumbent } from "../incumbent.js";
import { SearchState } from "../invariants/search-state.js";
import { lowerModel } from "../lowering/lower-model.js";
import { NeighbourhoodSelector } from "../neighbourhoods/selector.js";
import * as models from "../test-support/models.js";
import { Trajectory } from "../trajectory.js";
import { buildGraph } from "./graph.js";
import { Move } from "./move.js";
import { InvariantNetwork } from "./network.js";
import { ObjectiveBound } from "./objective-bound.js";

/** A network in which every constraint is evaluated, since no implicit constraint keeps any. */
function bareNetwork(model: Model, seed: number) {
  const state = new SearchState(model.min, model.max, new Random(seed), new WorkMeter(), () => {});
  const { builder, rules, cost } = finish(lowerModel(model, state));
  const objective = new ObjectiveBound(builder, cost);
  objective.askBelow(objective.floor + 2);
  const graph = finish(buildGraph(builder, [...rules, objective.invariant], objective.slot));
  const owners = new Int32Array(model.variableCount).fill(-1);
  const network = new InvariantNetwork(state, graph);
  finish(network.initialize());
  return {
    state,
    objective,
    network,
    space: new SearchSpace(model, state, graph, { implicits: [], owners, kept: new Set() }),
  };
}

function agreesWithChecker(model: Model, network: InvariantNetwork, objective: ObjectiveBound): boolean {
  const values = Int32Array.from(network.state.values.subarray(0, model.variableCount));
  deriveValues(model, values);
  const { feasible, cost } = check(model, values);
  return network.feasible === feasible && (!feasible || objective.cost === cost);
}

/**
 * Evaluations random moves and commits half of them, beside a twin that is initialised again from scratch. Returns the
 * first fault.
 */
function compareWithFresh(model: Model, seed: number, moves: number): string | undefined {
  const { state, objective, network, space } = bareNetwork(model, seed);
  const twin = bareNetwork(model, seed);
  const { random } = state;
  const move = new Move();
  for (let turn = 0; turn < moves && space.movable.length > 0; turn++) {
    move.clear();
    for (let left = 1 + random.below(3); left > 0; left--) {
      const [a, b] = [space.anyVariable(), space.anyVariable()];
      if (move.indexOf(a) >= 0) continue;
      const swaps = a !== b && move.indexOf(b) < 0 && random.below(4) > 0 && space.canSwap(a, b);
      move.add(a, swaps ? state.values[b] : space.otherValue(a));
      if (swaps) move.add(b, state.values[a]);
    }
    const before = state.values.slice();
    const delta = network.evaluate(move);
    if (state.values.some((value, slot) => value !== before[slot]))
      return `evaluating changed the state in turn ${turn}`;

    twin.state.values.set(before);
    for (let at = 0; at < move.size; at++) twin.state.values[move.variables[at]] = move.values[at];
    finish(twin.network.initialize());
    const { results } = twin.network;
    const expected = results.reduce((total, now, i) => total + network.weights[i] * (now - network.results[i]), 0);
    if (!(Math.abs(delta - expected) <= 1e-6 * (1 + Math.abs(expected)))) return `evaluated ${delta}, not ${expected}`;
    if (random.below(2) === 0) continue;

    network.commit();
    if (results.some((result, i) => result !== network.results[i])) return `results differ after turn ${turn}`;
    if (state.values.some((value, slot) => value < state.low[slot] || value > state.high[slot])) return "out of bounds";
    if (!agreesWithChecker(model, network, objective)) return `the checker disagrees after turn ${turn}`;
    if (network.violated.size > 0) network.findRepair(network.violated.draw(random));
  }
  return undefined;
}

function assemble(build: (model: ModelAssembler) => void): Model {
  const assembler = new ModelAssembler();
  build(assembler);
  return assembler.build();
}

const inverse = assemble((model) => {
  model.addVariables(16, { min: 0, max: 7 });
  model.add({ kind: "inverse", variables: models.range(8), first: 0, inverse: models.range(8, 8), inverseFirst: 0 });
});

const LARGER: Record<string, Model> = {
  queens: models.queens(12, "derived"),
  "magic square": models.magicSquare(4),
  sudoku: models.latinSquare(3, 0.3, true),
  colouring: models.coloring(30, models.plantedGraph(30, 4, 0.5), 6, true),
  "round trip": models.roundTrip(
    Array.from({ length: 14 }, (_, i) => [(i * i) % 17, (5 * i) % 13]),
    "successors",
  ),
  "sparse circuit": models.sparseCircuit(6),
  roster: models.roster(8, 7, 10),
  assignment: models.assignment(10, 3),
  "job shop": models.jobShop(4, 3),
  inverse,
  "elements of one long list": assemble((model) => {
    model.addVariables(14, { min: 0, max: 14 });
    const operands = Array.from(models.range(14), variable);
    const entry = (index: Expression): Expression => ({ op: "element", index, first: 0, operands });
    for (const [i, index] of operands.entries())
      model.add({
        kind: "expression",
        expression: binary("eq", entry(i % 2 === 0 ? index : entry(index)), constant(i)),
      });
  }),
  "values that are spread thinly": assemble((model) => {
    model.addVariables(6, { values: [-2e9, -7, 0, 5000, 1e6, 2e9] });
    model.add({ kind: "allDifferent", variables: models.range(6), offsets: undefined });
    model.add({ kind: "notEqual", pairs: models.plantedGraph(6, 6, 1) });
    model.add({ kind: "count", variables: models.range(6), values: Int32Array.of(-2e9, 1e6), min: 2, max: 2 });
  }),
  "numbers at the edge of exactness": assemble((model) => {
    model.addVariables(2, { min: 2e9, max: 2e9 + 2 });
    model.addVariables(2, { values: [-2e9, 1, 2, 2e9] });
    const [a, b, c, d] = [0, 1, 2, 3].map(variable);
    model.add({
      kind: "expression",
      expression: binary("eq", sum([sum([a, b], [1, -1])], [1e15 + 1]), constant(1e15 + 1)),
    });
    model.add({ kind: "expression", expression: binary("eq", binary("mul", c, d), constant(2)) }, { weight: 3 });
  }),
};

describe("a delta equals the difference between two fresh computations, which agree with the checker", () => {
  test.each(RULE_KINDS)("%s", (kind) => {
    for (let seed = 0; seed < (kind === "expression" ? 1500 : 150); seed++) {
      const model = randomModel(seed, { kinds: [kind], constraints: 2 });
      expect(compareWithFresh(model, seed, 25), `seed ${seed}`).toBeUndefined();
    }
  });

  test.each(Object.keys(LARGER))("%s", (name) => {
    expect(compareWithFresh(LARGER[name], 1, 400)).toBeUndefined();
  });

  test("a circuit whose successors are always a permutation", () => {
    const model = models.roundTrip(
      Array.from({ length: 20 }, (_, i) => [i, 0]),
      "successors",
    );
    const { state, network } = bareNetwork(model, 1);
    const twin = bareNetwork(model, 1);
    state.values.set(models.range(20));
    finish(network.initialize());
    const move = new Move();
    for (let turn = 0; turn < 500; turn++) {
      const nodes = state.random.shuffle(models.range(20)).subarray(0, 2 + (turn % 10));
      move.clear();
      for (const [i, node] of nodes.entries()) move.add(node, state.values[nodes[(i + 1) % nodes.length]]);
      network.evaluate(move);
      network.commit();
      twin.state.values.set(state.values);
      finish(twin.network.initialize());
      expect(network.violation).toBe(twin.network.violation);
    }
  });
});

describe("every neighbourhood keeps the domains and the rules that are no longer evaluated", () => {
  function wander(model: Model, moves: number): boolean {
    const trajectory = finish(Trajectory.over(model, new LocalIncumbent(), new Random(1), new WorkMeter(), () => {}));
    finish(trajectory.restart(undefined));
    const selector = new NeighbourhoodSelector(trajectory);
    const move = new Move();

    for (let turn = 0; turn < moves && trajectory.space.movable.length > 0; turn++) {
      if (!selector.propose(move)) continue;
      if (new Set(move.variables.slice(0, move.size)).size < move.size) return false;
      // Staying near solutions is what lets the checker notice a violated implicit constraint.
      if (trajectory.network.evaluate(move) > 0 && trajectory.random.below(8) > 0) continue;
      trajectory.make(move);
      if (!agreesWithChecker(model, trajectory.network, trajectory.objective)) return false;
    }
    return true;
  }

  test("on tiny random models", () => {
    for (let seed = 0; seed < 1000; seed++) expect(wander(randomModel(seed), 60), `seed ${seed}`).toBe(true);
  });

  test.each(Object.keys(LARGER))("%s", (name) => {
    expect(wander(LARGER[name], 3000)).toBe(true);
  });
});
