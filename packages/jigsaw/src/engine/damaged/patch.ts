import { prefetchSink } from "../puzzle/side-words.js";
import { IntStack } from "../search/int-stack.js";
import { turned } from "../search/pose.js";
import { type Evidence, MIN_FIT, MISFIT } from "./evidence.js";
import { createPatchMemory, type PatchMemory } from "./patch-memory.js";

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

/** A spread would give the copy another hidden class, and V8 would discard the code that it has optimised. */
function copyOf({ origin, width, height }: Extent): Extent {
  return { origin, width, height };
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
  readonly memory: PatchMemory;

  /** What `weigh` last found: the seams that fit, the misfits, and each direction's weight. */
  fits = 0;
  misfits = 0;
  private readonly weights = new Int32Array(4);

  /** The weight of each seam, at 4 × cell + direction for both of its cells. 0 next to an empty cell. */
  private readonly seams: Int8Array;
  /** The step from a cell to the one below it, and the mask that wraps a cell's number round. */
  private readonly stride: number;
  private readonly mask: number;
  private readonly offsets: Int32Array;

  constructor(readonly evidence: Evidence) {
    const { width, height, pieceCount } = evidence.words.puzzle;
    this.stride = strideFor(width);
    this.mask = Patch.cellsFor(width, height) - 1;
    this.offsets = Int32Array.of(-this.stride, 1, this.stride, -1);
    this.memory = createPatchMemory(evidence, this.mask + 1, this.stride);
    this.poses = this.memory.poses.fill(EMPTY);
    this.seams = this.memory.seams;
    this.isTaken = this.memory.isTaken;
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

  /** Columns and rows count from the extent's top left cell. Those just outside it are −1, and its width or height. */
  cellAt(x: number, y: number): number {
    return (this.extent.origin + (y + 1) * this.stride + x + 1) & this.mask;
  }

  private columnOf(cell: number): number {
    return (((cell - this.extent.origin) & this.mask) % this.stride) - 1;
  }

  rowOf(cell: number): number {
    return ((((cell - this.extent.origin) & this.mask) / this.stride) | 0) - 1;
  }

  /** The side that faces `cell` from its neighbour in `direction`, or EMPTY. */
  facingSide(cell: number, direction: number): number {
    const pose = this.poses[this.neighbourOf(cell, direction)];
    return pose === EMPTY ? EMPTY : turned(pose, direction + 2);
  }

  /** Loads the words and links of the pieces in these cells. In a loop this short the processor overlaps the cache misses. */
  prefetch(cells: Int32Array): void {
    const { poses } = this;
    const { halves, halvesPerWord } = this.evidence.words;
    const { mates } = this.evidence.links;
    let sum = 0;
    for (let at = 0; at < cells.length; at++) sum ^= halves[poses[cells[at]] * halvesPerWord] ^ mates[poses[cells[at]]];
    prefetchSink[0] = sum;
  }

  /** Whether a cell has a neighbour whose piece is marked with 1. */
  touches(cell: number, isMarked: Uint8Array): boolean {
    for (let direction = 0; direction < 4; direction++) {
      const pose = this.poses[this.neighbourOf(cell, direction)];
      if (pose !== EMPTY && isMarked[pose >> 2] === 1) return true;
    }
    return false;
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
    for (let direction = 0; direction < 4; direction++) {
      const neighbour = this.neighbourOf(cell, direction);
      if (this.poses[neighbour] === EMPTY) continue;
      this.setSeam(cell, direction, this.weights[direction]);
      if (this.evidence.links.mates[turned(this.poses[neighbour], direction + 2)] === turned(pose, direction) + 1)
        continue;
      this.unlinkedSeams.push(cell);
      this.unlinkedSeams.push(neighbour);
    }
    this.poses[cell] = pose;
    this.isTaken[pose >> 2] = 1;
    this.history.push(cell);
    this.size++;
    this.freePieces--;
    this.extendTo(cell);
  }

  /**
   * Fills what links allow of row `y`, from the row on its side `base`, and says whether that was anything. The caller
   * must weigh the seams that this adds to `unlinkedSeams`.
   */
  sweepRow(y: number, base: number): boolean {
    const { kernel, perCell, perSide: unlinked } = this.memory;
    const [filled] = perCell;
    const room = this.evidence.words.puzzle.width + SLACK - this.extent.width;
    const first = this.cellAt(-Math.ceil(room / 2), y);
    const start = this.cellAt(0, y);
    kernel.sweepRow(first, this.extent.width + room, base, filled.byteOffset, unlinked.byteOffset);
    const count = filled.indexOf(EMPTY);
    if (count === 0) return false;
    this.history.pushAll(filled.subarray(0, count));
    this.unlinkedSeams.pushAll(unlinked.subarray(0, unlinked.indexOf(EMPTY)));
    this.size += count;
    this.freePieces -= count;
    this.extendTo(start);
    const row = this.rowOf(start);
    while (this.poses[this.cellAt(-1, row)] !== EMPTY) this.extendTo(this.cellAt(-1, row));
    while (this.poses[this.cellAt(this.extent.width, row)] !== EMPTY)
      this.extendTo(this.cellAt(this.extent.width, row));
    return true;
  }

  /** Makes the extent cover a cell that lies in it or beside it. */
  private extendTo(cell: number): void {
    const { extent } = this;
    const x = this.columnOf(cell);
    const y = this.rowOf(cell);
    if (x < 0 || x >= extent.width) extent.width++;
    if (y < 0 || y >= extent.height) extent.height++;
    if (x < 0) extent.origin -= 1;
    if (y < 0) extent.origin -= this.stride;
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
    return { placements: this.history.length, seams: this.unlinkedSeams.length, extent: copyOf(this.extent) };
  }

  /** Takes back the placements since a checkpoint. */
  undo({ placements, seams, extent }: Checkpoint): void {
    while (this.history.length > placements) this.lift(this.history.pop());
    this.unlinkedSeams.length = seams;
    this.extent = copyOf(extent);
  }

  cornerCells(): number[] {
    const { width, height } = this.extent;
    return [0, height - 1].flatMap((y) => [0, width - 1].map((x) => this.cellAt(x, y)));
  }

  /**
   * The filled cells in reading order. The filter keeps only those whose seams weigh less than `supportBelow`, and whose
   * byte in `memory.states` is not `exceptState`.
   */
  filledCells({ supportBelow = 2 ** 30, exceptState = -1 } = {}): Int32Array {
    const { kernel, states, perCell } = this.memory;
    const [row] = perCell;
    const cells = new IntStack(this.size);
    const below = Math.ceil(supportBelow);
    for (let y = 0; y < this.extent.height; y++) {
      const first = this.cellAt(0, y);
      const count = kernel.listCells(first, this.extent.width, below, states.byteOffset, exceptState, row.byteOffset);
      cells.pushAll(row.subarray(0, count));
    }
    return cells.items.subarray(0, cells.length);
  }

  /** The empty cells inside the extent and around it. */
  emptyCells(): IntStack {
    const cells = new IntStack();
    for (let y = -1; y <= this.extent.height; y++) this.listGaps(y, cells);
    return cells;
  }

  private listGaps(y: number, cells: IntStack): void {
    const { poses, mask } = this;
    for (let cell = this.cellAt(-1, y), last = cell + this.extent.width + 2; cell < last; cell++) {
      if (poses[cell & mask] === EMPTY) cells.push(cell & mask);
    }
  }

  /** Empties the patch, and returns what it held. Unless the cluster `keepsPieces`, later ones may use them. */
  takeCluster(keepsPieces: boolean): Cluster {
    const { size, extent } = this;
    const columns = { poses: new Int32Array(size), x: new Int32Array(size), y: new Int32Array(size) };
    const openSides = new IntStack();
    // The extent does not shrink when pieces are taken out, so its outer rows and columns may be empty.
    let [left, right, top] = [extent.width, 0, 0];
    for (let y = 0, start = 0; y < extent.height; y++) {
      const end = this.copyRow(y, columns, start, openSides);
      if (end === 0) top++;
      if (end === start) continue;
      columns.y.fill(y - top, start, end);
      left = Math.min(left, columns.x[start]);
      right = Math.max(right, columns.x[end - 1]);
      start = end;
    }
    if (left > 0) columns.x = columns.x.map((x) => x - left);
    for (let y = 0; y < extent.height; y++) this.clearRow(y);
    if (!keepsPieces) {
      for (const pose of columns.poses) this.isTaken[pose >> 2] = 0;
      this.freePieces += size;
    }
    this.size = 0;
    this.history.length = 0;
    this.unlinkedSeams.length = 0;
    const box = { width: right - left + 1, height: columns.y[size - 1] + 1 };
    return { ...box, ...columns, openSides: openSides.items.slice(0, openSides.length) };
  }

  /** Writes a row's poses and columns into a cluster's from `start` on, and returns where they end. */
  private copyRow(y: number, cluster: Pick<Cluster, "poses" | "x">, start: number, openSides: IntStack): number {
    const { kernel, perCell, perSide } = this.memory;
    const [poses, x] = perCell;
    const first = this.cellAt(0, y);
    const count = kernel.copyRow(first, this.extent.width, start, poses.byteOffset, x.byteOffset, perSide.byteOffset);
    cluster.poses.set(poses.subarray(0, count), start);
    cluster.x.set(x.subarray(0, count), start);
    openSides.pushAll(perSide.subarray(0, perSide.indexOf(EMPTY)));
    return start + count;
  }

  private clearRow(y: number): void {
    const { poses, seams, mask } = this;
    const first = this.cellAt(0, y);
    const end = first + this.extent.width;
    // The row may wrap round to cell 0.
    const wrapped = Math.max(0, end - mask - 1);
    poses.fill(EMPTY, first, end).fill(EMPTY, 0, wrapped);
    seams.fill(0, 4 * first, 4 * end).fill(0, 0, 4 * wrapped);
  }
}
