import type { Work, WorkMeter } from "@puzzled/runtime";
import type { Size } from "../limits.js";

export const NO_PIECE = -1;
/** What `poseAt` gives for a cell beyond the border. */
export const OUTSIDE = -2;

/** The step to a cell's neighbour in each direction, clockwise from up. */
export const STEP_X = [0, 1, 0, -1];
export const STEP_Y = [-1, 0, 1, 0];

/** What lies in each cell of a board. Unlike a `CheckedBoard`, it takes any piece anywhere. */
export class Layout {
  readonly width: number;
  readonly height: number;
  /** Row by row, the side that faces up as 4 × piece + rank, or NO_PIECE. */
  readonly poses: Int32Array;
  placed = 0;

  constructor({ width, height }: Size) {
    this.width = width;
    this.height = height;
    this.poses = new Int32Array(width * height).fill(NO_PIECE);
  }

  poseAt(x: number, y: number): number {
    return x >= 0 && x < this.width && y >= 0 && y < this.height ? this.poses[y * this.width + x] : OUTSIDE;
  }

  set(x: number, y: number, pose: number): void {
    const cell = y * this.width + x;
    if (this.poses[cell] !== NO_PIECE) this.placed--;
    if (pose !== NO_PIECE) this.placed++;
    this.poses[cell] = pose;
  }

  /** The fewest clockwise quarter turns of the board that keep its shape and bring this cell to the top left. */
  turnsToTopLeft(x: number, y: number): number | undefined {
    const [right, bottom] = [this.width - 1, this.height - 1];
    if (x === 0 && y === 0) return 0;
    if (x === right && y === bottom) return 2;
    if (right !== bottom) return undefined;
    if (x === 0 && y === bottom) return 1;
    return x === right && y === 0 ? 3 : undefined;
  }

  /** The layout after `turns` clockwise quarter turns, which must keep its shape. */
  *turnedBy(turns: number, meter: WorkMeter): Work<Layout> {
    if (turns === 0) return this;
    const { width, height, poses } = this;
    const result = new Layout(this);
    const [start, stepX, stepY] = [
      [width - 1, width, -1],
      [poses.length - 1, -1, -width],
      [(height - 1) * width, -width, 1],
    ][turns - 1];
    yield* meter.inRanges(poses.length, (from, to) => {
      for (let cell = from; cell < to; cell++) {
        const pose = poses[cell];
        const y = (cell / width) | 0;
        if (pose !== NO_PIECE)
          result.poses[start + (cell - y * width) * stepX + y * stepY] = (pose & ~3) | ((pose - turns) & 3);
      }
    });
    result.placed = this.placed;
    return result;
  }
}
