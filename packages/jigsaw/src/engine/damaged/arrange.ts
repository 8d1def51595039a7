import type { Work, WorkMeter } from "@puzzled/runtime";
import { Layout, NO_PIECE } from "../puzzle/layout.js";
import { contactWeight, findPositions, type Position } from "./anchoring.js";
import type { Evidence } from "./evidence.js";
import type { Cluster } from "./patch.js";

/** Only this many clusters are tried, the largest first. */
const MAX_CLUSTERS = 48;
/** A smaller cluster that touches no other could as well be strays. */
const MIN_ISLAND_PIECES = 3;
const MIN_PIECES_TO_TRUST_FIRST = 256;

const sizeOf = (cluster: Cluster): number => cluster.poses.length;

/**
 * Puts clusters on the board. A cluster is placed if it has just one position, and if nothing suggests that it comes
 * from another puzzle: every cluster of half its size or more must also find room.
 */
export class Arranger {
  readonly layout: Layout;
  /** For each cluster, the index of the puzzle's first piece in it, if that piece is fixed. Otherwise −1. */
  private readonly firstPieceAt = new Map<Cluster, number>();
  /** A position that each cluster had when it was last tried. While that is free, the board need not be searched. */
  private readonly lastRoom = new Map<Cluster, Position | undefined>();
  private waiting: Cluster[];
  /** Some cluster of this size is known to come from another puzzle. */
  private largestForeign = 0;

  constructor(
    clusters: Cluster[],
    private readonly evidence: Evidence,
    private readonly meter: WorkMeter,
  ) {
    const { puzzle } = evidence.words;
    this.layout = new Layout(puzzle);
    for (const cluster of clusters) {
      this.firstPieceAt.set(cluster, puzzle.firstPieceFixed ? cluster.poses.findIndex((pose) => pose < 4) : -1);
    }
    this.waiting = clusters
      .toSorted((a, b) => sizeOf(b) - sizeOf(a))
      .filter((cluster, rank) => rank < MAX_CLUSTERS || this.firstPieceAt.get(cluster) !== -1);
  }

  *run(): Work {
    const { waiting, layout } = this;
    // The first piece says which way up the board is, so it goes first, unless a far larger cluster must be the puzzle.
    const first = waiting.find((cluster) => this.firstPieceAt.get(cluster) !== -1);
    const isOutweighed =
      first && 2 * sizeOf(first) < sizeOf(waiting[0]) && 2 * sizeOf(waiting[0]) > layout.poses.length;
    if (first && !isOutweighed && this.trustsFirstPieceOf(first)) yield* this.tryToPlace(first);
    for (let before = -1; before < layout.placed; ) {
      before = layout.placed;
      for (const cluster of [...this.waiting]) if (this.waiting.includes(cluster)) yield* this.tryToPlace(cluster);
    }
  }

  private *tryToPlace(cluster: Cluster): Work {
    const { layout, evidence, meter } = this;
    const all = yield* findPositions(layout, cluster, evidence, meter);
    const inCorner = all.filter((position) => this.putsFirstPieceInCorner(cluster, position));
    const [best, second] =
      inCorner.length > 0 && inCorner[0].weight > all[0].weight - evidence.safetyBits ? inCorner : all;
    if (!best || (second && best.weight - second.weight < evidence.safetyBits)) return;

    const holdsFirstPiece = best === inCorner[0] && this.trustsFirstPieceOf(cluster);
    const spansBoard = best.cluster.width === layout.width && best.cluster.height === layout.height;
    if (!holdsFirstPiece && !spansBoard && sizeOf(cluster) < MIN_ISLAND_PIECES) return;
    const others = this.waiting.filter((other) => other !== cluster);
    const pieces = new Uint8Array(others.length > 0 ? evidence.words.puzzle.pieceCount : 0);
    if (others.length > 0) for (const pose of cluster.poses) pieces[pose >> 2] = 1;
    const separate = others.filter((other) => other.poses.every((pose) => pieces[pose >> 2] === 0));

    // The first piece, or a size equal to the board's, outweighs clusters that would fit nowhere anyway.
    const isFavoured = holdsFirstPiece || spansBoard;
    if (!isFavoured && sizeOf(cluster) <= 2 * this.largestForeign) return;
    const peers: Cluster[] = [];
    for (const other of separate) {
      if (
        sizeOf(other) < 2 ||
        (holdsFirstPiece ? sizeOf(other) <= 2 * sizeOf(cluster) : 2 * sizeOf(other) < sizeOf(cluster))
      )
        continue;
      if (!isFavoured || (yield* this.hasRoom(other))) peers.push(other);
    }
    yield* this.write(best, true);
    for (const peer of peers) {
      if (yield* this.hasRoom(peer)) continue;
      this.largestForeign = Math.max(this.largestForeign, Math.min(sizeOf(peer), sizeOf(cluster)));
      return yield* this.write(best, false);
    }
    this.waiting = separate;
  }

  private *hasRoom(cluster: Cluster): Work<boolean> {
    const { layout, evidence, meter } = this;
    const last = this.lastRoom.get(cluster);
    if (last && contactWeight(layout, last.cluster, last.left, last.top, evidence, meter) !== undefined) return true;
    const [found] = yield* findPositions(layout, cluster, evidence, meter);
    this.lastRoom.set(cluster, found);
    return found !== undefined;
  }

  /** If the first piece is lost, a stray corner may come first by chance. With few pieces, that chance is not small. */
  private trustsFirstPieceOf(cluster: Cluster): boolean {
    const { words } = this.evidence;
    const flatSides = [0, 1, 2, 3].filter((side) => words.marks(side) === 0).length;
    if (sizeOf(cluster) === 1 && flatSides < 2) return false;
    return words.puzzle.pieceCount >= MIN_PIECES_TO_TRUST_FIRST || sizeOf(cluster) >= sizeOf(this.waiting[0]);
  }

  /** Whether the first piece lands on a corner that a turn of the whole board can bring to the top left. */
  private putsFirstPieceInCorner(given: Cluster, { cluster, left, top, weight }: Position): boolean {
    const at = this.firstPieceAt.get(given) ?? -1;
    return at >= 0 && weight > 0 && this.layout.turnsToTopLeft(left + cluster.x[at], top + cluster.y[at]) !== undefined;
  }

  private write({ cluster, left, top }: Position, isPlaced: boolean): Work {
    const { poses, x, y } = cluster;
    return this.meter.inRanges(poses.length, (from, to) => {
      for (let at = from; at < to; at++) this.layout.set(left + x[at], top + y[at], isPlaced ? poses[at] : NO_PIECE);
    });
  }
}
