import { checkLimit, type ErrorFacts, InputError, option } from "@puzzled/runtime";
import { type Bounds, checkSize, type JigsawLimits, limitsOf, type Size } from "../limits.js";
import { checkAddressable, type Region } from "./arena.js";
import { createKernel, type Kernel } from "./kernel.js";
import { bytesToRebuild, firstCapacity, PackedPuzzle, type Piece, type ReadObserver, type Shape } from "./puzzle.js";

/** Text is parsed in blocks of this size, which stay in the cache between the copy and the parse. */
export const BLOCK_BYTES = 2 ** 17;
/** The kernel reads a little past the text. */
const PADDING_BYTES = 64;

/** Surplus pieces are counted for the error's sake, but not without end. */
export function isFarTooMany(count: number, expected: number): boolean {
  return count > 2 * expected + 100_000;
}

/** A damaged puzzle may have any number of pieces from one up to the limit. Any other has one for each cell. */
export function checkPieceCount(
  { width, height, damaged }: Size & { damaged?: boolean },
  count: number,
  limits: JigsawLimits,
  facts: ErrorFacts,
): void {
  const expected = width * height;
  if (damaged) checkLimit(limits, "maxPieces", count, "the number of pieces read so far", facts);
  if (count === expected || (damaged && count > 0)) return;
  const found = `${isFarTooMany(count, expected) ? "at least " : ""}${count} ${count === 1 ? "piece" : "pieces"}`;
  const advice = count > 0 ? `; if pieces are lost or stray, use ${option("damaged")}` : "";
  throw new InputError(
    "WRONG_PIECE_COUNT",
    `found ${found}, but a ${width}×${height} puzzle has ${expected}${advice}`,
    {
      ...facts,
      value: count,
      expected,
    },
  );
}

/** Fills a puzzle with its pieces, in order. */
export class PuzzleBuilder {
  readonly puzzle: PackedPuzzle;
  /** The size of a piece with two bits a character. */
  readonly packedPieceBytes: number;
  private readonly limits: JigsawLimits;
  private readonly kernel: Kernel;
  private readonly blockRegion: Region;
  private readonly lineRegion: Region;
  private blockText: Buffer;
  private lineText: Buffer;
  private blockLength = 0;

  /** Checks the limits before it takes memory. `origin` says where the shape was given. */
  constructor(
    shape: Shape,
    private readonly bounds: Bounds & { observer?: ReadObserver },
    origin: ErrorFacts,
  ) {
    const { wordLength } = shape;
    this.limits = limitsOf(bounds);
    checkSize(shape, this.limits, origin);
    if (wordLength < 1) {
      const facts = { ...origin, value: 0, expected: "at least 1" };
      throw new InputError("BAD_WORD_LENGTH", "the word length is 0; expected at least 1", facts);
    }
    checkLimit(this.limits, "maxWordLength", wordLength, "the word length", origin);
    const capacity = firstCapacity(shape);
    this.reserve(capacity, wordLength);

    this.puzzle = new PackedPuzzle(shape, capacity, bounds.observer !== undefined);
    this.packedPieceBytes = 4 * Math.ceil(wordLength / 4) + 1;
    this.kernel = createKernel(this.puzzle.kernelSetup);
    const { arena } = this.puzzle;
    this.blockRegion = arena.allocate(Math.max(BLOCK_BYTES, this.packedPieceBytes) + PADDING_BYTES);
    this.lineRegion = arena.allocate(4 * wordLength + PADDING_BYTES);
    this.blockText = arena.uint8(this.blockRegion);
    this.lineText = arena.uint8(this.lineRegion);
  }

  /** Pieces added so far, surplus ones included. */
  get count(): number {
    return this.kernel.parsedCount();
  }

  /** Whether `finish` would fail however the input went on, and it is time to stop counting. */
  get hasFarTooMany(): boolean {
    return this.puzzle.damaged ? this.count > this.limits.maxPieces : isFarTooMany(this.count, this.puzzle.cellCount);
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
    this.makeRoom(Math.floor((this.blockLength - offset) / (4 * this.puzzle.wordLength + 6)));
    const { at } = this.blockRegion;
    const next = (this.kernel.parseLines(at + offset, at + this.blockLength) >>> 0) - at;
    this.bounds.observer?.piecesRead(this.puzzle, this.count);
    return next;
  }

  /** Adds a block's worth of packed pieces from the start of `bytes`, up to any bad one. Returns how many. */
  addPacked(bytes: Uint8Array): number {
    const { packedPieceBytes } = this;
    const count = Math.max(1, Math.floor(Math.min(bytes.length, BLOCK_BYTES) / packedPieceBytes));
    this.makeRoom(count);
    this.blockText.fill(bytes.subarray(0, count * packedPieceBytes), 0, count * packedPieceBytes);
    return this.kernel.unpackPieces(this.blockRegion.at, count);
  }

  /** Adds a piece that the caller has checked. */
  addPiece({ sides, grey }: Piece): void {
    this.makeRoom(1);
    const { at } = this.lineRegion;
    const end = at + this.lineText.write(`${sides[0]} ${sides[1]} ${sides[2]} ${sides[3]} ${grey}\n\0`, "latin1") - 1;
    if (this.kernel.parseLines(at, end) >>> 0 !== end) throw new Error("a piece was added without being checked");
  }

  /** `origin` says where a wrong number of pieces shows. */
  finish(origin: ErrorFacts): PackedPuzzle {
    const { puzzle, count } = this;
    checkPieceCount(puzzle, count, this.limits, origin);
    puzzle.pieceCount = count;
    puzzle.fingerprint = BigInt.asUintN(64, this.kernel.fingerprint());
    puzzle.arena.free(this.blockRegion);
    puzzle.arena.free(this.lineRegion);
    return puzzle;
  }

  private reserve(pieceCount: number, wordLength: number): void {
    checkAddressable(bytesToRebuild(pieceCount, wordLength));
    this.bounds.reserve?.(bytesToRebuild(pieceCount, wordLength));
  }

  /** A damaged puzzle keeps all of its pieces, however many come. */
  private makeRoom(pieces: number): void {
    const { puzzle } = this;
    if (!puzzle.damaged || this.count + pieces <= puzzle.capacity) return;
    const capacity = Math.max(this.count + pieces, 2 * puzzle.capacity);
    this.reserve(capacity, puzzle.wordLength);
    puzzle.enlarge(capacity);
    this.kernel.usePuzzle(...puzzle.kernelSetup.puzzle);
    this.blockText = puzzle.arena.uint8(this.blockRegion);
    this.lineText = puzzle.arena.uint8(this.lineRegion);
  }
}
