import type { Trajectory } from "../trajectory.js";

/**
 * Tells when a round has stalled: it has gone without a new best for longer than its patience, and than it took to get
 * there.
 */
export class StallDetector {
  private began = 0;
  private patience = 0;
  private deadline = 0;
  private nearest = Infinity;
  private bound = Infinity;

  constructor(private readonly trajectory: Trajectory) {}

  get hasStalled(): boolean {
    return this.trajectory.state.meter.steps > this.deadline;
  }

  begin(patience: number): void {
    this.began = this.trajectory.state.meter.steps;
    this.patience = patience;
    this.deadline = this.began + patience;
    this.nearest = Infinity;
  }

  /** Call after each move. */
  note(): void {
    const { incumbent, state, totalViolation } = this.trajectory;
    if (totalViolation >= this.nearest && incumbent.bound === this.bound) return;
    this.nearest = totalViolation;
    this.bound = incumbent.bound;
    this.deadline = state.meter.steps + Math.max(this.patience, state.meter.steps - this.began);
  }
}
