import type { Work } from "@puzzled/runtime";
import { type Domains, inDomain } from "../../model/domain.js";
import type { Inverse } from "../invariants/inverse.js";
import type { SearchState } from "../invariants/search-state.js";
import type { Move } from "../network/move.js";
import type { Construction, ImplicitConstraint } from "./implicit-constraint.js";
import { Permutation } from "./permutation.js";

/** A permutation together with its inverse. Every move is made on the first, and mirrored on the second. */
export class InversePermutation implements ImplicitConstraint {
  readonly variables: Int32Array;
  readonly allowsSwaps = false;
  readonly alwaysConstructs = false;
  private readonly half: number;
  private readonly permutation: Permutation;
  private readonly positions: Map<number, number>;

  constructor(
    private readonly state: SearchState,
    private readonly domains: Domains,
    private readonly rule: Inverse,
  ) {
    const { inputs, first } = rule;
    this.half = inputs.length / 2;
    this.variables = inputs.filter((slot) => !state.isFixed(slot));
    this.permutation = new Permutation(state, domains, inputs.subarray(0, this.half), first, first + this.half - 1);
    this.positions = new Map(Array.from(inputs, (slot, position) => [slot, position]));
  }

  /** Each side's domains must already exclude the pairs that the other side's do. */
  static fits(state: SearchState, domains: Domains, { inputs, first, inverseFirst }: Inverse): boolean {
    const half = inputs.length / 2;
    const allows = (slot: number, value: number): boolean =>
      state.isFixed(slot) ? state.low[slot] === value : inDomain(domains, slot, value);
    for (let i = 0; i < half; i++) {
      for (let j = 0; j < half; j++)
        if (allows(inputs[i], first + j) && !allows(inputs[half + j], inverseFirst + i)) return false;
    }
    return true;
  }

  *construct(construction: Construction): Work<boolean> {
    if (!(yield* this.permutation.construct(construction))) return false;
    const { values } = this.state;
    const { inputs, inverseFirst } = this.rule;
    for (let position = 0; position < this.half; position++)
      values[this.opposite(values[inputs[position]])] = inverseFirst + position;
    return true;
  }

  assign(variable: number, value: number, move: Move): boolean {
    const { inputs, first, inverseFirst } = this.rule;
    const position = this.positionOf(variable);
    const mirrored = position >= this.half;
    if (mirrored && (value < inverseFirst || value >= inverseFirst + this.half)) return false;
    const mover = mirrored ? inputs[value - inverseFirst] : variable;
    const wanted = mirrored ? first + position - this.half : value;
    if (this.state.isFixed(mover) || !inDomain(this.domains, mover, wanted)) return false;
    if (!this.permutation.assign(mover, wanted, move)) return false;
    for (let at = move.size - 1; at >= 0; at--)
      move.add(this.opposite(move.values[at]), inverseFirst + this.positionOf(move.variables[at]));
    return true;
  }

  moved(variable: number, from: number, to: number): void {
    if (this.positionOf(variable) < this.half) this.permutation.moved(variable, from, to);
  }

  private positionOf(variable: number): number {
    return this.positions.get(variable) ?? 0;
  }

  /** The variable of the inverse that a value of the permutation names. */
  private opposite(value: number): number {
    return this.rule.inputs[this.half + value - this.rule.first];
  }
}
