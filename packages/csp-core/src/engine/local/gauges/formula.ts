import type { Board } from "./board.js";
import type { Advice, Gauge } from "./gauge.js";

/** A function of one or two inputs that is quick to work out afresh. With one input, it gets that value twice. */
export class Formula implements Gauge {
  constructor(
    private readonly board: Board,
    readonly inputs: Int32Array,
    private readonly compute: (left: number, right: number) => number,
  ) {}

  recount(): number {
    return this.price();
  }

  price(): number {
    const { inputs, board } = this;
    return this.compute(board.values[inputs[0]], board.values[inputs[inputs.length - 1]]);
  }

  commit(): void {}

  advise(_wanted: number, advice: Advice): void {
    const { inputs, board } = this;
    const position = board.random.below(inputs.length);
    advice.give(inputs[board.isFixed(inputs[position]) ? inputs.length - 1 - position : position]);
  }
}
