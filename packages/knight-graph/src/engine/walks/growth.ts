import type { Budget } from "../budget.js";
import type { Adjacency } from "../network/adjacency.js";

const ROUNDS = 24;
/** Cells are cut to this, so that sums of them stay finite. */
const HUGE = 1e150;

/**
 * About how many bits a count of walks gains with each move: log₂ of the matrix's largest eigenvalue,
 * by power iteration on its cells' magnitudes. For an undirected graph it is never too high.
 */
export function bitsPerMove({ size, offsets, targets, weights }: Adjacency, budget: Budget): number {
  let vector = new Float64Array(size).fill(1 / Math.sqrt(size));
  let bits = 0;
  for (let round = 0; round < ROUNDS; round++) {
    budget.spend(3 * (size + targets.length));
    const next = new Float64Array(size);
    let squares = 0;
    for (let vertex = 0; vertex < size; vertex++) {
      let sum = 0;
      for (let edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++) {
        sum += vector[targets[edge]] * (weights ? Math.min(HUGE, Math.abs(Number(weights[edge]))) : 1);
      }
      next[vertex] = sum;
      squares += sum * sum;
    }
    if (squares === 0) return 0;
    const norm = Math.sqrt(squares);
    vector = next.map((value) => value / norm);
    if (round >= ROUNDS / 2) bits += Math.log2(norm) / (ROUNDS / 2);
  }
  return bits > 1e-9 ? bits : 0;
}
