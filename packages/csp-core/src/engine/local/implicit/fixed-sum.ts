import type { Work } from "@puzzled/runtime";
import { type Domains, inDomain } from "../../model/domain.js";
import { UNSET } from "../../model/types.js";
import type { SearchState } from "../invariants/search-state.js";
import type { Move } from "../network/move.js";
import { clamp } from "../numbers.js";
import { type Construction, drawWhere, type ImplicitConstraint } from "./implicit-constraint.js";

/**
 * Variables with range domains and a fixed sum, such as flags of which one is set. A move passes an amount between two.
 */
export class FixedSum implements ImplicitConstraint {
  readonly variables: Int32Array;
  readonly allowsSwaps = true;
  readonly alwaysConstructs = false;
  private readonly total: number;

  constructor(
    private readonly state: SearchState,
    private readonly domains: Domains,
    inputs: Int32Array,
    total: number,
  ) {
    this.variables = inputs.filter((slot) => !state.isFixed(slot));
    this.total = inputs.reduce((rest, slot) => (state.isFixed(slot) ? rest - state.low[slot] : rest), total);
  }

  *construct(construction: Construction): Work<boolean> {
    const { state, variables } = this;
    const { min, max } = this.domains;
    const least = variables.reduce((sum, variable) => sum + min[variable], 0);
    const most = variables.reduce((sum, variable) => sum + max[variable], 0);
    if (this.total < least || this.total > most) return false;

    // Open variables start at an even share of the total. They take up what is left over before the given ones do.
    const share = (this.total - least) / (most - least);
    const order = Array.from(state.random.shuffle(variables.slice()));
    const isOpen = (variable: number): boolean => construction.given(variable) === UNSET;
    let rest = this.total;
    for (const variable of order) {
      state.values[variable] = isOpen(variable)
        ? min[variable] + Math.floor(share * (max[variable] - min[variable]))
        : construction.given(variable);
      rest -= state.values[variable];
    }
    for (const variable of [...order.filter(isOpen), ...order]) {
      const value = clamp(state.values[variable] + rest, min[variable], max[variable]);
      rest -= value - state.values[variable];
      state.values[variable] = value;
    }
    if (this.state.meter.spend(4 * variables.length)) yield;
    return true;
  }

  assign(variable: number, value: number, move: Move): boolean {
    const { values } = this.state;
    const amount = value - values[variable];
    const partner = drawWhere(
      this.state,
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
