import type { Trajectory } from "../trajectory.js";

/**
 * A round has stalled when the work since its last improvement exceeds both its patience and the work before that
 * improvement.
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
