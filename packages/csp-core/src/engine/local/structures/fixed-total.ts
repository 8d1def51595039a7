import { type Domains, inDomain } from "../../model/domain.js";
import { UNSET } from "../../model/types.js";
import type { Board } from "../gauges/board.js";
import type { Move } from "../network/move.js";
import { clamp } from "../numbers.js";
import type { Task } from "../task.js";
import { drawWhere, type Layout, type Structure } from "./structure.js";

/**
 * Variables with range domains and a fixed sum, such as flags of which one is set. A move passes an amount between two.
 */
export class FixedTotal implements Structure {
  readonly variables: Int32Array;
  readonly allowsTrades = true;
  readonly alwaysArranges = false;
  private readonly total: number;

  constructor(
    private readonly board: Board,
    private readonly domains: Domains,
    inputs: Int32Array,
    total: number,
  ) {
    this.variables = inputs.filter((slot) => !board.isFixed(slot));
    this.total = inputs.reduce((rest, slot) => (board.isFixed(slot) ? rest - board.low[slot] : rest), total);
  }

  *arrange(layout: Layout): Task<boolean> {
    const { board, variables } = this;
    const { min, max } = this.domains;
    const least = variables.reduce((sum, variable) => sum + min[variable], 0);
    const most = variables.reduce((sum, variable) => sum + max[variable], 0);
    if (this.total < least || this.total > most) return false;

    // Open variables start at an even share of the total. They take up what is left over before the given ones do.
    const share = (this.total - least) / (most - least);
    const order = Array.from(board.random.shuffle(variables.slice()));
    const isOpen = (variable: number): boolean => layout.given(variable) === UNSET;
    let rest = this.total;
    for (const variable of order) {
      board.values[variable] = isOpen(variable)
        ? min[variable] + Math.floor(share * (max[variable] - min[variable]))
        : layout.given(variable);
      rest -= board.values[variable];
    }
    for (const variable of [...order.filter(isOpen), ...order]) {
      const value = clamp(board.values[variable] + rest, min[variable], max[variable]);
      rest -= value - board.values[variable];
      board.values[variable] = value;
    }
    yield 4 * variables.length;
    return true;
  }

  assign(variable: number, value: number, move: Move): boolean {
    const { values } = this.board;
    const amount = value - values[variable];
    const partner = drawWhere(
      this.board,
      this.variables,
      (other) => other !== variable && inDomain(this.domains, other, values[other] - amount),
    );
    if (partner < 0) return false;
    move.add(variable, value);
    move.add(partner, values[partner] - amount);
    return true;
  }

  moved(): void {}
}
