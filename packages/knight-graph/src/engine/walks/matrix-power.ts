import { checkLimit, InputError } from "@puzzled/runtime";
import { Board } from "../board/board.js";
import { Budget } from "../budget.js";
import type { Graph } from "../graph/graph.js";
import type { Adjacency } from "../network/adjacency.js";
import { bitLength, DIGITS_PER_BIT, multiplicationWork, reduce } from "./arithmetic.js";
import { type CountOptions, modulusOf, wholeNumber } from "./count-walks.js";
import { bitsPerMove } from "./growth.js";
import { coefficientBits } from "./polynomials.js";
import { edgeWork, stepperOf } from "./stepping.js";
import { multiplicitiesOf } from "./walk-graph.js";

const TASK = "raising the matrix to this power";
const OUTPUT = "the matrix";

/**
 * The rows of the adjacency matrix to a power, worked out as they are read. A board's squares come in
 * the order A1, B1, ..., and a blocked one has no edges.
 */
export function matrixPower(graph: Graph, power: bigint | number, options: CountOptions = {}): Iterable<bigint[]> {
  const budget = new Budget(options);
  const exponent = wholeNumber(power, 0, "power");
  const modulus = modulusOf(options);
  const size = matrixSize(graph, budget);
  const edges = graph instanceof Board ? edgesOfBoard(graph) : multiplicitiesOf(graph);
  const moves = Number(exponent);
  const growth = bitsPerMove(edges, budget);
  const bits = modulus === undefined ? (growth === 0 ? 0 : growth * moves) : bitLength(modulus);
  const byStepping = size * moves * (size + edges.targets.length * edgeWork(edges, modulus, bits / 2));
  const bySquaring =
    size ** 3 * (2 * bitLength(exponent) * multiplicationWork(modulus ? bits : 0) + multiplicationWork(bits / 2));
  if (graph instanceof Board || !graph.directed || byStepping <= budget.limits.maxWork) {
    budget.expectOutput(outputBytes(size, bits), OUTPUT);
    budget.expect(Math.min(byStepping, bySquaring), TASK);
  }
  // The estimates have bounded the work, and the reader sets its pace.
  if (byStepping <= Math.min(bySquaring, budget.limits.maxWork))
    return steppedRows(edges, moves, modulus, Budget.unmetered(options));
  budget.expect(size ** 3 * bitLength(exponent) * multiplicationWork(0), TASK);
  return squaredRows(edges, exponent, modulus, budget);
}

/** The number of rows, refused if even the plainest matrix of that size could not be written. */
export function matrixSize(graph: Graph, budget: Budget): number {
  if (graph instanceof Board && graph.infinite) {
    throw new InputError("BAD_BOARD", "the infinite board has no matrix; give the board a size", { field: "board" });
  }
  const size = graph instanceof Board ? graph.area : graph.size;
  budget.expectOutput(outputBytes(size, 0), OUTPUT);
  checkLimit(budget.limits, "maxVertices", size, "the matrix's number of rows");
  return size;
}

/** On a board, half of the cells are 0. */
function outputBytes(size: number, bits: number): number {
  return size ** 2 * (2 + (bits * DIGITS_PER_BIT) / 2);
}

function edgesOfBoard(board: Board): Adjacency {
  const { width, height } = board;
  const offsets = [0];
  const targets: number[] = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (const { dx, dy } of board.costAt(x, y) === Infinity ? [] : board.leaper.moves) {
        if (board.costAt(x + dx, y + dy) !== Infinity) targets.push((y + dy) * width + x + dx);
      }
      offsets.push(targets.length);
    }
  }
  return { size: width * height, offsets: Int32Array.from(offsets), targets: Int32Array.from(targets) };
}

function* steppedRows(
  edges: Adjacency,
  moves: number,
  modulus: bigint | undefined,
  budget: Budget,
): Generator<bigint[]> {
  for (let row = 0; row < edges.size; row++) {
    const stepper = stepperOf(edges, row, modulus, budget);
    for (let made = 0; made < moves; made++) stepper.step(edges.size);
    yield Array.from({ length: edges.size }, (_, column) => stepper.walksTo(column));
  }
}

function squaredRows(edges: Adjacency, exponent: bigint, modulus: bigint | undefined, budget: Budget): bigint[][] {
  const { size } = edges;
  const times = (left: bigint[][], right: bigint[][], bits: number): bigint[][] =>
    left.map((row) => {
      const sums = new Array<bigint>(size).fill(0n);
      for (const [middle, factor] of row.entries()) {
        if (factor === 0n) continue;
        budget.spend((size * multiplicationWork(bits)) / 2);
        for (let column = 0; column < size; column++) sums[column] += factor * right[middle][column];
      }
      return sums.map((sum) => reduce(sum, modulus));
    });
  budget.reserve(100 * size ** 2);
  const base = [...steppedRows(edges, 1, modulus, budget)];
  let result = [...steppedRows(edges, 0, modulus, budget)];
  for (const bit of exponent.toString(2)) {
    const bits = coefficientBits(result.flat());
    budget.expectOutput(outputBytes(size, 2 * bits), OUTPUT);
    budget.expect((size ** 3 * multiplicationWork(bits)) / 4, TASK);
    budget.reserve((size ** 2 * bits) / 4);
    result = times(result, result, bits);
    if (bit === "1") result = times(base, result, 0);
  }
  return result;
}
