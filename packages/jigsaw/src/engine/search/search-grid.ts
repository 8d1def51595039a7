import type { Work, WorkMeter } from "@puzzled/runtime";
import { IntStack } from "./int-stack.js";
import { FLAT, turned } from "./pose.js";
import type { SideIndex } from "./side-index.js";
import { type CodedPuzzle, mateOf } from "./types.js";

/** What a cell holds when it holds no pose. */
export const EMPTY = -1;
export const WALL = -2;

/** What a cell asks of a side whose neighbour is not placed: any code but flat. */
export const ANY = -1;

/** A cell's number of candidates, when too little is known of it to list them. */
export const UNLISTED = -1;
/** One known side is enough to list a cell's candidates if at most this many sides have its code. */
const RARE = 8;

export function meets(code: number, wanted: number): boolean {
  return wanted === ANY ? code !== FLAT : code === wanted;
}

/**
 * The grid, the pieces on it, and the stock of those that are not. It holds poses of kinds, not of single pieces.
 *
 * Cells are numbered row by row with walls all round, so each has four neighbours. A cell is *open* when it is empty
 * and its *candidates* can be listed: the poses in stock that fit all that lies next to it.
 */
export class SearchGrid {
  readonly width: number;
  readonly height: number;
  readonly sides: Int32Array;
  readonly firstPaired: number;
  readonly stride: number;
  /** What to add to a cell to reach its neighbour in each direction. */
  readonly offsets: Int32Array;
  readonly poses: Int32Array;
  /** Cells that hold no piece. */
  emptyCells: number;

  /** The candidates that `list` last found. */
  readonly candidates = new IntStack();
  /** The kinds that `list` last passed over only because none was in stock. */
  readonly outOfStock = new IntStack();

  /** The cell that those two belong to, or −1 if a piece has moved since. */
  private listed = -1;

  private constructor(
    readonly puzzle: CodedPuzzle,
    /** Pieces of each kind that are not on the board. */
    readonly stock: Int32Array,
    readonly index: SideIndex,
    readonly meter: WorkMeter,
  ) {
    this.width = puzzle.width;
    this.height = puzzle.height;
    this.sides = puzzle.sides;
    this.firstPaired = puzzle.firstPaired;
    this.stride = puzzle.width + 1;
    this.offsets = Int32Array.of(-this.stride, 1, this.stride, -1);
    this.poses = new Int32Array(this.stride * (puzzle.height + 2));
    this.emptyCells = puzzle.width * puzzle.height;
  }

  /** An empty board, with `copies` of each kind in stock. Boards of one puzzle may share an `index`. */
  static *of(puzzle: CodedPuzzle, copies: Int32Array, index: SideIndex, meter: WorkMeter): Work<SearchGrid> {
    const grid = new SearchGrid(puzzle, new Int32Array(copies.length), index, meter);
    const { poses, stock, stride } = grid;
    yield* meter.inRanges(copies.length, (from, to) => stock.set(copies.subarray(from, to), from));
    yield* meter.inRanges(poses.length, (from, to) => {
      for (let cell = from; cell < to; cell++) {
        poses[cell] = cell < stride || cell >= poses.length - stride || cell % stride === 0 ? WALL : EMPTY;
      }
    });
    return grid;
  }

  cellAt(x: number, y: number): number {
    return (y + 1) * this.stride + x + 1;
  }

  columnOf(cell: number): number {
    return (cell % this.stride) - 1;
  }

  rowOf(cell: number): number {
    return ((cell / this.stride) | 0) - 1;
  }

  /** A cell's number outside the search: y × width + x. */
  positionOf(cell: number): number {
    return cell - this.stride - 1 - this.rowOf(cell);
  }

  place(cell: number, pose: number): void {
    this.poses[cell] = pose;
    this.stock[pose >> 2]--;
    this.emptyCells--;
    this.listed = -1;
  }

  lift(cell: number): void {
    this.stock[this.poses[cell] >> 2]++;
    this.poses[cell] = EMPTY;
    this.emptyCells++;
    this.listed = -1;
  }

  /** The code that a piece in `cell` must show in `direction`, or ANY. */
  wanted(cell: number, direction: number): number {
    return this.mateAcross(cell + this.offsets[direction], direction + 2);
  }

  private mateAcross(neighbour: number, facing: number): number {
    const pose = this.poses[neighbour];
    if (pose >= 0) return mateOf(this.sides[turned(pose, facing)], this.firstPaired);
    return pose === WALL ? FLAT : ANY;
  }

  /** Whether two adjacent sides of a cell are known, which makes it open. */
  hasAdjacentKnownSides(cell: number): boolean {
    const { poses, stride } = this;
    return (
      (poses[cell - 1] !== EMPTY || poses[cell + 1] !== EMPTY) &&
      (poses[cell - stride] !== EMPTY || poses[cell + stride] !== EMPTY)
    );
  }

  private touchesPiece(cell: number): boolean {
    const { poses, stride } = this;
    return poses[cell - 1] >= 0 || poses[cell + 1] >= 0 || poses[cell - stride] >= 0 || poses[cell + stride] >= 0;
  }

  /** Whether a cell is empty, and next to a piece or at the top left. */
  isFrontier(cell: number): boolean {
    return this.poses[cell] === EMPTY && (this.touchesPiece(cell) || cell === this.stride + 1);
  }

  /** Finds an empty cell's `candidates` and `outOfStock`. Returns the number of candidates, or UNLISTED. */
  list(cell: number): number {
    if (cell === this.listed) return this.candidates.length;
    if (this.index.rarest > RARE && !this.hasAdjacentKnownSides(cell)) return UNLISTED;
    const count = this.lookUp(cell);
    if (count !== UNLISTED) this.listed = cell;
    return count;
  }

  private lookUp(cell: number): number {
    const up = this.mateAcross(cell - this.stride, 2);
    const right = this.mateAcross(cell + 1, 3);
    const down = this.mateAcross(cell + this.stride, 0);
    const left = this.mateAcross(cell - 1, 1);
    if (left !== ANY && up !== ANY) return this.scan(3, left, up, right, down);
    if (up !== ANY && right !== ANY) return this.scan(0, up, right, down, left);
    if (right !== ANY && down !== ANY) return this.scan(1, right, down, left, up);
    if (down !== ANY && left !== ANY) return this.scan(2, down, left, up, right);
    // Of two opposite sides the rarer is used, so a cell that is open stays open as its neighbours come.
    if (this.isRarer(up, down)) return this.scan(0, up, right, down, left);
    if (down !== ANY) return this.scan(2, down, left, up, right);
    if (this.isRarer(left, right)) return this.scan(3, left, up, right, down);
    return right === ANY ? UNLISTED : this.scan(1, right, down, left, up);
  }

  private isRarer(code: number, other: number): boolean {
    if (code === ANY || other === ANY) return code !== ANY;
    const { codeStarts } = this.index;
    return codeStarts[code + 1] - codeStarts[code] < codeStarts[other + 1] - codeStarts[other];
  }

  /** Lists the poses that show the four codes clockwise from `direction`. The first is not ANY. */
  private scan(direction: number, first: number, second: number, third: number, fourth: number): number {
    const { sides, stock, index, candidates, outOfStock } = this;
    let from = index.codeStarts[first];
    let to = index.codeStarts[first + 1];
    if (second === ANY) {
      if (to - from > RARE) return UNLISTED;
    } else if (to - from > 1) {
      const slot = index.slotOf(first, second);
      from = index.slotStarts[slot];
      to = index.slotStarts[slot + 1];
    }
    this.meter.steps += 1 + to - from;
    candidates.length = 0;
    outOfStock.length = 0;
    for (let entry = from; entry < to; entry++) {
      const side = index.entries[entry];
      if (!meets(sides[turned(side, 1)], second)) continue;
      if (!meets(sides[turned(side, 2)], third) || !meets(sides[turned(side, 3)], fourth)) continue;
      if (stock[side >> 2] > 0) candidates.push(turned(side, -direction));
      else outOfStock.push(side >> 2);
    }
    return candidates.length;
  }
}
