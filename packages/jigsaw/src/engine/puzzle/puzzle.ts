import type { Size } from "../limits.js";
import { Arena, type Region } from "./arena.js";
import type { KernelSetup } from "./kernel.js";

export interface Piece {
  /** Four words over `+ = -`, clockwise. */
  sides: readonly string[];
  /** From 0 to 255. */
  grey: number;
  /** The caller's own name for the piece, which comes back with its placement. At most 128 bytes, and unique. */
  id?: string;
}

/** A puzzle that has been read and checked. Made by `readPuzzle` or `createPuzzle`; it never changes. */
export interface Puzzle {
  readonly width: number;
  readonly height: number;
  readonly wordLength: number;
  /** Width × height, unless the puzzle is damaged. */
  readonly pieceCount: number;
  /** Whether it was read as a puzzle whose pieces may be lost, stray or misread. */
  readonly damaged: boolean;
  /** Whether piece 0 must lie at the top left. */
  readonly firstPieceFixed: boolean;
  /** Pieces are numbered from zero, in the order given. */
  piece(index: number): Piece;
  /** The line of the file that holds a piece, from 1, if there was a file. */
  lineOf(index: number): number | undefined;
  /** The id that a piece was given, if any. */
  idOf(index: number): string | undefined;
}

/** A piece, with all that helps a person to find it. */
export interface PieceName {
  piece: number;
  /** Its line in the file, from 1. */
  line?: number;
  id?: string;
}

export function nameOf(puzzle: Puzzle, piece: number): PieceName {
  return { piece, line: puzzle.lineOf(piece), id: puzzle.idOf(piece) };
}

export interface Shape extends Size {
  wordLength: number;
  firstPieceFixed: boolean;
  damaged: boolean;
}

/** Lets other threads work on the first pieces of a puzzle while the rest are being read. */
export interface ReadObserver {
  /** The first `count` pieces are stored, and will not change. It may exceed the puzzle's size. */
  piecesRead(puzzle: PackedPuzzle, count: number): void;
}

/** Besides its words, rebuilding takes this much a piece: a grey, links, and the partitions that find them. */
const WORKING_BYTES_PER_PIECE = 1 + 16 + 42;
const FIXED_BYTES = 2 ** 19;
/** Below this, the work is over too soon after a thread has started. */
const MIN_PIECES_FOR_THREADS = 2 ** 21;
/** A thread that starts during the reading pays off sooner. */
const MIN_PIECES_FOR_OBSERVER = 800_000;

/** The pieces that a damaged puzzle has room for at first, for each cell. */
const ROOM_FOR_STRAYS = 1.25;

/** The pieces that a puzzle has room for before it is read. */
export function firstCapacity({ width, height, damaged }: Shape): number {
  return Math.ceil(width * height * (damaged ? ROOM_FOR_STRAYS : 1));
}

function halvesPerWord(wordLength: number): number {
  return 2 * Math.ceil(wordLength / 32);
}

/** The memory to set aside for reading a puzzle and rebuilding it without a search. */
export function bytesToRebuild(pieceCount: number, wordLength: number): number {
  return (pieceCount + 1) * (16 * halvesPerWord(wordLength) + WORKING_BYTES_PER_PIECE) + 4 * wordLength + FIXED_BYTES;
}

/**
 * A puzzle as the kernel holds it (see kernel/words.ts). A side's *rank* is its place, 0 to 3, in its piece's clockwise
 * list, and side `4 × piece + rank` names a word.
 */
export class PackedPuzzle implements Puzzle {
  readonly width: number;
  readonly height: number;
  readonly wordLength: number;
  readonly cellCount: number;
  pieceCount: number;
  /** The pieces that there is room for. */
  capacity: number;
  readonly firstPieceFixed: boolean;
  readonly damaged: boolean;
  /** 32-bit half blocks in a word: front, back, front, back... */
  readonly halvesPerWord: number;
  readonly arena: Arena;
  /** Stands for the pieces in their order, however the file was saved. */
  fingerprint = 0n;
  /** The four numbers of each piece, if the words stand for those of an edge-matching board. */
  edgeNumbers: Int32Array | undefined;
  /** Each piece's id, or "" where it has none. Undefined if none has one. */
  ids: string[] | undefined;

  private wordsRegion: Region;
  private greysRegion: Region;
  /** Pairs of a piece and its line, for each piece that does not lie right below the one before. */
  private readonly lineBreaks: number[] = [];

  constructor(shape: Shape, capacity: number, isObserved = false) {
    this.width = shape.width;
    this.height = shape.height;
    this.wordLength = shape.wordLength;
    this.firstPieceFixed = shape.firstPieceFixed;
    this.damaged = shape.damaged;
    this.cellCount = shape.width * shape.height;
    this.pieceCount = this.cellCount;
    this.capacity = capacity;
    this.halvesPerWord = halvesPerWord(shape.wordLength);
    const isShared = this.pieceCount >= (isObserved ? MIN_PIECES_FOR_OBSERVER : MIN_PIECES_FOR_THREADS);
    this.arena = new Arena(bytesToRebuild(capacity, shape.wordLength), isShared);
    const slots = capacity + 1; // The parser writes surplus pieces to a spare slot.
    this.wordsRegion = this.arena.allocate(slots * 16 * this.halvesPerWord);
    this.greysRegion = this.arena.allocate(slots);
  }

  static of(puzzle: Puzzle): PackedPuzzle {
    if (puzzle instanceof PackedPuzzle) return puzzle;
    throw new TypeError("expected a puzzle made by readPuzzle or createPuzzle");
  }

  /** Moves the pieces to a larger room. A kernel that was set up before must be set up again. */
  enlarge(capacity: number): void {
    const { arena } = this;
    const move = (region: Region, bytesPerPiece: number): Region => {
      const larger = arena.allocate((capacity + 1) * bytesPerPiece);
      arena.uint8(larger).set(arena.uint8(region));
      arena.free(region);
      return larger;
    };
    this.wordsRegion = move(this.wordsRegion, 16 * this.halvesPerWord);
    this.greysRegion = move(this.greysRegion, 1);
    this.capacity = capacity;
  }

  /** A view that lasts until the arena's next allocation. */
  words(): Int32Array {
    return this.arena.int32(this.wordsRegion);
  }

  /** A view that lasts until the arena's next allocation. */
  greys(): Uint8Array {
    return this.arena.uint8(this.greysRegion);
  }

  /** How many sides or pieces take as long to go through as `count` with words of at most 32 characters. */
  scaled(count: number): number {
    return Math.ceil((2 * count) / this.halvesPerWord);
  }

  get kernelSetup(): KernelSetup {
    const { arena, width, height, wordLength, capacity, wordsRegion, greysRegion } = this;
    return { memory: arena.memory, puzzle: [width, height, wordLength, capacity, wordsRegion.at, greysRegion.at] };
  }

  word(side: number): string {
    const words = this.words();
    const last = this.wordLength - 1;
    const word = Buffer.allocUnsafe(this.wordLength);
    for (let index = 0; index <= last; index++) {
      const fromEnd = Math.min(index, last - index);
      const half = words[side * this.halvesPerWord + 2 * (fromEnd >> 4) + (fromEnd === index ? 0 : 1)];
      const marks = half >>> (fromEnd & 15);
      word[index] = "=+-".charCodeAt((marks & 1) | ((marks >>> 15) & 2));
    }
    return word.toString("latin1");
  }

  piece(index: number): Piece {
    if (!(Number.isInteger(index) && index >= 0 && index < this.pieceCount)) {
      throw new RangeError(`there is no piece ${index}; they run from 0 to ${this.pieceCount - 1}`);
    }
    const piece = { sides: [0, 1, 2, 3].map((rank) => this.word(4 * index + rank)), grey: this.greys()[index] };
    return this.idOf(index) ? { ...piece, id: this.idOf(index) } : piece;
  }

  idOf(index: number): string | undefined {
    return this.ids?.[index] || undefined;
  }

  /** Notes that a piece lies on `line`, and those after it on the lines below. Call it in order. */
  markLine(index: number, line: number): void {
    if (this.lineOf(index) !== line) this.lineBreaks.push(index, line);
  }

  lineOf(index: number): number | undefined {
    const breaks = this.lineBreaks;
    let pairsUpToIndex = 0;
    for (let high = breaks.length / 2; pairsUpToIndex < high; ) {
      const middle = (pairsUpToIndex + high) >> 1;
      if (breaks[2 * middle] <= index) pairsUpToIndex = middle + 1;
      else high = middle;
    }
    const at = 2 * pairsUpToIndex - 2;
    return at < 0 ? undefined : breaks[at + 1] + index - breaks[at];
  }
}
