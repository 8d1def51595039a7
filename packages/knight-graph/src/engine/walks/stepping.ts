import type { Budget } from "../budget.js";
import type { Adjacency } from "../network/adjacency.js";
import { additionWork, bitLength, reduce } from "./arithmetic.js";

/** The number of walks from one vertex to each, carried forward a move at a time. */
export interface Stepper {
  /** Makes a move from the vertices below `count`, or only those whose `remaining` is at most `moves`. */
  step(count: number, remaining?: Int32Array, moves?: number): void;
  walksTo(vertex: number): bigint;
}

const VERTICES_PER_SLICE = 256;

export function stepperOf(edges: Adjacency, source: number, modulus: bigint | undefined, budget: Budget): Stepper {
  return modulus !== undefined && fitsDoubles(edges, modulus)
    ? new SmallStepper(edges, source, Number(modulus), budget)
    : new BigStepper(edges, source, modulus, budget);
}

/** The steps of work in passing a count along one edge, where exact counts have about `bits`. */
export function edgeWork(
  edges: Pick<Adjacency, "size" | "weights">,
  modulus: bigint | undefined,
  bits: number,
): number {
  if (modulus !== undefined && fitsDoubles(edges, modulus)) return 3;
  return additionWork(modulus === undefined ? bits : bitLength(modulus)) * (edges.weights ? 3 : 1);
}

/** Whether a remainder from every vertex can be added up exactly. */
function fitsDoubles({ size, weights }: Pick<Adjacency, "size" | "weights">, modulus: bigint): boolean {
  return !weights && Number(modulus) * size <= Number.MAX_SAFE_INTEGER;
}

class SmallStepper implements Stepper {
  private counts: Float64Array;
  private spare: Float64Array;

  constructor(
    private readonly edges: Adjacency,
    source: number,
    private readonly modulus: number,
    private readonly budget: Budget,
  ) {
    this.counts = new Float64Array(edges.size);
    this.spare = new Float64Array(edges.size);
    this.counts[source] = 1;
  }

  step(count: number, remaining?: Int32Array, moves = 0): void {
    const { counts, spare: next, modulus } = this;
    const { offsets, targets } = this.edges;
    for (let vertex = 0; vertex < count; vertex++) {
      const sum = counts[vertex];
      if (sum === 0) continue;
      counts[vertex] = 0;
      if (remaining && remaining[vertex] > moves) continue;
      // The sum is below 2⁵³, so the rounded quotient never reaches the next whole number.
      const walks = sum - Math.floor(sum / modulus) * modulus;
      for (let edge = offsets[vertex], end = offsets[vertex + 1]; edge < end; edge++) next[targets[edge]] += walks;
    }
    this.budget.spend(20 + offsets[count]);
    this.counts = next;
    this.spare = counts;
  }

  walksTo(vertex: number): bigint {
    return BigInt(this.counts[vertex] % this.modulus);
  }
}

class BigStepper implements Stepper {
  private counts: bigint[];
  private spare: bigint[];
  private readonly weights: bigint[] | undefined;
  private steps = 0;

  constructor(
    private readonly edges: Adjacency,
    source: number,
    private readonly modulus: bigint | undefined,
    private readonly budget: Budget,
  ) {
    this.counts = new Array<bigint>(edges.size).fill(0n);
    this.spare = this.counts.slice();
    this.weights = edges.weights?.map(BigInt);
    this.counts[source] = 1n;
  }

  step(count: number, remaining?: Int32Array, moves = 0): void {
    const { counts, spare: next, modulus, weights } = this;
    const { offsets, targets } = this.edges;
    const workPerEdge = additionWork(modulus === undefined ? this.steps++ : 0) / 4;
    for (let start = 0; start < count; start += VERTICES_PER_SLICE) {
      const end = Math.min(count, start + VERTICES_PER_SLICE);
      this.budget.spend(20 + workPerEdge * (offsets[end] - offsets[start]));
      for (let vertex = start; vertex < end; vertex++) {
        const sum = counts[vertex];
        if (sum === 0n) continue;
        counts[vertex] = 0n;
        if (remaining && remaining[vertex] > moves) continue;
        const walks = modulus === undefined ? sum : sum % modulus;
        for (let edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++) {
          next[targets[edge]] += weights ? weights[edge] * walks : walks;
        }
      }
    }
    this.counts = next;
    this.spare = counts;
  }

  walksTo(vertex: number): bigint {
    return reduce(this.counts[vertex], this.modulus);
  }
}
