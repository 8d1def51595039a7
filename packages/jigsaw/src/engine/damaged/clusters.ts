import type { Work, WorkMeter } from "@puzzled/runtime";
import { CandidateFinder } from "./candidates.js";
import type { Evidence } from "./evidence.js";
import { Grower } from "./grower.js";
import { type Cluster, Patch } from "./patch.js";
import { dropWeakPieces, evictMisfits, settleRivals } from "./pruning.js";
import { StrongCore } from "./strong-core.js";

const MAX_EVICTION_ROUNDS = 6;
/** Seeds are given up once this much work, and this much for each piece, has found no larger cluster. */
const PATIENCE_STEPS = 2 ** 22;
const PATIENCE_STEPS_PER_PIECE = 30_000;
/** Once a cluster covers half of the board, only islands are left to find, and they are worth no more work than this. */
const ISLAND_STEPS = 2 ** 25;

/**
 * Where the first piece lies, if that is a corner of a patch as large as the board. It is kept however light its seams
 * are, since the file says that it is a corner, and it alone shows which way is up.
 */
function firstPieceInCorner(patch: Patch): { cell: number; pose: number } | undefined {
  const { width, height, firstPieceFixed } = patch.evidence.words.puzzle;
  if (!firstPieceFixed || patch.extent.width !== width || patch.extent.height !== height) return undefined;
  const cell = patch.cornerCells().find((corner) => patch.poses[corner] >> 2 === 0);
  return cell === undefined ? undefined : { cell, pose: patch.poses[cell] };
}

/**
 * Grows a cluster from each piece that no earlier cluster has reached, and returns those of two pieces or more, and
 * the first piece alone. Two clusters may share pieces, unless the earlier one covers half of the board.
 */
export function* findClusters(evidence: Evidence, meter: WorkMeter): Work<Cluster[]> {
  const { pieceCount, cellCount } = evidence.words.puzzle;
  const patch = new Patch(evidence);
  const finder = new CandidateFinder(patch, meter);
  const grower = new Grower(patch, finder, meter);
  const core = new StrongCore(patch, meter);
  const isReached = new Uint8Array(pieceCount);
  let patience = PATIENCE_STEPS + PATIENCE_STEPS_PER_PIECE * pieceCount;
  const clusters: Cluster[] = [];
  let largest = 0;
  let lastGain = meter.steps;

  for (let seed = 0; seed >= 0 && meter.steps < lastGain + patience; seed = isReached.indexOf(0, seed + 1)) {
    if (patch.isTaken[seed]) continue;
    yield* grower.growFrom(4 * seed);
    if (patch.overflows) {
      // The board is oblong, and the cluster lay across it.
      patch.takeCluster(false);
      yield* grower.growFrom(4 * seed + 1);
    }
    const { history } = patch;
    yield* meter.inRanges(history.length, (from, to) => {
      for (let at = from; at < to; at++) isReached[patch.poses[history.items[at]] >> 2] = 1;
    });
    for (let round = 0; round < MAX_EVICTION_ROUNDS; round++) {
      const evicted = yield* evictMisfits(patch, meter);
      if (evicted.cells.length === 0) break;
      if (round + 1 < MAX_EVICTION_ROUNDS) yield* grower.regrow(evicted.cells, evicted.pieces);
    }
    const corner = firstPieceInCorner(patch);
    yield* dropWeakPieces(patch, core, meter);
    if (corner && !patch.isTaken[0] && 2 * patch.size > cellCount) patch.place(corner.cell, corner.pose);
    yield* settleRivals(patch, finder, meter);

    const cluster = patch.takeCluster(2 * patch.size > cellCount);
    const { poses } = cluster;
    if (poses.length > 1) clusters.push(cluster);
    if (poses.length > largest) [largest, lastGain] = [poses.length, meter.steps];
    // The pieces that are left may be another puzzle, but too few of them cannot put this cluster in doubt.
    if (2 * largest > cellCount && 2 * patch.freePieces < largest) patience = largest < cellCount ? ISLAND_STEPS : 0;
  }
  // The first piece has a known place even without a neighbour.
  if (!patch.isTaken[0]) {
    patch.start(0);
    clusters.push(patch.takeCluster(false));
  }
  return clusters;
}
