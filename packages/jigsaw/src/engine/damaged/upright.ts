import { type Layout, NO_PIECE, OUTSIDE, STEP_X, STEP_Y } from "../puzzle/layout.js";
import { turned } from "../search/pose.js";
import { type Evidence, MISFIT } from "./evidence.js";

/** The evidence that the first piece belongs in an empty cell, in its best rotation. −∞ if it does not fit there. */
function firstPieceWeight(layout: Layout, x: number, y: number, evidence: Evidence): number {
  const weightOf = (pose: number, direction: number): number => {
    const neighbour = layout.poseAt(x + STEP_X[direction], y + STEP_Y[direction]);
    if (neighbour === NO_PIECE) return 0;
    const side = turned(pose, direction);
    const weight =
      neighbour === OUTSIDE ? evidence.borderWeight(side) : evidence.seamWeight(side, turned(neighbour, direction + 2));
    return weight === MISFIT ? Number.NEGATIVE_INFINITY : weight;
  };
  const quarters = [0, 1, 2, 3];
  return Math.max(...quarters.map((pose) => quarters.reduce((sum, direction) => sum + weightOf(pose, direction), 0)));
}

/**
 * The quarter turns that bring a layout upright. The top left corner is the one that holds the first piece. If that is
 * not placed, it is the empty corner that the piece suits best; and if the piece is lost, any empty corner.
 */
export function findUpright(layout: Layout, evidence: Evidence): { turns: number; isKnown: boolean } {
  if (!evidence.words.puzzle.firstPieceFixed) return { turns: 0, isKnown: false };
  const [right, bottom] = [layout.width - 1, layout.height - 1];
  const cells = [
    [0, 0],
    [0, bottom],
    [right, bottom],
    [right, 0],
  ];
  const corners = cells.flatMap(([x, y], turns) => (layout.turnsToTopLeft(x, y) === turns ? [{ x, y, turns }] : []));
  const holder = corners.find(({ x, y }) => layout.poseAt(x, y) >> 2 === 0);
  if (holder) return { turns: holder.turns, isKnown: true };

  const empty = corners.filter(({ x, y }) => layout.poseAt(x, y) === NO_PIECE);
  const weights = empty.map(({ x, y }) => firstPieceWeight(layout, x, y, evidence));
  const most = Math.max(...weights);
  const contenders = weights.filter((weight) => weight >= most - evidence.safetyBits);
  return { turns: empty[weights.indexOf(most)]?.turns ?? 0, isKnown: contenders.length === 1 };
}
