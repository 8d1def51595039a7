import type { Board } from "./board.js";
import type { Advice, Gauge } from "./gauge.js";

/** `Σ max(0, sign × input − limit)`: by how much the inputs, together, pass a limit that the search moves. */
export class Ceiling implements Gauge {
  /** Recount after changing it. */
  limit = Infinity;
  private excess = 0;
  private pricedExcess = 0;

  constructor(
    private readonly board: Board,
    readonly inputs: Int32Array,
    private readonly sign: 1 | -1,
    readonly unit: number,
  ) {}

  recount(): number {
    this.excess = 0;
    for (const slot of this.inputs) this.excess += this.over(this.board.values[slot]);
    this.board.work += this.inputs.length >> 2;
    return this.excess;
  }

  price(first: number): number {
    const { from, to, next } = this.board.changes;
    let excess = this.excess;
    for (let at = first; at >= 0; at = next[at]) excess = excess - this.over(from[at]) + this.over(to[at]);
    this.pricedExcess = excess;
    return excess;
  }

  commit(): void {
    this.excess = this.pricedExcess;
  }

  advise(_wanted: number, advice: Advice): void {
    const { board, inputs } = this;
    let position = board.random.below(inputs.length);
    let tries = 0;
    while (++tries < inputs.length && this.over(board.values[inputs[position]]) === 0) {
      position = (position + 1) % inputs.length;
    }
    board.work += tries >> 2;
    advice.give(inputs[position], this.sign * this.limit);
  }

  private over(value: number): number {
    return Math.max(0, this.sign * value - this.limit);
  }
}
