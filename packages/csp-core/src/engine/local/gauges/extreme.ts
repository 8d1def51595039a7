import type { Board } from "./board.js";
import type { Advice, Gauge } from "./gauge.js";

/**
 * The greatest of its inputs when `sign` is 1, and the least when it is -1. It rescans only when every holder has left.
 */
export class Extreme implements Gauge {
  /** The greatest `sign × input`, and how many inputs hold it. */
  private peak = 0;
  private holders = 0;
  private pricedPeak = 0;
  private pricedHolders = 0;

  constructor(
    private readonly board: Board,
    readonly inputs: Int32Array,
    readonly sign: 1 | -1,
  ) {}

  recount(): number {
    this.scan();
    this.commit();
    return this.sign * this.peak + 0;
  }

  price(first: number): number {
    const { from, to, next } = this.board.changes;
    this.pricedPeak = this.peak;
    this.pricedHolders = this.holders;
    for (let at = first; at >= 0; at = next[at]) if (this.sign * from[at] === this.peak) this.pricedHolders--;
    for (let at = first; at >= 0; at = next[at]) this.include(to[at]);
    if (this.pricedHolders === 0) this.scan();
    return this.sign * this.pricedPeak + 0;
  }

  commit(): void {
    this.peak = this.pricedPeak;
    this.holders = this.pricedHolders;
  }

  /** Any input can push the extreme further out, but only one that is past `wanted` can let it come back. */
  advise(wanted: number, advice: Advice): void {
    const { board, inputs, sign } = this;
    let position = board.random.below(inputs.length);
    if (sign * wanted < this.peak) {
      while (sign * board.values[inputs[position]] <= sign * wanted) position = (position + 1) % inputs.length;
      board.work += inputs.length >> 3;
    }
    advice.give(inputs[position], wanted);
  }

  private include(value: number): void {
    const height = this.sign * value;
    if (height === this.pricedPeak) this.pricedHolders++;
    else if (height > this.pricedPeak) {
      this.pricedPeak = height;
      this.pricedHolders = 1;
    }
  }

  private scan(): void {
    const { board, inputs } = this;
    this.pricedPeak = this.sign * board.values[inputs[0]];
    this.pricedHolders = 1;
    for (let position = 1; position < inputs.length; position++) this.include(board.values[inputs[position]]);
    board.work += inputs.length >> 2;
  }
}
