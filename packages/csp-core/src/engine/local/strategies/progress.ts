import type { Walk } from "../walk.js";

/**
 * Tells when a round has stalled: it has gone without a new best for longer than its patience, and than it took to get
 * there.
 */
export class Progress {
  private began = 0;
  private patience = 0;
  private deadline = 0;
  private nearest = Infinity;
  private bound = Infinity;

  constructor(private readonly walk: Walk) {}

  get hasStalled(): boolean {
    return this.walk.board.work > this.deadline;
  }

  begin(patience: number): void {
    this.began = this.walk.board.work;
    this.patience = patience;
    this.deadline = this.began + patience;
    this.nearest = Infinity;
  }

  /** Call after each move. */
  note(): void {
    const { ledger, board, distanceToGoal } = this.walk;
    if (distanceToGoal >= this.nearest && ledger.bound === this.bound) return;
    this.nearest = distanceToGoal;
    this.bound = ledger.bound;
    this.deadline = board.work + Math.max(this.patience, board.work - this.began);
  }
}
