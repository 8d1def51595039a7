// Takes out of a grown cluster the pieces that the evidence does not settle.
import type { Work, WorkMeter } from "@puzzled/runtime";
import type { IntStack } from "../search/int-stack.js";
import { turned } from "../search/pose.js";
import type { CandidateFinder } from "./candidates.js";
import { CERTAIN } from "./evidence.js";
import { EMPTY, type Patch } from "./patch.js";
import type { StrongCore } from "./strong-core.js";

/** More rounds would wear away true pieces too, since each hole weakens the pieces around it. */
const PRUNING_ROUNDS = 2;

/** log₂ of the number of sides that could be in the wrong place: those of the free pieces, and four for each hole. */
function poolBitsOf(patch: Patch): number {
  const holes = Math.max(0, patch.evidence.words.puzzle.cellCount - patch.size);
  return Math.log2(4 * (patch.freePieces + Math.min(holes, patch.size) + 1));
}

function* cellsWithSupportBelow(patch: Patch, supportBelow: number, meter: WorkMeter): Work<Int32Array> {
  if (meter.spend(patch.size)) yield;
  return patch.filledCells({ supportBelow });
}

/** Takes out weakly held pieces that have a misfit, the weakest first. Returns them and their cells. */
export function* evictMisfits(patch: Patch, meter: WorkMeter): Work<{ cells: number[]; pieces: number[] }> {
  const { poses } = patch;
  const needed = poolBitsOf(patch) + patch.evidence.safetyBits;
  const weak = yield* cellsWithSupportBelow(patch, needed, meter);
  const cells: number[] = [];
  const pieces: number[] = [];
  for (const cell of weak.sort((a, b) => patch.supportOf(a) - patch.supportOf(b))) {
    if (meter.spend(8)) yield;
    if (patch.weigh(cell, poses[cell]) >= needed || patch.misfits === 0) continue;
    cells.push(cell);
    pieces.push(poses[cell] >> 2);
    patch.lift(cell);
  }
  return { cells, pieces };
}

/**
 * The least weight of a cut to keep, such that the expected number of wrong pieces is below 2^−safetyBits. Where the
 * true piece is lost, another has support s there with a probability of about pool × 2^−s.
 */
function* neededWeight(patch: Patch, meter: WorkMeter): Work<number> {
  // A wrong piece needs only two of the seams around a hole, and there are four such pairs.
  const poolBits = poolBitsOf(patch) + 2;
  const { safetyBits } = patch.evidence;
  const countAt = new Int32Array(CERTAIN);
  for (const cell of yield* cellsWithSupportBelow(patch, Math.min(CERTAIN, poolBits + 25), meter)) {
    countAt[Math.max(0, patch.supportOf(cell))]++;
  }
  let needed = CERTAIN;
  for (let risk = 0; needed > poolBits + safetyBits + 1; needed--) {
    risk += countAt[needed - 1] * 2 ** (poolBits - needed + 1);
    if (risk > 2 ** -safetyBits) break;
  }
  return needed;
}

/** Takes out the pieces, and the groups of pieces, that hang on seams too light to rule out chance. */
export function* dropWeakPieces(patch: Patch, core: StrongCore, meter: WorkMeter): Work {
  const needed = yield* neededWeight(patch, meter);
  // A wrong piece can be propped up by others that fit by chance, and shows as weak only once those are gone.
  for (let round = 0; round < PRUNING_ROUNDS && patch.size > 1; round++) {
    const weak = yield* core.cellsOutside(needed);
    if (weak.length === 0) break;
    yield* liftAll(patch, weak, meter);
  }
}

function liftAll(patch: Patch, cells: ArrayLike<number>, meter: WorkMeter): Work {
  return meter.inRanges(
    cells.length,
    (from, to) => {
      for (let at = from; at < to; at++) patch.lift(cells[at]);
    },
    16,
  );
}

/** The wrong characters that `pose` has against the neighbours of `cell`. */
function wrongCharacters(patch: Patch, cell: number, pose: number): number {
  const { links, words } = patch.evidence;
  let sum = 0;
  for (let direction = 0; direction < 4; direction++) {
    const facing = patch.facingSide(cell, direction);
    const side = turned(pose, direction);
    // A link spares a look at the neighbour's word.
    if (facing !== EMPTY && links.mates[side] !== facing + 1) sum += words.mismatch(facing, side);
  }
  return sum;
}

function linkCount(patch: Patch, cell: number): number {
  let count = 0;
  for (let direction = 0; direction < 4; direction++) {
    const facing = patch.facingSide(cell, direction);
    if (facing !== EMPTY && patch.evidence.links.mates[turned(patch.poses[cell], direction)] === facing + 1) count++;
  }
  return count;
}

/** In ascending order, and each once. */
function filledCellsAmong({ items, length }: IntStack, { poses }: Patch): Int32Array {
  const sorted = items.slice(0, length).sort();
  return sorted.filter((cell, at) => (at === 0 || cell !== sorted[at - 1]) && poses[cell] !== EMPTY);
}

/** Whether two poses give the same picture and the same seams, as when one piece was measured twice. */
function areIdentical(patch: Patch, pose: number, other: number, greys: Uint8Array): boolean {
  const { words } = patch.evidence;
  const isSame = (direction: number): boolean =>
    words.difference(turned(pose, direction), turned(other, direction)) === 0;
  return greys[pose >> 2] === greys[other >> 2] && [0, 1, 2, 3].every(isSame);
}

/**
 * Empties each cell that another piece fits about as well, such as a copy with another grey. The other piece is ruled
 * out only if its extra wrong characters would be a surprise at the rate at which this cluster's seams are misread.
 */
export function* settleRivals(patch: Patch, finder: CandidateFinder, meter: WorkMeter): Work {
  const { poses, isTaken, evidence } = patch;
  const cells = filledCellsAmong(patch.unlinkedSeams, patch);
  const wrongAt = (cell: number): number => wrongCharacters(patch, cell, poses[cell]);
  const surpriseOf = (misreadCells: number): number => Math.max(2, Math.log2((4 * patch.size) / (misreadCells + 1)));
  const rivalsAt = new Map<number, number[]>();
  let misread = 0;
  const leastSurprise = surpriseOf(cells.length);
  const doubtful: number[] = [];
  const screen = (from: number, to: number): void => {
    patch.prefetch(cells.subarray(from, to));
    for (let at = from; at < to; at++) {
      // Any other piece has at least one wrong character at each seam that is a link.
      const wrong = wrongAt(cells[at]);
      if (wrong > 0) misread++;
      if ((linkCount(patch, cells[at]) - wrong) * leastSurprise < evidence.safetyBits) doubtful.push(cells[at]);
    }
  };
  yield* meter.inRanges(cells.length, screen, 64);
  for (const cell of doubtful) {
    if (meter.spend(16)) yield;
    const wrong = wrongAt(cell);
    const wrongOf = (pose: number): number => wrongCharacters(patch, cell, pose);
    patch.weigh(cell, poses[cell]);
    const rivals = finder.listRivals(
      cell,
      Math.max(1, patch.fits - 1),
      wrong + Math.floor(evidence.safetyBits / leastSurprise),
    );
    const best = rivals.reduce((a, b) => (isTaken[b >> 2] === 0 && wrongOf(b) < wrongOf(a) ? b : a), poses[cell]);
    if (best !== poses[cell]) {
      patch.lift(cell);
      patch.place(cell, best);
    }
    if (rivals.some((pose) => pose !== best)) rivalsAt.set(cell, rivals);
  }
  if (rivalsAt.size === 0) return;

  const bitsPerCharacter = surpriseOf(misread);
  const wanted = new Set([...rivalsAt.values()].flat().map((pose) => pose >> 2));
  const cellOf = new Map<number, number>();
  for (const cell of cells) if (wanted.has(poses[cell] >> 2)) cellOf.set(poses[cell] >> 2, cell);
  const contested: number[] = [];
  for (const [cell, rivals] of rivalsAt) {
    const own = poses[cell];
    const greys = evidence.words.puzzle.greys();
    const extraAt = (place: number, pose: number): number =>
      wrongCharacters(patch, place, pose) - wrongCharacters(patch, place, poses[place]);
    const isRival = (pose: number): boolean => {
      if (pose === own || areIdentical(patch, pose, own, greys)) return false;
      // A piece that is placed elsewhere is a rival only if the two could change places.
      const home = pose >> 2 === own >> 2 ? undefined : cellOf.get(pose >> 2);
      const exchange =
        home === undefined ? 0 : Math.min(...[0, 1, 2, 3].map((turns) => extraAt(home, turned(own, turns))));
      return (extraAt(cell, pose) + exchange) * bitsPerCharacter < evidence.safetyBits;
    };
    if (rivals.some(isRival)) contested.push(cell);
    if (meter.spend(32 * rivals.length)) yield;
  }
  yield* liftAll(patch, contested, meter);
}
