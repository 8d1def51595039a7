import type { PlacedPieces } from "./types.js";

/** What `poseAt` holds for a cell with no piece. */
export const NO_POSE = -1;

/** The final placements in their order, and how many of them the caller has taken. Cells are y × width + x. */
export class PlacementLog {
  count = 0;
  private taken = 0;
  private readonly order: Uint32Array;
  /** Each cell's pose, plus 1. */
  private readonly poses: Int32Array;

  constructor(pieces: number) {
    this.order = new Uint32Array(pieces);
    this.poses = new Int32Array(pieces);
  }

  get waiting(): number {
    return this.count - this.taken;
  }

  poseAt(position: number): number {
    return this.poses[position] - 1;
  }

  add(position: number, pose: number): void {
    this.order[this.count++] = position;
    this.poses[position] = pose + 1;
  }

  take(limit: number): PlacedPieces {
    const cells = this.order.slice(this.taken, this.taken + Math.min(limit, this.waiting));
    const pieces = new Uint32Array(cells.length);
    const turns = new Uint8Array(cells.length);
    for (let at = 0; at < cells.length; at++) {
      const pose = this.poseAt(cells[at]);
      pieces[at] = pose >> 2;
      turns[at] = -pose & 3;
    }
    this.taken += cells.length;
    return { pieces, cells, turns };
  }
}
