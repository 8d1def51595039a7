import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";
import { identity, sortByKey } from "./sort-by-key.js";
import type { Task } from "./task.js";

/**
 * Cumulative by energy, in quadratic time. For each window from a release to a deadline, the tasks that must lie inside have
 * to fit, and one that might start inside is delayed until its share fits too. Post it on the mirrored tasks as well.
 * Redundant. The capacity times the horizon, and the total energy, must be safe integers.
 */
export class EdgeFinder implements Propagator {
  readonly costly = true;
  /** Each task's earliest start, latest end and least energy at the start of a run. */
  private readonly releases: Float64Array;
  private readonly deadlines: Float64Array;
  private readonly energies: Float64Array;
  private readonly byRelease: Int32Array;
  private readonly byDeadline: Int32Array;

  constructor(
    private readonly store: Store,
    private readonly tasks: readonly Task[],
    private readonly capacity: Term,
  ) {
    this.releases = new Float64Array(tasks.length);
    this.deadlines = new Float64Array(tasks.length);
    this.energies = new Float64Array(tasks.length);
    this.byRelease = identity(tasks.length);
    this.byDeadline = identity(tasks.length);
  }

  subscribe(on: Triggers): void {
    on.max(this.capacity);
    for (const { start, duration, end, demand } of this.tasks) {
      on.min(start);
      on.max(end);
      on.min(duration);
      on.min(demand);
    }
  }

  propagate(): boolean {
    const { tasks, releases, deadlines, energies, byDeadline } = this;
    for (let i = 0; i < tasks.length; i++) {
      releases[i] = tasks[i].start.min;
      deadlines[i] = tasks[i].end.max;
      energies[i] = tasks[i].duration.min * tasks[i].demand.min;
    }
    sortByKey(this.byRelease, releases);
    sortByKey(byDeadline, deadlines);
    this.store.work += tasks.length * (8 + tasks.length);
    for (let i = 0; i < tasks.length; i++) {
      const deadline = deadlines[byDeadline[i]];
      if ((i === 0 || deadline !== deadlines[byDeadline[i - 1]]) && !this.sweep(deadline)) return false;
    }
    return true;
  }

  /** Tries every window that ends at the deadline, from the shortest up. */
  private sweep(deadline: number): boolean {
    const { tasks, releases, deadlines, energies, byRelease } = this;
    const capacity = this.capacity.max;
    let energy = 0;
    // Of the tasks that may end later, the one that would put most energy in the window if it started at once.
    let intruder = -1;
    let intrusion = 0;
    for (let rank = tasks.length - 1; rank >= 0; rank--) {
      const i = byRelease[rank];
      const release = releases[i];
      if (release >= deadline || energies[i] === 0) continue;
      if (deadlines[i] <= deadline) energy += energies[i];
      else {
        const share = Math.min(energies[i], tasks[i].demand.min * (deadline - release));
        if (share > intrusion) {
          intruder = i;
          intrusion = share;
        }
      }
      const spare = capacity * (deadline - release) - energy;
      if (spare >= intrusion) continue;
      if (spare < 0) {
        this.explain(release, deadline);
        return this.store.fail();
      }
      const { start, duration, demand } = tasks[intruder];
      const earliest = deadline - Math.floor(spare / demand.min);
      if (earliest <= start.min) continue;
      this.explain(release, deadline);
      start.becauseMin(release);
      duration.becauseMin(duration.min);
      demand.becauseMin(demand.min);
      if (!start.setMin(earliest)) return false;
    }
    return true;
  }

  private explain(release: number, deadline: number): void {
    const { store, tasks, capacity } = this;
    store.begin();
    if (!store.explaining) return;
    capacity.becauseMax(capacity.max);
    for (let i = 0; i < tasks.length; i++) {
      if (this.releases[i] < release || this.deadlines[i] > deadline || this.energies[i] === 0) continue;
      const { start, duration, end, demand } = tasks[i];
      start.becauseMin(release);
      end.becauseMax(deadline);
      duration.becauseMin(duration.min);
      demand.becauseMin(demand.min);
    }
  }
}
