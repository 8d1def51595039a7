import { IntStack } from "../search/int-stack.js";
import { turned } from "../search/pose.js";
import { type Evidence, MIN_FIT, MISFIT } from "./evidence.js";

export const EMPTY = -1;
/** A patch may outgrow the board by this many cells, so that a few wrong pieces at its edge do no harm. */
const SLACK = 3;

/** Pieces in known positions relative to each other. Its bounding box starts at 0,0. */
export interface Cluster {
  readonly width: number;
  readonly height: number;
  readonly poses: Int32Array;
  readonly x: Int32Array;
  readonly y: Int32Array;
  /** The sides that have no neighbour in the cluster, each as 4 × its piece's index + its direction. */
  readonly openSides: Int32Array;
}

/** The bounding box of a patch. */
interface Extent {
  /** The cell diagonally outside its top left corner. */
  origin: number;
  width: number;
  height: number;
}

interface Checkpoint {
  readonly placements: number;
  readonly seams: number;
  readonly extent: Extent;
}

function strideFor(width: number): number {
  return width + SLACK + 2;
}

/**
 * The grid on which one cluster grows. Its first piece may belong anywhere on the board, so the grid wraps round: cells
 * are numbered row by row, modulo a power of two. It holds any cluster no larger than the board, wherever that starts.
 */
export class Patch {
  size = 0;
  extent: Extent = { origin: 0, width: 0, height: 0 };
  /** Each cell's pose, or EMPTY. */
  readonly poses: Int32Array;
  /** The cells in the order in which they were filled. Some may have been emptied, or filled twice. */
  readonly history: IntStack;
  /** The cells at each end of a seam that is no link. Only there could another piece fit as well. */
  readonly unlinkedSeams = new IntStack();
  /** 1 for each piece that is on the patch or is kept by an earlier cluster. */
  readonly isTaken: Uint8Array;
  freePieces: number;

  /** What `weigh` last found: the seams that fit, the misfits, and each direction's weight. */
  fits = 0;
  misfits = 0;
  private readonly weights = new Int32Array(4);

  /** The weight of each seam, at 4 × cell + direction for both of its cells. 0 next to an empty cell. */
  private readonly seams: Int8Array;
  private readonly stride: number;
  private readonly mask: number;
  private readonly offsets: Int32Array;

  constructor(readonly evidence: Evidence) {
    const { width, height, pieceCount } = evidence.words.puzzle;
    this.stride = strideFor(width);
    this.mask = Patch.cellsFor(width, height) - 1;
    this.offsets = Int32Array.of(-this.stride, 1, this.stride, -1);
    this.poses = new Int32Array(this.mask + 1).fill(EMPTY);
    this.seams = new Int8Array(4 * (this.mask + 1));
    this.isTaken = new Uint8Array(pieceCount);
    this.history = new IntStack(pieceCount + 1);
    this.freePieces = pieceCount;
  }

  static cellsFor(width: number, height: number): number {
    return 1 << (32 - Math.clz32(strideFor(width) * strideFor(height)));
  }

  /** Whether the patch is too large for the board, at least as it is turned. It must not grow further then. */
  get overflows(): boolean {
    const { width, height } = this.evidence.words.puzzle;
    return this.extent.width >= width + SLACK || this.extent.height >= height + SLACK;
  }

  neighbourOf(cell: number, direction: number): number {
    return (cell + this.offsets[direction & 3]) & this.mask;
  }

  /** The side that faces `cell` from its neighbour in `direction`, or EMPTY. */
  facingSide(cell: number, direction: number): number {
    const pose = this.poses[this.neighbourOf(cell, direction)];
    return pose === EMPTY ? EMPTY : turned(pose, direction + 2);
  }

  neighbourCount(cell: number): number {
    let count = 0;
    for (let direction = 0; direction < 4; direction++)
      if (this.poses[this.neighbourOf(cell, direction)] !== EMPTY) count++;
    return count;
  }

  seamAt(cell: number, direction: number): number {
    return this.seams[4 * cell + direction];
  }

  setSeam(cell: number, direction: number, weight: number): void {
    this.seams[4 * cell + direction] = weight;
    this.seams[4 * this.neighbourOf(cell, direction) + (direction ^ 2)] = weight;
  }

  /** The total weight of a filled cell's seams. */
  supportOf(cell: number): number {
    return this.seamAt(cell, 0) + this.seamAt(cell, 1) + this.seamAt(cell, 2) + this.seamAt(cell, 3);
  }

  /** The total weight of the seams that `pose` would have in `cell`. It also sets `fits` and `misfits`. */
  weigh(cell: number, pose: number): number {
    let total = 0;
    this.fits = 0;
    this.misfits = 0;
    for (let direction = 0; direction < 4; direction++) {
      const facing = this.facingSide(cell, direction);
      const weight = facing === EMPTY ? 0 : this.evidence.seamWeight(facing, turned(pose, direction));
      this.weights[direction] = weight;
      total += weight;
      if (weight >= MIN_FIT) this.fits++;
      if (weight === MISFIT) this.misfits++;
    }
    return total;
  }

  /** Starts a cluster on the empty patch, and returns its first cell. */
  start(pose: number): number {
    const cell = this.stride + 1;
    this.extent = { origin: 0, width: 1, height: 1 };
    this.place(cell, pose);
    return cell;
  }

  place(cell: number, pose: number): void {
    this.weigh(cell, pose);
    this.placeWeighed(cell, pose);
  }

  /** The same as `place`, straight after `weigh` of this cell and pose. */
  placeWeighed(cell: number, pose: number): void {
    const { extent, stride } = this;
    for (let direction = 0; direction < 4; direction++) {
      const neighbour = this.neighbourOf(cell, direction);
      this.setSeam(cell, direction, this.weights[direction]);
      if (this.poses[neighbour] === EMPTY) continue;
      if (this.evidence.links.mates[turned(this.poses[neighbour], direction + 2)] === turned(pose, direction) + 1)
        continue;
      this.unlinkedSeams.push(cell);
      this.unlinkedSeams.push(neighbour);
    }
    this.occupy(cell, pose);

    const offset = (cell - extent.origin) & this.mask;
    const y = (offset / stride) | 0;
    const x = offset - y * stride;
    if (x === 0 || x > extent.width) extent.width++;
    if (y === 0 || y > extent.height) extent.height++;
    if (x === 0) extent.origin -= 1;
    if (y === 0) extent.origin -= stride;
  }

  /** Fills a cell inside the extent. Its seams are left to the caller. */
  occupy(cell: number, pose: number): void {
    this.poses[cell] = pose;
    this.isTaken[pose >> 2] = 1;
    this.history.push(cell);
    this.size++;
    this.freePieces--;
  }

  /** Empties a cell. The extent stays as it is. */
  lift(cell: number): void {
    const pose = this.poses[cell];
    for (let direction = 0; direction < 4; direction++) this.setSeam(cell, direction, 0);
    this.poses[cell] = EMPTY;
    this.isTaken[pose >> 2] = 0;
    this.size--;
    this.freePieces++;
  }

  checkpoint(): Checkpoint {
    return { placements: this.history.length, seams: this.unlinkedSeams.length, extent: { ...this.extent } };
  }

  /** Takes back the placements since a checkpoint. */
  undo({ placements, seams, extent }: Checkpoint): void {
    while (this.history.length > placements) this.lift(this.history.pop());
    this.unlinkedSeams.length = seams;
    this.extent = { ...extent };
  }

  cornerCells(): number[] {
    const { origin, width, height } = this.extent;
    return [1, height].flatMap((y) => [1, width].map((x) => (origin + y * this.stride + x) & this.mask));
  }

  /** The filled cells in reading order. */
  filledCells(): Int32Array {
    const { extent, stride, mask, poses } = this;
    const cells = new Int32Array(this.size);
    for (let y = 1, count = 0; y <= extent.height; y++) {
      for (let x = 1; x <= extent.width; x++) {
        const cell = (extent.origin + y * stride + x) & mask;
        if (poses[cell] !== EMPTY) cells[count++] = cell;
      }
    }
    return cells;
  }

  /** Empties the patch, and returns what it held. Unless the cluster `keepsPieces`, later ones may use them. */
  takeCluster(keepsPieces: boolean): Cluster {
    const { stride, mask, size } = this;
    const cells = this.filledCells();
    const poses = new Int32Array(size);
    const x = new Int32Array(size);
    const y = new Int32Array(size);
    const openSides = new IntStack();
    let left = stride;
    let right = 0;
    for (let at = 0; at < size; at++) {
      const offset = (cells[at] - this.extent.origin) & mask;
      poses[at] = this.poses[cells[at]];
      y[at] = (offset / stride) | 0;
      x[at] = offset - y[at] * stride;
      left = Math.min(left, x[at]);
      right = Math.max(right, x[at]);
      for (let direction = 0; direction < 4; direction++) {
        if (this.poses[this.neighbourOf(cells[at], direction)] === EMPTY) openSides.push(4 * at + direction);
      }
    }
    for (let at = 0, top = y[0]; at < size; at++) {
      x[at] -= left;
      y[at] -= top;
      this.poses[cells[at]] = EMPTY;
      if (!keepsPieces) this.isTaken[poses[at] >> 2] = 0;
    }
    if (!keepsPieces) this.freePieces += size;
    this.size = 0;
    this.history.length = 0;
    this.unlinkedSeams.length = 0;
    return {
      width: right - left + 1,
      height: y[size - 1] + 1,
      poses,
      x,
      y,
      openSides: openSides.items.slice(0, openSides.length),
    };
  }
}
