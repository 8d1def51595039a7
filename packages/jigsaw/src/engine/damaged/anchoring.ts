// Where on the board a cluster can lie, to judge by its flat sides and by the pieces that are already there.
import type { Work, WorkMeter } from "@puzzled/runtime";
import { type Layout, NO_PIECE, STEP_X, STEP_Y } from "../puzzle/layout.js";
import { turned } from "../search/pose.js";
import { type Evidence, MISFIT } from "./evidence.js";
import type { Cluster } from "./patch.js";

/** A cluster that has been turned as it will lie, with the cell of its bounding box's top left corner. */
export interface Position {
  readonly cluster: Cluster;
  readonly left: number;
  readonly top: number;
  /** The evidence of the sides that it puts on the border or against placed pieces, in bits. */
  readonly weight: number;
}

/** One side that contradicts a position, such as a garbled flat side, is excused for this many that agree with it. */
const AGREEMENTS_PER_CONTRADICTION = 4;

/** The cluster after a clockwise quarter turn. */
export function turnCluster({ width, height, poses, x, y, openSides }: Cluster): Cluster {
  const turnedPoses = new Int32Array(poses.length);
  const turnedX = new Int32Array(poses.length);
  for (let at = 0; at < poses.length; at++) {
    turnedPoses[at] = turned(poses[at], -1);
    turnedX[at] = height - 1 - y[at];
  }
  return {
    width: height,
    height: width,
    poses: turnedPoses,
    x: turnedX,
    y: x,
    openSides: openSides.map((side) => turned(side, 1)),
  };
}

/** The open sides along one edge of a cluster's bounding box. */
interface Edge {
  weight: number;
  flat: number;
  nearlyFlat: number;
  farFromFlat: number;
}

/** The four edges, and the number of flat sides that lie on none. */
function surveyEdges(cluster: Cluster, evidence: Evidence): { edges: Edge[]; innerFlats: number } {
  const { width, height, poses, x, y } = cluster;
  const edges = [0, 1, 2, 3].map(() => ({ weight: 0, flat: 0, nearlyFlat: 0, farFromFlat: 0 }));
  let innerFlats = 0;
  for (const open of cluster.openSides) {
    const direction = open & 3;
    const side = turned(poses[open >> 2], direction);
    const nextX = x[open >> 2] + STEP_X[direction];
    const nextY = y[open >> 2] + STEP_Y[direction];
    const isFlat = evidence.words.marks(side) === 0;
    if (nextX >= 0 && nextX < width && nextY >= 0 && nextY < height) {
      if (isFlat) innerFlats++;
      continue;
    }
    const weight = evidence.borderWeight(side);
    edges[direction].weight += weight;
    edges[direction][isFlat ? "flat" : weight === MISFIT ? "farFromFlat" : "nearlyFlat"]++;
  }
  return { edges, innerFlats };
}

/** The offsets along one axis, grouped by whether the cluster then touches the near border, the far one, both or none. */
function offsetRanges(spare: number): { from: number; to: number; near: boolean; far: boolean }[] {
  if (spare <= 0) return spare < 0 ? [] : [{ from: 0, to: 0, near: true, far: true }];
  return [
    { from: 0, to: 0, near: true, far: false },
    { from: spare, to: spare, near: false, far: true },
    { from: 1, to: spare - 1, near: false, far: false },
  ];
}

/** The weight of the seams that a cluster would have with placed pieces. Undefined if one is a misfit, or it covers one. */
export function contactWeight(
  layout: Layout,
  cluster: Cluster,
  left: number,
  top: number,
  evidence: Evidence,
  meter: WorkMeter,
): number | undefined {
  if (layout.placed === 0) return 0;
  const { poses, x, y } = cluster;
  for (let at = 0; at < poses.length; at++, meter.steps++)
    if (layout.poseAt(left + x[at], top + y[at]) !== NO_PIECE) return undefined;
  let total = 0;
  for (const open of cluster.openSides) {
    const direction = open & 3;
    const neighbour = layout.poseAt(left + x[open >> 2] + STEP_X[direction], top + y[open >> 2] + STEP_Y[direction]);
    const weight =
      neighbour < 0 ? 0 : evidence.seamWeight(turned(poses[open >> 2], direction), turned(neighbour, direction + 2));
    if (weight === MISFIT) return undefined;
    total += weight;
  }
  return total;
}

/**
 * The positions that a cluster can take, the heaviest first. Of those that differ by a shift alone and touch the same
 * borders, two are enough to show that there is a choice. On an empty board, positions that differ by a turn of the
 * whole board are listed once.
 */
export function* findPositions(layout: Layout, given: Cluster, evidence: Evidence, meter: WorkMeter): Work<Position[]> {
  const positions: Position[] = [];
  const turnCount = layout.placed > 0 ? 4 : layout.width === layout.height ? 1 : 2;
  for (let turns = 0, cluster = given; turns < turnCount; turns++) {
    if (turns > 0) cluster = turnCluster(cluster);
    const { edges, innerFlats } = surveyEdges(cluster, evidence);
    if (meter.spend(cluster.poses.length)) yield;
    for (const rows of offsetRanges(layout.height - cluster.height)) {
      for (const columns of offsetRanges(layout.width - cluster.width)) {
        const isOnBorder = [rows.near, columns.far, rows.far, columns.near];
        const sum = (term: (edge: Edge, onBorder: boolean) => number): number =>
          edges.reduce((total, edge, direction) => total + term(edge, isOnBorder[direction]), 0);
        const contradictions = innerFlats + sum((edge, onBorder) => (onBorder ? edge.farFromFlat : edge.flat));
        const agreements = sum((edge, onBorder) => (onBorder ? edge.flat + edge.nearlyFlat : 0));
        if (AGREEMENTS_PER_CONTRADICTION * contradictions > agreements) continue;
        const weight = sum((edge, onBorder) => (onBorder ? edge.weight : 0));
        const enough = positions.length + 2;
        for (let top = rows.from; top <= rows.to && positions.length < enough; top++) {
          // The offsets that put the cluster's first piece on an empty cell.
          const start = (top + cluster.y[0]) * layout.width + cluster.x[0];
          const row = layout.poses.subarray(start, start + columns.to + 1);
          let left = row.indexOf(NO_PIECE, columns.from);
          for (; left >= 0 && positions.length < enough; left = row.indexOf(NO_PIECE, left + 1)) {
            const contact = contactWeight(layout, cluster, left, top, evidence, meter);
            if (contact !== undefined) positions.push({ cluster, left, top, weight: weight + contact });
            if (meter.spend(1)) yield;
          }
          if (meter.spend(1 + (row.length >> 4))) yield;
        }
      }
    }
  }
  return positions.sort((a, b) => b.weight - a.weight);
}
