import { Ceiling } from "../gauges/ceiling.js";
import { Extreme } from "../gauges/extreme.js";
import { Sum } from "../gauges/sum.js";
import type { Form, Wiring } from "../lowering/wiring.js";

/**
 * The cost, and a rule that asks for a lower one. Where the cost is the greatest of many things (a makespan, a count of
 * bins), the rule caps each of them, which tells far more moves apart than the cost itself does.
 */
export class Goal {
  readonly gauge: Ceiling;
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
    private readonly wiring: Wiring,
    cost: Form,
  ) {
    const isSingle = cost.slots.length === 1;
    this.slot = isSingle ? cost.slots[0] : wiring.slotOf(cost);
    this.scale = isSingle ? cost.coefficients[0] : 1;
    this.offset = isSingle ? cost.constant : 0;
    this.floor = cost.min;

    let [slot, scale, offset] = [this.slot, this.scale, this.offset];
    let source = wiring.sources.get(slot);
    while (source instanceof Sum && source.band.readout === "clamped" && source.inputs.length === 1) {
      offset += scale * source.constant;
      scale *= source.coefficients[0];
      slot = source.inputs[0];
      source = wiring.sources.get(slot);
    }
    const sign = scale > 0 ? 1 : -1;
    const capped = source instanceof Extreme && source.sign === sign ? source.inputs : Int32Array.of(slot);
    this.isBottleneck = capped.length > 1;
    this.gauge = new Ceiling(wiring.board, capped, sign, source?.unit ?? 1);
    this.cappedScale = Math.abs(scale);
    this.cappedOffset = offset;
  }

  get cost(): number {
    return this.scale * this.wiring.board.values[this.slot] + this.offset;
  }

  /** Makes the rule ask for a cost below `bound`. Its gauge must then be recounted. */
  askBelow(bound: number): void {
    this.gauge.limit = Math.ceil((bound - this.cappedOffset) / this.cappedScale) - 1;
  }
}
