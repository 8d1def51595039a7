import type { Work, WorkMeter } from "@puzzled/runtime";
import { type Mode, type Resource, setupTimes } from "./problem.js";

/** Pairs of modes that may not overlap, as in `a + 3 <= b or b + 5 <= a`. They are gathered into machines. */
export class Disjunctions {
  /** For two modes, the least time from the start of the first to the start of the second, when it comes later. */
  private readonly gaps = new Map<Mode, Map<Mode, number>>();

  constructor(private readonly resources: Resource[]) {}

  add(a: Mode, b: Mode, gapAfterA: number, gapAfterB: number): void {
    if (this.isImplied(a, b, gapAfterA, gapAfterB)) return;
    for (const [from, to, gap] of [[a, b, gapAfterA] as const, [b, a, gapAfterB] as const]) {
      const row = this.gaps.get(from) ?? new Map<Mode, number>();
      this.gaps.set(from, row.set(to, Math.max(gap, row.get(to) ?? 0)));
    }
  }

  /** Covers the pairs greedily with cliques, and adds a resource of capacity 1 for each clique. */
  *addResources(meter: WorkMeter): Work {
    const uncovered = new Map([...this.gaps].map(([mode, row]) => [mode, new Set(row.keys())]));
    for (const [mode, open] of uncovered) {
      while (open.size > 0) {
        const clique = [mode];
        for (const other of open) {
          const row = this.gaps.get(other);
          if (clique.every((member) => row?.has(member))) clique.push(other);
          if (meter.spend(2 * clique.length)) yield;
        }
        for (const member of clique) {
          for (const other of clique) uncovered.get(member)?.delete(other);
          if (meter.spend(8 * clique.length)) yield;
        }
        this.addResource(clique);
      }
    }
  }

  /** A mode's duration is its least gap. What other gaps have beyond that is set-up time. */
  private addResource(clique: readonly Mode[]): void {
    const times = new Int32Array(clique.length ** 2);
    clique.forEach((mode, family) => {
      const row = this.gaps.get(mode);
      const duration = clique.reduce((least, other) => Math.min(least, row?.get(other) ?? Infinity), Infinity);
      times.set(
        clique.map((other) => (row?.get(other) ?? duration) - duration),
        family * clique.length,
      );
      mode.uses.push({ resource: this.resources.length, offset: 0, duration, demand: 1, family });
    });
    this.resources.push({ capacity: 1, setups: setupTimes(clique.length, times) });
  }

  /** Whether a resource already keeps the two modes that far apart. */
  private isImplied(a: Mode, b: Mode, gapAfterA: number, gapAfterB: number): boolean {
    return a.uses.some((ofA) =>
      b.uses.some(
        (ofB) =>
          ofA.resource === ofB.resource &&
          ofA.demand + ofB.demand > this.resources[ofA.resource].capacity &&
          ofA.offset + ofA.duration - ofB.offset >= gapAfterA &&
          ofB.offset + ofB.duration - ofA.offset >= gapAfterB,
      ),
    );
  }
}
