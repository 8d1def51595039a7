import type { Work } from "@puzzled/runtime";
import { type Domains, domainSize, inDomain, valueAt } from "../../model/domain.js";
import type { SearchState } from "../invariants/search-state.js";
import type { Move } from "../network/move.js";
import type { Construction, ImplicitConstraint } from "./implicit-constraint.js";
import { FREE, Matching, TAKEN } from "./matching.js";

/** The most variables that one move displaces in turn. */
const MAX_CHAIN = 8;

/**
 * Variables that take different values from `lowest..highest`. A move takes a free value, or displaces a value's
 * holder.
 */
export class Permutation implements ImplicitConstraint {
  readonly variables: Int32Array;
  readonly allowsSwaps = true;
  readonly alwaysConstructs: boolean;
  /** The variable that holds each value. */
  private holders: Int32Array = new Int32Array(0);

  constructor(
    private readonly state: SearchState,
    private readonly domains: Domains,
    private readonly inputs: Int32Array,
    private readonly lowest: number,
    private readonly highest: number,
  ) {
    const span = highest - lowest + 1;
    const { min, max, setIndex } = domains;
    const isOpen = (slot: number): boolean => min[slot] === lowest && max[slot] === highest && setIndex[slot] < 0;
    let open = 0;
    while (open < inputs.length && isOpen(inputs[open])) open++;
    this.alwaysConstructs = open === inputs.length && span >= Math.max(2, open);
    this.variables = this.alwaysConstructs ? inputs : inputs.filter((slot) => !state.isFixed(slot));
    state.reserve(12 * span);
  }

  *construct(construction: Construction): Work<boolean> {
    const matching = new Matching(this.state, this.domains, this.variables, this.lowest, this.highest);
    if (this.variables.length < this.inputs.length) {
      for (const slot of this.inputs)
        if (this.state.isFixed(slot) && !matching.reserve(this.state.low[slot])) return false;
    }
    if (!(yield* matching.complete(construction))) return false;
    yield* this.state.meter.inRanges(this.variables.length, (from, to) => {
      for (let member = from; member < to; member++)
        this.state.values[this.variables[member]] = matching.values[member];
    });
    this.holders = matching.holders;
    return true;
  }

  assign(variable: number, value: number, move: Move): boolean {
    const { state, domains } = this;
    const vacated = state.values[variable];
    let mover = variable;
    for (
      let wanted = value;
      move.size < MAX_CHAIN;
      wanted = valueAt(domains, mover, state.random.below(domainSize(domains, mover)))
    ) {
      const holder = wanted < this.lowest || wanted > this.highest ? TAKEN : this.holders[wanted - this.lowest];
      if (holder === TAKEN || holder === mover || (holder !== FREE && move.indexOf(holder) >= 0)) return false;
      move.add(mover, wanted);
      if (holder === FREE) return true;
      if (this.alwaysConstructs || inDomain(domains, holder, vacated)) {
        move.add(holder, vacated);
        return true;
      }
      mover = holder;
    }
    return false;
  }

  moved(variable: number, from: number, to: number): void {
    if (this.holders[from - this.lowest] === variable) this.holders[from - this.lowest] = FREE;
    this.holders[to - this.lowest] = variable;
  }
}
