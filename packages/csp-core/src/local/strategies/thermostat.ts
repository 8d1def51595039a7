/** The most by which one adjustment multiplies or divides the temperature. */
const MAX_FACTOR = 4;

/**
 * Steers a temperature so that a wanted share of uphill moves would be taken. A schedule in such shares suits any model,
 * whatever the size of its numbers.
 */
export class Thermostat {
  /** NaN until the first uphill move is seen. */
  temperature = Number.NaN;
  private climbs = 0;
  /** The sums, over the climbs seen, of the chance `e^-x` of taking each and of `x e^-x`, where x is its height over the temperature. */
  private chances = 0;
  private slopes = 0;

  /** Notes an uphill move. */
  observe(height: number): void {
    if (Number.isNaN(this.temperature)) this.temperature = height / 8;
    const x = height / this.temperature;
    this.climbs++;
    if (x > 24) return;
    const chance = Math.exp(-x);
    this.chances += chance;
    this.slopes += x * chance;
  }

  /** Takes a damped Newton step toward the share, and starts a new sample. */
  adjust(share: number): void {
    if (this.climbs === 0) return;
    const error = Math.log((share * this.climbs) / (this.chances + share));
    const steepness = this.chances > 0 ? Math.max(1, this.slopes / this.chances) : 8;
    this.temperature *= Math.min(MAX_FACTOR, Math.max(1 / MAX_FACTOR, Math.exp((0.5 * error) / steepness)));
    this.climbs = this.chances = this.slopes = 0;
  }
}
