import { Random } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { RULE_KINDS, randomModel } from "../../../test-support/random-model.js";
import { check } from "../../check/check.js";
import { ModelAssembler } from "../../model/assemble.js";
import { deriveValues } from "../../model/evaluate.js";
import { binary, constant, sum, variable } from "../../model/expressions.js";
import type { Model } from "../../model/types.js";
import { Board } from "../gauges/board.js";
import { Ledger } from "../ledger.js";
import { lowerModel } from "../lowering/lower-model.js";
import { Mix } from "../neighbourhoods/mix.js";
import { Space } from "../structures/space.js";
import * as games from "../test-support/games.js";
import { finish } from "../test-support/run-search.js";
import { Walk } from "../walk.js";
import { Goal } from "./goal.js";
import { buildGraph } from "./graph.js";
import { Move } from "./move.js";
import { Network } from "./network.js";

/** A network in which every rule is priced, since no structure keeps any. */
function bareNetwork(model: Model, seed: number) {
  const board = new Board(model.min, model.max, new Random(seed), () => {});
  const { wiring, rules, cost } = finish(lowerModel(model, board));
  const goal = new Goal(wiring, cost);
  goal.askBelow(goal.floor + 2);
  const graph = finish(buildGraph(wiring, [...rules, goal.gauge], goal.slot));
  const owners = new Int32Array(model.variableCount).fill(-1);
  const network = new Network(board, graph);
  finish(network.recount());
  return { board, goal, network, space: new Space(model, board, graph, { structures: [], owners, kept: new Set() }) };
}

function agreesWithChecker(model: Model, network: Network, goal: Goal): boolean {
  const values = Int32Array.from(network.board.values.subarray(0, model.variableCount));
  deriveValues(model, values);
  const { feasible, cost } = check(model, values);
  return network.feasible === feasible && (!feasible || goal.cost === cost);
}

/**
 * Prices random moves and commits half of them, beside a twin that is recounted from scratch. Returns the first fault.
 */
function compareWithRecount(model: Model, seed: number, moves: number): string | undefined {
  const { board, goal, network, space } = bareNetwork(model, seed);
  const twin = bareNetwork(model, seed);
  const { random } = board;
  const move = new Move();
  for (let turn = 0; turn < moves && space.movable.length > 0; turn++) {
    move.clear();
    for (let left = 1 + random.below(3); left > 0; left--) {
      const [a, b] = [space.anyVariable(), space.anyVariable()];
      if (move.indexOf(a) >= 0) continue;
      const trades = a !== b && move.indexOf(b) < 0 && random.below(4) > 0 && space.canTrade(a, b);
      move.add(a, trades ? board.values[b] : space.otherValue(a));
      if (trades) move.add(b, board.values[a]);
    }
    const before = board.values.slice();
    const price = network.price(move);
    if (board.values.some((value, slot) => value !== before[slot])) return `pricing changed the board in turn ${turn}`;

    twin.board.values.set(before);
    for (let at = 0; at < move.size; at++) twin.board.values[move.variables[at]] = move.values[at];
    finish(twin.network.recount());
    const { readings } = twin.network;
    const expected = readings.reduce((total, now, i) => total + network.weights[i] * (now - network.readings[i]), 0);
    if (!(Math.abs(price - expected) <= 1e-6 * (1 + Math.abs(expected)))) return `priced ${price}, not ${expected}`;
    if (random.below(2) === 0) continue;

    network.commit();
    if (readings.some((reading, i) => reading !== network.readings[i])) return `readings differ after turn ${turn}`;
    if (board.values.some((value, slot) => value < board.low[slot] || value > board.high[slot])) return "out of bounds";
    if (!agreesWithChecker(model, network, goal)) return `the checker disagrees after turn ${turn}`;
    if (network.broken.size > 0) network.blame(network.broken.draw(random));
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
  model.add({ kind: "inverse", variables: games.range(8), first: 0, inverse: games.range(8, 8), inverseFirst: 0 });
});

const LARGER: Record<string, Model> = {
  queens: games.queens(12, "derived"),
  "magic square": games.magicSquare(4),
  sudoku: games.latinSquare(3, 0.3, true),
  colouring: games.coloring(30, games.plantedGraph(30, 4, 0.5), 6, true),
  "round trip": games.roundTrip(
    Array.from({ length: 14 }, (_, i) => [(i * i) % 17, (5 * i) % 13]),
    "successors",
  ),
  "sparse circuit": games.sparseCircuit(6),
  roster: games.roster(8, 7, 10),
  assignment: games.assignment(10, 3),
  "job shop": games.jobShop(4, 3),
  inverse,
  "values that are spread thinly": assemble((model) => {
    model.addVariables(6, { values: [-2e9, -7, 0, 5000, 1e6, 2e9] });
    model.add({ kind: "allDifferent", variables: games.range(6), offsets: undefined });
    model.add({ kind: "notEqual", pairs: games.plantedGraph(6, 6, 1) });
    model.add({ kind: "count", variables: games.range(6), values: Int32Array.of(-2e9, 1e6), min: 2, max: 2 });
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

describe("a price equals the difference between two recounts, which agree with the checker", () => {
  test.each(RULE_KINDS)("%s", (kind) => {
    for (let seed = 0; seed < (kind === "expression" ? 1500 : 150); seed++) {
      const model = randomModel(seed, { kinds: [kind], constraints: 2 });
      expect(compareWithRecount(model, seed, 25), `seed ${seed}`).toBeUndefined();
    }
  });

  test.each(Object.keys(LARGER))("%s", (name) => {
    expect(compareWithRecount(LARGER[name], 1, 400)).toBeUndefined();
  });

  test("a circuit whose successors are always a permutation", () => {
    const model = games.roundTrip(
      Array.from({ length: 20 }, (_, i) => [i, 0]),
      "successors",
    );
    const { board, network } = bareNetwork(model, 1);
    const twin = bareNetwork(model, 1);
    board.values.set(games.range(20));
    finish(network.recount());
    const move = new Move();
    for (let turn = 0; turn < 500; turn++) {
      const nodes = board.random.shuffle(games.range(20)).subarray(0, 2 + (turn % 10));
      move.clear();
      for (const [i, node] of nodes.entries()) move.add(node, board.values[nodes[(i + 1) % nodes.length]]);
      network.price(move);
      network.commit();
      twin.board.values.set(board.values);
      finish(twin.network.recount());
      expect(network.violation).toBe(twin.network.violation);
    }
  });
});

describe("every neighbourhood keeps the domains and the rules that are no longer priced", () => {
  function wander(model: Model, moves: number): boolean {
    const walk = finish(Walk.over(model, new Ledger(), new Random(1), () => {}));
    finish(walk.restart(undefined));
    const mix = new Mix(walk);
    const move = new Move();

    for (let turn = 0; turn < moves && walk.space.movable.length > 0; turn++) {
      if (!mix.propose(move)) continue;
      if (new Set(move.variables.slice(0, move.size)).size < move.size) return false;
      // Staying near solutions is what lets the checker notice a broken structure.
      if (walk.network.price(move) > 0 && walk.random.below(8) > 0) continue;
      walk.make(move);
      if (!agreesWithChecker(model, walk.network, walk.goal)) return false;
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
