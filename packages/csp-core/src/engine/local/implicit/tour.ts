import type { Work } from "@puzzled/runtime";
import { type Domains, inDomain } from "../../model/domain.js";
import type { SearchState } from "../invariants/search-state.js";
import type { Move } from "../network/move.js";
import type { Construction, ImplicitConstraint } from "./implicit-constraint.js";

/** How often `construct` walks a random tour before it gives up. */
const ATTEMPTS = 20;

/** A short stretch has up to this many nodes. */
const SHORT = 3;

/** Turning a stretch round changes all its successors, so one that is longer than this is tried less and less often. */
const CHEAP_REVERSAL = 12;

/** Successors that form one cycle. A move adds the arc it is asked for, by 2-opt or by moving a stretch of the tour. */
export class Tour implements ImplicitConstraint {
  readonly variables: Int32Array;
  readonly allowsSwaps = false;
  readonly alwaysConstructs = false;
  private readonly nodes: Map<number, number>;
  /** The nodes in the order of the tour, and each node's place in that order. */
  private readonly order: Int32Array;
  private readonly places: Int32Array;
  private stale = true;

  constructor(
    private readonly state: SearchState,
    private readonly domains: Domains,
    private readonly inputs: Int32Array,
    private readonly first: number,
  ) {
    this.variables = inputs.filter((slot) => !state.isFixed(slot));
    this.nodes = new Map(Array.from(inputs, (slot, node) => [slot, node]));
    this.order = new Int32Array(inputs.length);
    this.places = new Int32Array(inputs.length);
  }

  *construct(construction: Construction): Work<boolean> {
    const { order, inputs } = this;
    this.stale = true;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (!(yield* this.walkAtRandom(attempt === 0 ? construction : undefined))) continue;
      order.forEach((node, place) => {
        this.state.values[inputs[node]] = this.first + order[(place + 1) % order.length];
      });
      return true;
    }
    return false;
  }

  assign(variable: number, value: number, move: Move): boolean {
    const size = this.order.length;
    const target = value - this.first;
    if (target < 0 || target >= size) return false;
    if (this.stale) this.follow();
    // Places count from the node that gets the new arc: it is at 0, and its target is at `gap`.
    const origin = this.places[this.nodes.get(variable) ?? 0];
    const gap = (this.places[target] - origin + size) % size;
    if (gap < 2) return false;
    const { random } = this.state;
    const link = (from: number, to: number): boolean => this.link(origin + from, origin + to, move);
    const reverse = (from: number, to: number): boolean => {
      for (let place = to; place > from; place--) if (!link(place, place - 1)) return false;
      return true;
    };

    const kind = random.below(6);
    if (kind < 3 && random.below(Math.min(gap, size - gap)) < CHEAP_REVERSAL) {
      // 2-opt. Either side may be turned round; turning the far one gives the arc in the other direction.
      if (kind === 0 && gap <= size - gap) return link(0, gap) && link(1, gap + 1) && reverse(1, gap);
      if (gap <= size - gap) return link(size - 1, gap - 1) && link(0, gap) && reverse(0, gap - 1);
      if (kind === 0) return link(gap, 0) && link(gap + 1, 1) && reverse(gap + 1, size);
      return link(gap - 1, size - 1) && link(gap, 0) && reverse(gap, size - 1);
    }
    // The stretch from the target up to `end` moves to just after the origin.
    const room = size - gap;
    const length = random.below(kind === 5 ? room : Math.min(room, SHORT));
    const end = kind % 2 === 0 ? gap + length : size - 1 - length;
    return link(0, gap) && link(end, 1) && link(gap - 1, end + 1);
  }

  moved(): void {
    this.stale = true;
  }

  private allows(node: number, successor: number): boolean {
    const slot = this.inputs[node];
    const value = this.first + successor;
    return this.state.isFixed(slot) ? this.state.low[slot] === value : inDomain(this.domains, slot, value);
  }

  /** Adds the arc between the nodes at two places to a move, if it is allowed. */
  private link(from: number, to: number, move: Move): boolean {
    const node = this.order[from % this.order.length];
    const successor = this.order[to % this.order.length];
    this.state.meter.steps += 3;
    if (!this.allows(node, successor)) return false;
    if (!this.state.isFixed(this.inputs[node])) move.add(this.inputs[node], this.first + successor);
    return true;
  }

  private follow(): void {
    const { order, places, inputs, state } = this;
    for (let place = 0, node = 0; place < order.length; place++, node = state.values[inputs[node]] - this.first) {
      order[place] = node;
      places[node] = place;
    }
    state.meter.steps += order.length >> 3;
    this.stale = false;
  }

  /**
   * Fills `order` by going on to a given successor where it can, and otherwise to any node that is allowed and not yet
   * seen.
   */
  private *walkAtRandom(construction: Construction | undefined): Work<boolean> {
    const { order, places, state } = this;
    const size = order.length;
    for (let node = 0; node < size; node++) order[node] = node;
    state.random.shuffle(order).forEach((node, place) => {
      places[node] = place;
    });
    for (let place = 1; place < size; place++) {
      const node = order[place - 1];
      const slot = this.inputs[node];
      const given = (state.isFixed(slot) ? state.low[slot] : (construction?.given(slot) ?? Number.NaN)) - this.first;
      let next = given >= 0 && given < size && places[given] >= place ? places[given] : place;
      while (next < size && !this.allows(node, order[next])) next++;
      if (next === size) return false;
      [order[place], order[next]] = [order[next], order[place]];
      places[order[place]] = place;
      places[order[next]] = next;
      if (this.state.meter.spend(4)) yield;
    }
    return this.allows(order[size - 1], order[0]);
  }
}
