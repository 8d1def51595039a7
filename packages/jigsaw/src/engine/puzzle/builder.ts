import { checkLimit, type ErrorFacts, InputError } from "@puzzled/runtime";
import { type Bounds, checkSize, limitsOf, type Size } from "../limits.js";
import { checkAddressable, type Region } from "./arena.js";
import { createKernel, type Kernel } from "./kernel.js";
import { bytesToRebuild, PackedPuzzle, type Piece, type Shape } from "./puzzle.js";

/** Text is parsed in blocks of this size, which stay in the cache between the copy and the parse. */
export const BLOCK_BYTES = 2 ** 17;
/** The kernel reads a little past the text. */
const PADDING_BYTES = 64;

/** Surplus pieces are counted for the error's sake, but not without end. */
export function isFarTooMany(count: number, expected: number): boolean {
  return count > 2 * expected + 100_000;
}

export function wrongPieceCount({ width, height }: Size, count: number, facts: ErrorFacts): InputError {
  const expected = width * height;
  const found = `${isFarTooMany(count, expected) ? "at least " : ""}${count} ${count === 1 ? "piece" : "pieces"}`;
  return new InputError("WRONG_PIECE_COUNT", `found ${found}, but a ${width}×${height} puzzle has ${expected}`, {
    ...facts,
    value: count,
    expected,
  });
}

/** Fills a puzzle with its pieces, in order. */
export class PuzzleBuilder {
  readonly puzzle: PackedPuzzle;
  private readonly kernel: Kernel;
  private readonly blockRegion: Region;
  private readonly lineRegion: Region;
  private readonly blockText: Buffer;
  private readonly lineText: Buffer;
  private blockLength = 0;

  /** Checks the limits before it takes memory. `origin` says where the shape was given. */
  constructor(shape: Shape, bounds: Bounds, origin: ErrorFacts) {
    const limits = limitsOf(bounds);
    checkSize(shape, limits, origin);
    if (shape.wordLength < 1) {
      const facts = { ...origin, value: 0, expected: "at least 1" };
      throw new InputError("BAD_WORD_LENGTH", "the word length is 0; expected at least 1", facts);
    }
    checkLimit(limits, "maxWordLength", shape.wordLength, "the word length", origin);
    checkAddressable(bytesToRebuild(shape));
    bounds.reserve?.(bytesToRebuild(shape));

    this.puzzle = new PackedPuzzle(shape);
    this.kernel = createKernel(this.puzzle.kernelSetup);
    const { arena } = this.puzzle;
    this.blockRegion = arena.allocate(BLOCK_BYTES + PADDING_BYTES);
    this.lineRegion = arena.allocate(4 * shape.wordLength + PADDING_BYTES);
    this.blockText = arena.uint8(this.blockRegion);
    this.lineText = arena.uint8(this.lineRegion);
  }

  /** Pieces added so far, surplus ones included. */
  get count(): number {
    return this.kernel.parsedCount();
  }

  /** Takes whole lines for `addLines`. A block above BLOCK_BYTES is passed over, as if irregular. */
  load(block: Uint8Array): void {
    this.blockLength = block.length <= BLOCK_BYTES ? block.length : 0;
    // Unlike `set`, this copies at full speed into shared memory too.
    if (this.blockLength > 0) this.blockText.fill(block, 0, block.length);
    this.blockText[this.blockLength] = 0;
  }

  /** Adds the loaded lines from `offset` on, and returns the offset of the first irregular one, or the end. */
  addLines(offset: number): number {
    const { at } = this.blockRegion;
    return (this.kernel.parseLines(at + offset, at + this.blockLength) >>> 0) - at;
  }

  /** Adds a piece that the caller has checked. */
  addPiece({ sides, grey }: Piece): void {
    const { at } = this.lineRegion;
    const end = at + this.lineText.write(`${sides[0]} ${sides[1]} ${sides[2]} ${sides[3]} ${grey}\n\0`, "latin1") - 1;
    if (this.kernel.parseLines(at, end) >>> 0 !== end) throw new Error("a piece was added without being checked");
  }

  /** `origin` says where a wrong number of pieces shows. */
  finish(origin: ErrorFacts): PackedPuzzle {
    const { puzzle } = this;
    if (this.count !== puzzle.pieceCount) throw wrongPieceCount(puzzle, this.count, origin);
    puzzle.fingerprint = BigInt.asUintN(64, this.kernel.fingerprint());
    puzzle.arena.free(this.blockRegion);
    puzzle.arena.free(this.lineRegion);
    return puzzle;
  }
}
