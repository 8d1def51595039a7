import type { InvariantNetwork } from "../network/network.js";
import { SparseSet } from "../sparse-set.js";

/**
 * Raises the weights of constraints that stay violated, which fills in the local minimum, and lowers them again as it
 * goes on (PAWS: Thornton, Pham, Bain and Ferreira, 2004). Weights move in whole steps, so that plateaus stay level.
 */
export class ConstraintWeighting {
  private readonly raised: SparseSet;
  private readonly levels: Int32Array;
  private raises = 0;
  private memory = 0;

  constructor(private readonly network: InvariantNetwork) {
    this.raised = new SparseSet(network.weights.length);
    this.levels = new Int32Array(network.weights.length);
  }

  /**
   * Starts afresh. Every raised weight will fall a step once there have been `memory` raises for each violated
   * constraint.
   */
  reset(memory: number): void {
    this.memory = memory;
    this.network.resetWeights();
    this.raised.clear();
    this.levels.fill(0);
  }

  raise(rule: number): void {
    const { raised, network } = this;
    this.shift(rule, 1);
    if (++this.raises < this.memory * network.violated.size) return;
    this.raises = 0;
    network.state.meter.steps += raised.size;
    for (let at = raised.size - 1; at >= 0; at--) this.shift(raised.members[at], -1);
  }

  private shift(rule: number, by: number): void {
    this.levels[rule] += by;
    this.network.weights[rule] = (1 + this.levels[rule]) * this.network.baseWeight(rule);
    if (this.levels[rule] === 0) this.raised.delete(rule);
    else this.raised.add(rule);
  }
}
