// A side is named by its index in `CodedPuzzle.sides`: 4 × piece + rank. A pose is a piece in one rotation, and is
// named by the side that faces up. Directions go clockwise from 0, which is up.

export const FLAT = 0;

/** The side `quarters` steps clockwise from `side`. For a pose, that is the side that faces direction `quarters`. */
export function turned(side: number, quarters: number): number {
  return (side & ~3) | ((side + quarters) & 3);
}

/** Whether two poses show the same code in every direction. */
export function looksAlike(sides: Int32Array, pose: number, other: number): boolean {
  return (
    sides[pose] === sides[other] &&
    sides[turned(pose, 1)] === sides[turned(other, 1)] &&
    sides[turned(pose, 2)] === sides[turned(other, 2)] &&
    sides[turned(pose, 3)] === sides[turned(other, 3)]
  );
}

/** The number of rotations in which a piece looks different: 1, 2 or 4. */
export function rotationsOf(sides: Int32Array, piece: number): number {
  const first = 4 * piece;
  if (sides[first] !== sides[first + 2] || sides[first + 1] !== sides[first + 3]) return 4;
  return sides[first] === sides[first + 1] ? 1 : 2;
}
