/** How many uphill moves are seen before the first temperature is set. */
const SAMPLE_SIZE = 200;

/** The first temperature is this quantile of the sampled deltas. */
const FIRST_QUANTILE = 0.1;

/** Coolings start at these multiples of the freezing point, in turn. Below that temperature, nothing more is found. */
const REHEATS = [16, 4];

/**
 * A cooling is over when it has passed the freezing point and has found nothing better for this share of its length.
 */
const FROZEN_SHARE = 0.15;

/** The freezing point is put this share of a cooling after the last improvement. */
const LAG = 0.1;

/** The freezing point is at least the smallest delta divided by this, since no uphill move is taken below that. */
const COLDEST = 8;

/** Improvements this early in a cooling only recover from the reheating, or are left over from before it. */
const WARM_UP_SHARE = 0.25;

/**
 * Sets the temperatures of a series of geometric coolings. Each goes on until the search freezes, and the temperature
 * of its last improvement tells the next ones where the freezing point is. So it suits any model, whatever the size of
 * its numbers.
 */
export class CoolingSchedule {
  /** 0 until enough uphill moves have been seen, which makes the first steps a plain descent. */
  temperature = 0;
  /** How far the cooling has got: 0 at its start, and 1 at the freezing point. */
  progress = 0;
  private readonly sample: number[] = [];
  private freezingPoint = Number.NaN;
  private leastHeight = Infinity;
  private coolings = 0;
  private hot = 0;
  private lowest = Infinity;
  private lowestAt = 0;

  get isFrozen(): boolean {
    return this.progress >= Math.max(1, this.lowestAt + FROZEN_SHARE);
  }

  /** Records the size of a move's delta. */
  observe(height: number): void {
    if (height < this.leastHeight) this.leastHeight = height;
    if (this.hot > 0 || this.sample.push(height) < SAMPLE_SIZE) return;
    this.freezeAt(this.sample.sort((a, b) => a - b)[FIRST_QUANTILE * SAMPLE_SIZE] / this.reheat);
    this.advance(this.progress);
  }

  /** Records the present cost or violation, to learn when in the cooling it last fell. */
  note(level: number): void {
    if (level >= this.lowest || this.progress < WARM_UP_SHARE) return;
    this.lowest = level;
    this.lowestAt = this.progress;
  }

  advance(progress: number): void {
    this.progress = progress;
    this.temperature = this.hot / this.reheat ** progress;
  }

  /** Starts the next cooling. */
  restart(): void {
    const frozeAt = this.lowest < Infinity ? this.hot / this.reheat ** (this.lowestAt + LAG) : this.freezingPoint;
    this.coolings++;
    if (this.hot > 0) this.freezeAt(this.coolings === 1 ? frozeAt : Math.sqrt(this.freezingPoint * frozeAt));
    else this.freezeAt(Math.max(1, ...this.sample) / this.reheat);
    this.lowest = Infinity;
    this.lowestAt = 0;
    this.advance(0);
  }

  private freezeAt(temperature: number): void {
    this.freezingPoint = Math.max(temperature, this.leastHeight / COLDEST);
    this.hot = this.freezingPoint * this.reheat;
  }

  private get reheat(): number {
    return REHEATS[this.coolings % REHEATS.length];
  }
}
