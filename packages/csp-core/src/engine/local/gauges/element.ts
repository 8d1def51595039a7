import type { Board } from "./board.js";
import type { Advice, Gauge } from "./gauge.js";

/**
 * The operand that an index selects. Input 0 is the index, which never leaves `first..`, and the operands follow it.
 */
export class Element implements Gauge {
  constructor(
    private readonly board: Board,
    readonly inputs: Int32Array,
    private readonly first: number,
  ) {}

  recount(): number {
    return this.price();
  }

  price(): number {
    return this.board.values[this.selected()];
  }

  commit(): void {}

  /** Asks the selected operand to change, or the index to select one that is nearer to what is wanted. */
  advise(wanted: number, advice: Advice): void {
    const { board, inputs } = this;
    const selected = this.selected();
    if (!board.isFixed(selected) && board.random.below(2) === 0) {
      advice.give(selected, wanted);
      return;
    }
    const count = inputs.length - 1;
    const miss = Math.abs(board.values[selected] - wanted);
    let operand = board.random.below(count);
    let tries = 0;
    while (++tries < count && Math.abs(board.values[inputs[operand + 1]] - wanted) >= miss)
      operand = (operand + 1) % count;
    board.work += tries >> 2;
    advice.give(inputs[0], this.first + operand);
  }

  private selected(): number {
    return this.inputs[1 + this.board.values[this.inputs[0]] - this.first];
  }
}
