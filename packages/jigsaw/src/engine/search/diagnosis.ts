import type { Work, WorkMeter } from "@puzzled/runtime";
import { type Census, shapeOf } from "./census.js";
import { NO_POSE, type PlacementLog } from "./placement-log.js";
import { FLAT, turned } from "./pose.js";
import { isUnmatched } from "./relaxation.js";
import { type CodedPuzzle, mateOf, type SearchFailure } from "./types.js";

const MAX_SUSPECTS = 10;
/** The most pieces to set aside. A puzzle with more damage than this has no few pieces to blame. */
const MAX_SET_ASIDE = 256;
const OUTSIDE = -1;

/**
 * Finds the pieces to blame in a puzzle that has no assembly. It is offered pieces whose cells are known. One that fits
 * its neighbours goes into the log, and one that does not is set aside. The more misfits a piece has, the more it is
 * blamed.
 */
export class InfeasibilityDiagnosis {
  /** The poses of the pieces set aside, by cell. */
  private readonly aside = new Map<number, number>();
  /** Pieces that are at fault wherever they go. They are blamed when no misfit points at a piece. */
  private inconsistentPieces: number[] = [];

  constructor(
    private readonly puzzle: CodedPuzzle,
    private readonly census: Census,
    private readonly log: PlacementLog,
    private readonly cause: SearchFailure["cause"],
    /** Where the search itself failed. */
    private cell?: number,
  ) {}

  /** Finds pieces with a side that nothing fits, or of a shape in surplus, or a first piece that is no corner. */
  *findInconsistentPieces(meter: WorkMeter): Work {
    const { sides, firstPieceFixed } = this.puzzle;
    const isMisshapen = (piece: number): boolean => this.census.shapeSurplus[shapeOf(sides, piece)] > 0;
    const unmatched: number[] = [];
    const misshapen: number[] = [];
    yield* meter.inRanges(sides.length / 4, (from, to) => {
      for (let piece = from; piece < to; piece++) {
        if (unmatched.length < MAX_SUSPECTS && this.unmatchedSidesOf(piece) > 0) unmatched.push(piece);
        if (misshapen.length <= MAX_SUSPECTS && isMisshapen(piece)) misshapen.push(piece);
      }
    });
    const suitsCorner = (pose: number): boolean => !this.misfitsOf(0, pose).includes(OUTSIDE);
    const first = firstPieceFixed && ![0, 1, 2, 3].some(suitsCorner) ? [0] : [];
    const lists = [first, unmatched.filter(isMisshapen), unmatched, misshapen];
    this.inconsistentPieces = lists.find(({ length }) => length > 0 && length <= MAX_SUSPECTS) ?? [];
  }

  /**
   * Takes a piece whose cell is known. A piece with an unmatched side is set aside until `readmit`, so that it cannot
   * keep its undamaged neighbours out.
   */
  offer(position: number, pose: number): void {
    if (this.unmatchedSidesOf(pose >> 2) === 0 && this.fitsPlaced(position, pose)) this.log.add(position, pose);
    else if (this.aside.size < MAX_SET_ASIDE) this.aside.set(position, pose);
    else if (this.fitsPlaced(position, pose)) this.log.add(position, pose);
  }

  /** Keeps the pieces set aside that fit after all, the least damaged first. */
  readmit(): void {
    const misfits = ([position, pose]: [number, number]): number => this.misfitsOf(position, pose).length;
    for (const [position, pose] of [...this.aside].sort((a, b) => misfits(a) - misfits(b))) {
      if (!this.fitsPlaced(position, pose)) continue;
      this.log.add(position, pose);
      this.aside.delete(position);
    }
  }

  /** If few pieces are left over, sets each aside in the empty cell where it comes nearest to fitting. */
  *matchLeftovers(meter: WorkMeter): Work {
    const pieces = this.puzzle.sides.length / 4;
    const isUsed = new Uint8Array(pieces);
    const holes: number[] = [];
    yield* meter.inRanges(pieces, (from, to) => {
      for (let position = from; position < to; position++) {
        const pose = this.poseAt(position);
        if (pose !== NO_POSE) isUsed[pose >> 2] = 1;
        else if (holes.length <= MAX_SET_ASIDE) holes.push(position);
      }
    });
    this.cell ??= holes[0];
    if (holes.length > MAX_SET_ASIDE) return;

    const leftovers = new Set<number>();
    for (let piece = isUsed.indexOf(0); piece >= 0; piece = isUsed.indexOf(0, piece + 1)) leftovers.add(piece);
    for (const leastFits of [3, 2]) {
      for (const position of holes) {
        yield;
        const poses = [...leftovers].flatMap((piece) => [0, 1, 2, 3].map((rank) => 4 * piece + rank));
        const near = poses.filter((pose) => this.fitsOf(position, pose) >= leastFits);
        if (this.aside.has(position) || near.length === 0 || near.some((pose) => pose >> 2 !== near[0] >> 2)) continue;
        this.aside.set(position, near[0]);
        leftovers.delete(near[0] >> 2);
      }
    }
  }

  /** The cause, the cell and the suspects, as far as they are known. */
  verdict(): SearchFailure {
    const suspects = new Map<number, { blame: number; cell: number }>();
    // Of two pieces with equal blame, the one that was set aside is named first.
    for (const [position, pose] of this.aside) {
      const blame = this.blameAt(position);
      for (const neighbour of this.misfitsOf(position, pose)) {
        const otherBlame = neighbour === OUTSIDE ? 0 : this.blameAt(neighbour);
        if (blame >= otherBlame) suspects.set(pose >> 2, { blame: blame + 0.5, cell: position });
        const other = this.poseAt(neighbour) >> 2;
        if (otherBlame >= blame && !suspects.has(other)) suspects.set(other, { blame: otherBlame, cell: position });
      }
    }
    const ranked = [...suspects].sort(([, a], [, b]) => b.blame - a.blame).slice(0, MAX_SUSPECTS);
    if (ranked.length === 0) return { cause: this.cause, cell: this.cell, suspects: this.inconsistentPieces };
    return { cause: this.cause, cell: ranked[0][1].cell, suspects: ranked.map(([piece]) => piece) };
  }

  private blameAt(position: number): number {
    const pose = this.poseAt(position);
    // Where most codes occur once, the side that faces a damaged one fits nothing either.
    const doCodesRepeat = this.puzzle.sides.length >= 3 * this.puzzle.codeCount;
    return 2 * this.misfitsOf(position, pose).length + (doCodesRepeat ? this.unmatchedSidesOf(pose >> 2) : 0);
  }

  private unmatchedSidesOf(piece: number): number {
    const { sides, firstPaired } = this.puzzle;
    let unmatched = 0;
    for (let side = 4 * piece; side < 4 * piece + 4; side++) {
      if (isUnmatched(this.census.counts, sides[side], firstPaired)) unmatched++;
    }
    return unmatched;
  }

  private poseAt(position: number): number {
    return position === OUTSIDE ? NO_POSE : (this.aside.get(position) ?? this.log.poseAt(position));
  }

  private neighbourOf(position: number, direction: number): number {
    const { width, height } = this.puzzle;
    if (direction === 0) return position < width ? OUTSIDE : position - width;
    if (direction === 2) return position >= width * (height - 1) ? OUTSIDE : position + width;
    if (direction === 1) return position % width === width - 1 ? OUTSIDE : position + 1;
    return position % width === 0 ? OUTSIDE : position - 1;
  }

  /** Whether a pose's side suits what it faces: the outside, an empty cell, or the pose `facing`. */
  private suits(pose: number, direction: number, neighbour: number, facing: number): boolean {
    const { sides, firstPaired } = this.puzzle;
    const code = sides[turned(pose, direction)];
    if (neighbour === OUTSIDE || code === FLAT) return neighbour === OUTSIDE && code === FLAT;
    return facing === NO_POSE || code === mateOf(sides[turned(facing, direction + 2)], firstPaired);
  }

  private fitsPlaced(position: number, pose: number): boolean {
    for (let direction = 0; direction < 4; direction++) {
      const neighbour = this.neighbourOf(position, direction);
      const facing = neighbour === OUTSIDE ? NO_POSE : this.log.poseAt(neighbour);
      if (!this.suits(pose, direction, neighbour, facing)) return false;
    }
    return true;
  }

  /** The neighbours that a pose does not fit, with OUTSIDE for each side that is wrongly flat or wrongly not. */
  private misfitsOf(position: number, pose: number): number[] {
    return [0, 1, 2, 3].flatMap((direction) => {
      const neighbour = this.neighbourOf(position, direction);
      if (this.suits(pose, direction, neighbour, this.poseAt(neighbour))) return [];
      return this.puzzle.sides[turned(pose, direction)] === FLAT ? [OUTSIDE] : [neighbour];
    });
  }

  /** How many of a pose's sides fit the border or a piece. */
  private fitsOf(position: number, pose: number): number {
    let fits = 0;
    for (let direction = 0; direction < 4; direction++) {
      const neighbour = this.neighbourOf(position, direction);
      const facing = this.poseAt(neighbour);
      if ((neighbour === OUTSIDE || facing !== NO_POSE) && this.suits(pose, direction, neighbour, facing)) fits++;
    }
    return fits;
  }
}
