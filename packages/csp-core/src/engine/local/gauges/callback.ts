import type { Board } from "./board.js";
import type { Advice, Gauge } from "./gauge.js";

/** A user's function takes unknown time. Counting it as this much work keeps the stop polled often. */
const CALL_WORK = 20;

/** A constraint given as a plain function, which is called once for each move that touches its variables. */
export class Callback implements Gauge {
  private readonly buffer: Int32Array;

  constructor(
    private readonly board: Board,
    readonly inputs: Int32Array,
    private readonly violation: (values: Int32Array) => number,
  ) {
    this.buffer = new Int32Array(inputs.length);
  }

  recount(): number {
    return this.price();
  }

  price(): number {
    const { board, inputs, buffer } = this;
    for (let position = 0; position < inputs.length; position++) buffer[position] = board.values[inputs[position]];
    board.work += CALL_WORK + inputs.length;
    return this.violation(buffer);
  }

  commit(): void {}

  advise(_wanted: number, advice: Advice): void {
    advice.give(this.inputs[this.board.random.below(this.inputs.length)]);
  }
}
