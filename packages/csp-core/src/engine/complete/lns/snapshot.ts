import type { Literal } from "../kernel/literal.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/** A solution as an engine held it, with a value for every variable that compiling added. */
export class Snapshot {
  cost = Infinity;
  private readonly values: Float64Array;

  constructor(private readonly store: Store) {
    this.values = store.memory.doubles(store.viewCount / 2);
  }

  /** Copies the solution that the store holds. */
  take(cost: number): void {
    const { values, store } = this;
    const lower = store.lower;
    for (let variable = 0; variable < values.length; variable++) values[variable] = lower[2 * variable];
    store.work += values.length >> 1;
    this.cost = cost;
  }

  valueOf({ view, offset }: Term): number {
    return offset + this.valueOfView(view);
  }

  satisfies({ view, value }: Literal): boolean {
    return this.valueOfView(view) >= value;
  }

  private valueOfView(view: number): number {
    return view & 1 ? 0 - this.values[view >> 1] : this.values[view >> 1];
  }
}
