import type { Walk } from "../walk.js";

/** Tells when a round has stalled: it has gone without a new best for longer than its patience, and than it took to get there. */
export class Progress {
  private readonly began: number;
  private deadline: number;
  private fewestConflicts = Infinity;
  private bound: number;

  constructor(
    private readonly walk: Walk,
    private readonly patience: number,
  ) {
    this.began = walk.board.work;
    this.deadline = this.began + patience;
    this.bound = walk.ledger.bound;
  }

  get hasStalled(): boolean {
    return this.walk.board.work > this.deadline;
  }

  /** Call after each move. */
  note(): void {
    const { network, ledger, board } = this.walk;
    const conflicts = network.violation + network.readings[network.goal];
    if (conflicts >= this.fewestConflicts && ledger.bound === this.bound) return;
    this.fewestConflicts = conflicts;
    this.bound = ledger.bound;
    this.deadline = board.work + Math.max(this.patience, board.work - this.began);
  }
}
