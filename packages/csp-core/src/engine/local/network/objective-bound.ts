import { Excess } from "../invariants/excess.js";
import { MinMax } from "../invariants/min-max.js";
import { Sum } from "../invariants/sum.js";
import type { LinearForm, NetworkBuilder } from "../lowering/network-builder.js";

/**
 * The cost, and a constraint that asks for a lower one. Where the cost is the greatest of many things (a makespan, a
 * count of bins), the constraint caps each of them, which tells far more moves apart than the cost itself does.
 */
export class ObjectiveBound {
  readonly invariant: Excess;
  /** The slot that the cost follows from. */
  readonly slot: number;
  /** No solution costs less. */
  readonly floor: number;
  readonly isBottleneck: boolean;
  private readonly scale: number;
  private readonly offset: number;
  /** The cost is below a bound when `cappedScale × (the greatest capped input) + cappedOffset` is. */
  private readonly cappedScale: number;
  private readonly cappedOffset: number;

  constructor(
    private readonly builder: NetworkBuilder,
    cost: LinearForm,
  ) {
    const isSingle = cost.slots.length === 1;
    this.slot = isSingle ? cost.slots[0] : builder.slotOf(cost);
    this.scale = isSingle ? cost.coefficients[0] : 1;
    this.offset = isSingle ? cost.constant : 0;
    this.floor = cost.min;

    let [slot, scale, offset] = [this.slot, this.scale, this.offset];
    let source = builder.sources.get(slot);
    while (source instanceof Sum && source.band.readout === "clamped" && source.inputs.length === 1) {
      offset += scale * source.constant;
      scale *= source.coefficients[0];
      slot = source.inputs[0];
      source = builder.sources.get(slot);
    }
    const sign = scale > 0 ? 1 : -1;
    const capped = source instanceof MinMax && source.sign === sign ? source.inputs : Int32Array.of(slot);
    this.isBottleneck = capped.length > 1;
    this.invariant = new Excess(builder.state, capped, sign, source?.unit ?? 1);
    this.cappedScale = Math.abs(scale);
    this.cappedOffset = offset;
  }

  get cost(): number {
    return this.scale * this.builder.state.values[this.slot] + this.offset;
  }

  /** Makes the constraint ask for a cost below `bound`. Its invariant must then be initialised again. */
  askBelow(bound: number): void {
    this.invariant.limit = Math.ceil((bound - this.cappedOffset) / this.cappedScale) - 1;
  }
}
