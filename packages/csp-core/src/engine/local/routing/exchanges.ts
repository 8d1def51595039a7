import type { Random, WorkMeter } from "@puzzled/runtime";
import type { Geometry } from "./geometry.js";
import { type RoutePlan, UNROUTED } from "./plan.js";

/** How many moves one call looks at, and among how many of a customer's nearest neighbours it picks the other. */
const TRIES = 24;
const NEAREST = 10;

/** The longest segment that or-opt moves. */
const MAX_SEGMENT = 3;

/**
 * The classic moves, each of which makes a customer `u` the neighbour of a nearby customer `v`: relocate, or-opt, swap,
 * 2-opt and 2-opt*. A move is made if the arcs that it changes allow; the plan then works out its true effect.
 */
export class Exchanges {
  private allowance = 0;

  constructor(
    private readonly plan: RoutePlan,
    private readonly geometry: Geometry,
    private readonly random: Random,
    private readonly meter: WorkMeter,
  ) {}

  /** Makes the first move it finds that seems to add at most `allowance` to the cost. */
  apply(allowance: number): boolean {
    const { random, plan } = this;
    const { customers } = plan.problem;
    this.allowance = Math.min(allowance, this.geometry.penalty / 2);
    for (let tries = 0; tries < TRIES; tries++) {
      const u = customers[random.below(customers.length)];
      const neighbours = this.geometry.neighbours[u];
      const v = neighbours[random.below(Math.min(NEAREST, neighbours.length))];
      this.meter.steps += 3;
      if (plan.routeOf[u] === UNROUTED || plan.routeOf[v] === UNROUTED) continue;
      const kind = random.below(5);
      if (kind < 2 ? this.moveSegment(u, v) : kind === 2 ? this.swap(u, v) : this.exchangeArcs(u, v, kind === 3))
        return true;
    }
    return false;
  }

  private cost(from: number, to: number): number {
    return this.geometry.outgoing[from * this.plan.problem.size + to];
  }

  /** Relocate and or-opt: the segment that starts at `u` goes just after `v`, or turned round just before it. */
  private moveSegment(u: number, v: number): boolean {
    const { plan, random } = this;
    const source = plan.routes[plan.routeOf[u]];
    const target = plan.routes[plan.routeOf[v]];
    const first = plan.positionOf[u];
    const last = Math.min(source.length - 2, first + random.below(MAX_SEGMENT));
    const turns = random.below(2) === 0;
    const gap = plan.positionOf[v] + (turns ? 0 : 1);
    if (source === target && gap >= first && gap <= last + 1) return false;
    const head = source[turns ? last : first];
    const tail = source[turns ? first : last];
    const added =
      this.cost(source[first - 1], source[last + 1]) + this.cost(target[gap - 1], head) + this.cost(tail, target[gap]);
    const dropped =
      this.cost(source[first - 1], u) +
      this.cost(source[last], source[last + 1]) +
      this.cost(target[gap - 1], target[gap]);
    if (added - dropped > this.allowance) return false;
    return this.change(u, v, () => {
      const segment = source.splice(first, last - first + 1);
      target.splice(
        source === target && gap > last ? gap - segment.length : gap,
        0,
        ...(turns ? segment.reverse() : segment),
      );
    });
  }

  /** `u` changes places with the customer after `v`. */
  private swap(u: number, v: number): boolean {
    const { plan } = this;
    const a = plan.routes[plan.routeOf[u]];
    const b = plan.routes[plan.routeOf[v]];
    const i = plan.positionOf[u];
    const j = plan.positionOf[v] + 1;
    if (j === b.length - 1 || (a === b && Math.abs(i - j) <= 1)) return false;
    const w = b[j];
    const added = this.cost(a[i - 1], w) + this.cost(w, a[i + 1]) + this.cost(v, u) + this.cost(u, b[j + 1]);
    const dropped = this.cost(a[i - 1], u) + this.cost(u, a[i + 1]) + this.cost(v, w) + this.cost(w, b[j + 1]);
    if (added - dropped > this.allowance) return false;
    return this.change(u, v, () => {
      a[i] = w;
      b[j] = u;
    });
  }

  /** Replaces two arcs by two others: 2-opt within a route, and 2-opt* between two. */
  private exchangeArcs(u: number, v: number, variant: boolean): boolean {
    const { plan } = this;
    const a = plan.routes[plan.routeOf[u]];
    const b = plan.routes[plan.routeOf[v]];
    const crosses = a !== b && variant;
    // The arcs that leave positions i and j are cut.
    const i = plan.positionOf[u] - Number(a === b && variant);
    const j = plan.positionOf[v] - Number(variant);
    if (a === b && Math.abs(i - j) < 2) return false;
    const added = crosses
      ? this.cost(a[i], b[j + 1]) + this.cost(b[j], a[i + 1])
      : this.cost(a[i], b[j]) + this.cost(a[i + 1], b[j + 1]);
    if (added - this.cost(a[i], a[i + 1]) - this.cost(b[j], b[j + 1]) > this.allowance) return false;
    return this.change(u, v, () => {
      if (a === b) {
        for (let low = Math.min(i, j) + 1, high = Math.max(i, j); low < high; low++, high--)
          [a[low], a[high]] = [a[high], a[low]];
        return;
      }
      const tail = a.splice(i + 1, a.length - i - 2);
      a.splice(
        i + 1,
        0,
        ...(crosses ? b.splice(j + 1, b.length - j - 2, ...tail) : b.splice(1, j, ...tail.reverse()).reverse()),
      );
    });
  }

  private change(u: number, v: number, rearrange: () => void): true {
    const { plan } = this;
    const a = plan.routeOf[u];
    const b = plan.routeOf[v];
    plan.edit(a);
    plan.edit(b);
    rearrange();
    plan.refresh(a);
    if (b !== a) plan.refresh(b);
    this.meter.steps += 20;
    return true;
  }
}
