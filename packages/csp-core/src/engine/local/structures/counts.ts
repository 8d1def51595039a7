import { type Domains, domainSize, inDomain, valueAt } from "../../model/domain.js";
import { UNSET } from "../../model/types.js";
import type { Board } from "../gauges/board.js";
import type { Tally } from "../gauges/tally.js";
import type { Move } from "../network/move.js";
import { distanceTo } from "../numbers.js";
import type { Task } from "../task.js";
import { drawWhere, type Layout, type Structure } from "./structure.js";

/** `arrange` tries this many changes for each variable and quota. */
const PATIENCE = 50;

/**
 * Variables whose values meet some quotas. A move changes one alone where the quotas allow, or trades the values of
 * two.
 */
export class Counts implements Structure {
  readonly variables: Int32Array;
  readonly allowsTrades = true;
  readonly alwaysArranges = false;
  private counts: Int32Array;

  constructor(
    private readonly board: Board,
    private readonly domains: Domains,
    private readonly tally: Tally,
  ) {
    this.variables = tally.inputs.filter((slot) => !board.isFixed(slot));
    this.counts = new Int32Array(tally.min.length);
  }

  *arrange(layout: Layout): Task<boolean> {
    const { board, tally, variables } = this;
    const values = variables.map((variable) =>
      layout.given(variable) === UNSET ? this.anyValue(variable) : layout.given(variable),
    );
    const counts = new Int32Array(this.counts.length);
    for (const slot of tally.inputs) if (board.isFixed(slot)) counts[tally.quotaOf(board.low[slot])]++;
    for (const value of values) counts[tally.quotaOf(value)]++;
    const gap = (quota: number, extra: number): number =>
      distanceTo(counts[quota] + extra, tally.min[quota], tally.max[quota]);
    let distance = counts.reduce((sum, _, quota) => sum + gap(quota, 0), 0);
    for (let tries = PATIENCE * (variables.length + 4) * counts.length; distance > 0; tries--) {
      if (tries === 0) return false;
      if (tries % 1024 === 0) yield 2048;
      const member = board.random.below(variables.length);
      const value = this.anyValue(variables[member]);
      const [left, joined] = [tally.quotaOf(values[member]), tally.quotaOf(value)];
      const change = gap(left, -1) - gap(left, 0) + gap(joined, 1) - gap(joined, 0);
      if (left === joined || change > 0) continue;
      counts[left]--;
      counts[joined]++;
      values[member] = value;
      distance += change;
    }
    this.counts = counts;
    variables.forEach((variable, member) => {
      board.values[variable] = values[member];
      layout.place(variable, values[member]);
    });
    return true;
  }

  assign(variable: number, value: number, move: Move): boolean {
    const { board, tally, counts, variables } = this;
    const vacated = board.values[variable];
    const left = tally.quotaOf(vacated);
    const joined = tally.quotaOf(value);
    move.add(variable, value);
    if (left === joined) return true;
    const mayGoAlone = counts[left] > tally.min[left] && counts[joined] < tally.max[joined];
    if (mayGoAlone && board.random.below(2) === 0) return true;
    const partner = drawWhere(
      board,
      variables,
      (other) => tally.quotaOf(board.values[other]) === joined && inDomain(this.domains, other, vacated),
    );
    if (partner >= 0) move.add(partner, vacated);
    return partner >= 0 || mayGoAlone;
  }

  moved(_variable: number, from: number, to: number): void {
    this.counts[this.tally.quotaOf(from)]--;
    this.counts[this.tally.quotaOf(to)]++;
  }

  private anyValue(variable: number): number {
    return valueAt(this.domains, variable, this.board.random.below(domainSize(this.domains, variable)));
  }
}
