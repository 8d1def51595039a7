import type { Work } from "@puzzled/runtime";
import { type Domains, domainSize, inDomain, valueAt } from "../../model/domain.js";
import { UNSET } from "../../model/types.js";
import type { GlobalCardinality } from "../invariants/global-cardinality.js";
import type { SearchState } from "../invariants/search-state.js";
import type { Move } from "../network/move.js";
import { distanceTo } from "../numbers.js";
import { type Construction, drawWhere, type ImplicitConstraint } from "./implicit-constraint.js";

/** `construct` tries this many changes for each variable and quota. */
const PATIENCE = 50;

/**
 * Variables whose values meet some quotas. A move changes one alone where the quotas allow, or swaps the values of
 * two.
 */
export class BoundedCounts implements ImplicitConstraint {
  readonly variables: Int32Array;
  readonly allowsSwaps = true;
  readonly alwaysConstructs = false;
  private counts: Int32Array;

  constructor(
    private readonly state: SearchState,
    private readonly domains: Domains,
    private readonly cardinality: GlobalCardinality,
  ) {
    this.variables = cardinality.inputs.filter((slot) => !state.isFixed(slot));
    this.counts = new Int32Array(cardinality.min.length);
  }

  *construct(construction: Construction): Work<boolean> {
    const { state, cardinality, variables } = this;
    const values = variables.map((variable) =>
      construction.given(variable) === UNSET ? this.anyValue(variable) : construction.given(variable),
    );
    const counts = new Int32Array(this.counts.length);
    for (const slot of cardinality.inputs) if (state.isFixed(slot)) counts[cardinality.quotaOf(state.low[slot])]++;
    for (const value of values) counts[cardinality.quotaOf(value)]++;
    const gap = (quota: number, extra: number): number =>
      distanceTo(counts[quota] + extra, cardinality.min[quota], cardinality.max[quota]);
    let distance = counts.reduce((sum, _, quota) => sum + gap(quota, 0), 0);
    for (let tries = PATIENCE * (variables.length + 4) * counts.length; distance > 0; tries--) {
      if (tries === 0) return false;
      if (tries % 1024 === 0 && this.state.meter.spend(2048)) yield;
      const member = state.random.below(variables.length);
      const value = this.anyValue(variables[member]);
      const [left, joined] = [cardinality.quotaOf(values[member]), cardinality.quotaOf(value)];
      const change = gap(left, -1) - gap(left, 0) + gap(joined, 1) - gap(joined, 0);
      if (left === joined || change > 0) continue;
      counts[left]--;
      counts[joined]++;
      values[member] = value;
      distance += change;
    }
    this.counts = counts;
    variables.forEach((variable, member) => {
      state.values[variable] = values[member];
      construction.place(variable, values[member]);
    });
    return true;
  }

  assign(variable: number, value: number, move: Move): boolean {
    const { state, cardinality, counts, variables } = this;
    const vacated = state.values[variable];
    const left = cardinality.quotaOf(vacated);
    const joined = cardinality.quotaOf(value);
    move.add(variable, value);
    if (left === joined) return true;
    const mayGoAlone = counts[left] > cardinality.min[left] && counts[joined] < cardinality.max[joined];
    if (mayGoAlone && state.random.below(2) === 0) return true;
    const partner = drawWhere(
      state,
      variables,
      (other) => cardinality.quotaOf(state.values[other]) === joined && inDomain(this.domains, other, vacated),
    );
    if (partner >= 0) move.add(partner, vacated);
    return partner >= 0 || mayGoAlone;
  }

  moved(_variable: number, from: number, to: number): void {
    this.counts[this.cardinality.quotaOf(from)]--;
    this.counts[this.cardinality.quotaOf(to)]++;
  }

  private anyValue(variable: number): number {
    return valueAt(this.domains, variable, this.state.random.below(domainSize(this.domains, variable)));
  }
}
