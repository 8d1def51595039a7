import type { Region } from "./arena.js";
import { createKernel, type Kernel } from "./kernel.js";
import type { PackedPuzzle } from "./puzzle.js";

/** Placements as columns of equal length. */
export interface Placements {
  /** Counts the puzzle's pieces from zero. */
  piece: Uint32Array;
  /** From 0 at the left. */
  x: Uint32Array;
  /** From 0 at the top. */
  y: Uint32Array;
  /** Clockwise quarter turns: the side listed at rank r faces direction (r + turns) mod 4, where 0 is up. */
  turns: Uint8Array;
  grey: Uint8Array;
  /** The id of each piece, or "" where it has none. Left out if no piece of the puzzle has one. */
  id?: string[];
}

/** The most placements that can be read at once. */
export const MAX_BATCH = 2 ** 14;
const PLACEMENT_BYTES = 14;

/** Columns for `count` placements, laid out in `buffer` as the kernel writes them. */
export function placementsIn(count: number, buffer = new ArrayBuffer(count * PLACEMENT_BYTES)): Placements {
  return {
    piece: new Uint32Array(buffer, 0, count),
    x: new Uint32Array(buffer, 4 * count, count),
    y: new Uint32Array(buffer, 8 * count, count),
    turns: new Uint8Array(buffer, 12 * count, count),
    grey: new Uint8Array(buffer, 13 * count, count),
  };
}

/** Why the board refused a piece. The last two come with the direction of the side at fault. */
export interface Refusal {
  rule: (typeof RULES)[number];
  direction: number;
}

/** In the order of their numbers in kernel/board.ts. */
const RULES = ["piece-reused", "cell-taken", "border", "misfit"] as const;

/** The rank of the side that faces `direction` after `turns`; also the turns that bring a rank to face it. */
export function rankFacing(direction: number, turns: number): number {
  return (direction - turns) & 3;
}

/**
 * The pieces laid so far. It takes a piece only if its words suit the border and its neighbours,
 * so a full board is a checked assembly, whatever proposed it.
 */
export class CheckedBoard {
  /** Its walk lays pieces on this board. */
  readonly kernel: Kernel;
  private readonly cells: Region;
  private readonly order: Region;
  private readonly usedBits: Region;
  private readonly columns: Region;

  constructor(readonly puzzle: PackedPuzzle) {
    const { arena, pieceCount } = puzzle;
    this.cells = arena.allocate(4 * pieceCount);
    this.order = arena.allocate(4 * pieceCount);
    this.usedBits = arena.allocate(Math.ceil(pieceCount / 8));
    this.columns = arena.allocate(PLACEMENT_BYTES * Math.min(pieceCount, MAX_BATCH));
    this.kernel = createKernel(puzzle.kernelSetup);
    this.kernel.useBoard(this.cells.at, this.order.at, this.usedBits.at);
  }

  /** The address of room that the kernel may use during a call: 14 bytes for each of up to MAX_BATCH cells. */
  get scratch(): number {
    return this.columns.at;
  }

  get placed(): number {
    return this.kernel.placedCount();
  }

  get isFull(): boolean {
    return this.placed === this.puzzle.pieceCount;
  }

  /** Lays a piece, or says why not. The caller keeps all four numbers in range. */
  place(piece: number, x: number, y: number, turns: number): Refusal | undefined {
    const result = this.kernel.place(4 * piece + rankFacing(0, turns), x, y);
    return result === 0 ? undefined : { rule: RULES[(result >> 2) - 1], direction: result & 3 };
  }

  /** What lies in a cell that is filled. */
  occupant(x: number, y: number): { piece: number; turns: number } {
    const top = this.puzzle.arena.int32(this.cells)[y * this.puzzle.width + x] - 1;
    return { piece: top >> 2, turns: rankFacing(0, top) };
  }

  /** `count` placements, at most MAX_BATCH, from the one made `offset`th. */
  placements(offset: number, count: number): Placements {
    this.kernel.writeColumns(offset, count, this.columns.at);
    const written = this.puzzle.arena.uint8(this.columns).subarray(0, count * PLACEMENT_BYTES);
    // `fill` copies at full speed from shared memory too.
    return placementsIn(count, Buffer.allocUnsafeSlow(written.length).fill(written).buffer);
  }

  /** Gives the memory back to the puzzle's arena. The board cannot be used afterwards. */
  release(): void {
    for (const region of [this.cells, this.order, this.usedBits, this.columns]) this.puzzle.arena.free(region);
  }
}
