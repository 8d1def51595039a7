import { IntStack } from "./int-stack.js";

/** Higher scores count as this one. */
const MAX_SCORE = (1 << 14) - 1;

/**
 * Cells waiting to be filled, served by lowest score and then latest first. Every change can be undone in constant
 * time: each score has a linked stack whose nodes never change, and a log records the stacks' former tops.
 */
export class CellQueue {
  /** The top node of each score, as an index into `log`. 0 is none. */
  private readonly tops = new Int32Array(MAX_SCORE + 1);
  /** For each change: the score, its former top, and the cell if one was added. Those records are the nodes. */
  private readonly log = new IntStack();
  private size = 0;
  /** No cell has a lower score. */
  private lowest = 0;

  /** A point to which `rewind` can return. The empty queue's is 0. */
  get mark(): number {
    return this.log.length;
  }

  add(cell: number, uncappedScore: number): void {
    const score = Math.min(uncappedScore, MAX_SCORE);
    this.record(score, cell);
    this.tops[score] = this.log.length;
    if (this.size++ === 0 || score < this.lowest) this.lowest = score;
  }

  /** Removes and returns the first cell, or −1 if there is none. */
  next(): number {
    if (this.size === 0) return -1;
    const { tops } = this;
    let score = this.lowest;
    while (tops[score] === 0) score++;
    this.lowest = score;
    const node = tops[score];
    this.record(score, -1);
    this.size--;
    tops[score] = this.log.items[node - 2];
    return this.log.items[node - 1];
  }

  rewind(mark: number): void {
    const { items } = this.log;
    for (let end = this.log.length; end > mark; end -= 3) {
      const score = items[end - 3];
      this.tops[score] = items[end - 2];
      if (items[end - 1] >= 0) this.size--;
      else if (this.size++ === 0 || score < this.lowest) this.lowest = score;
    }
    this.log.length = mark;
  }

  private record(score: number, cell: number): void {
    this.log.push(score);
    this.log.push(this.tops[score]);
    this.log.push(cell);
  }
}
