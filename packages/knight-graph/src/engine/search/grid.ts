import { checkLimit } from "@puzzled/runtime";
import { type Board, cellOf } from "../board/board.js";
import type { Budget } from "../budget.js";
import type { Vertex } from "../graph/graph.js";
import type { Batch } from "../route.js";
import { BucketSearch } from "./bucket-search.js";
import type { DistanceField, SearchGraph } from "./search-graph.js";

/** The cells, their copy during a search, and the distances of two searches. */
const BYTES_PER_CELL = 10;

/**
 * A finite board as a byte a square, with no stored edges. A blocked margin as wide as the longest
 * jump lies round it, so that a move is an addition with no test for the edge.
 */
export class Grid implements SearchGraph {
  readonly size: number;
  readonly scale = 1;
  readonly searchWork: number;
  /** True when every free square costs 1. */
  readonly symmetric: boolean;
  private readonly stride: number;
  /** The id of A1. */
  private readonly origin: number;
  /** What each move adds to an id, and 0 for the moves that the piece lacks. */
  private readonly jumps = new Int32Array(8);
  private readonly cells: Uint8Array;

  constructor(
    private readonly board: Board,
    private readonly budget: Budget,
  ) {
    const { width, height } = board;
    checkLimit(budget.limits, "maxSquares", BigInt(width) * BigInt(height), "the number of squares to search");
    const moves = board.leaper.moves.filter(({ dx, dy }) => Math.abs(dx) < width && Math.abs(dy) < height);
    const marginX = Math.max(0, ...moves.map(({ dx }) => dx));
    const marginY = Math.max(0, ...moves.map(({ dy }) => dy));
    this.stride = width + marginX;
    this.origin = marginY * this.stride + marginX;
    this.size = (height + 2 * marginY) * this.stride + marginX;
    this.searchWork = 25 * board.area;
    this.jumps.set(moves.map(({ dx, dy }) => dy * this.stride + dx));
    budget.reserve(this.size * BYTES_PER_CELL);
    const words = new Int32Array(Math.ceil(this.size / Int32Array.BYTES_PER_ELEMENT));
    this.cells = new Uint8Array(words.buffer, 0, this.size);
    for (let y = 0; y < height; y++) {
      const start = this.idAt(0, y);
      if (board.cells) this.cells.set(board.cells.subarray(y * width, (y + 1) * width), start);
      else this.cells.fill(cellOf(1), start, start + width);
      budget.spend(50 + width);
    }
    for (const { x, y, cost } of board.obstacles) this.cells[this.idAt(x, y)] = cellOf(cost);
    this.symmetric = arePlainOrBlocked(words);
  }

  idAt(x: number, y: number): number {
    return this.origin + y * this.stride + x;
  }

  locate(vertex: Vertex, field: string): number {
    const { x, y } = this.board.locate(vertex, field);
    return this.idAt(x, y);
  }

  has(id: number): boolean {
    return this.cells[id] !== 0;
  }

  isFree(id: number): boolean {
    return this.cells[id] === cellOf(0);
  }

  batchOf(ids: number[]): Batch {
    const { origin, stride } = this;
    return this.board.batchAt(
      ids.map((id) => (id - origin) % stride),
      ids.map((id) => Math.floor((id - origin) / stride)),
    );
  }

  forEachMove(id: number, visit: (next: number, cost: number) => void): void {
    for (const jump of this.jumps) {
      const cell = this.cells[id + jump];
      if (cell !== 0 && jump !== 0) visit(id + jump, cell - 1);
    }
  }

  between(source: number, target: number): number {
    return new BucketSearch(this.cells, this.symmetric, this.jumps, undefined, this.budget).run(source, target);
  }

  from(source: number, goal?: number): DistanceField {
    const labels = new Uint32Array(this.size);
    new BucketSearch(this.cells, this.symmetric, this.jumps, labels, this.budget).run(source, goal);
    return (id) => (labels[id] === 0 ? Infinity : labels[id] - 1);
  }

  /** A path walked backwards pays for its other end, and for the same squares between. */
  to(target: number, goal?: number): DistanceField {
    const outward = this.from(target, goal);
    const { cells } = this;
    return (id) => outward(id) - cells[id] + cells[target];
  }
}

/** Tests four cells at a time. A plain cell is a single bit, and a blocked one is 0. */
function arePlainOrBlocked(words: Int32Array): boolean {
  let bits = 0;
  for (let index = 0; index < words.length; index++) bits |= words[index];
  return (bits & ~(cellOf(1) * 0x01010101)) === 0;
}
