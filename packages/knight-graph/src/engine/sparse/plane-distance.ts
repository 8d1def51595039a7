import type { Leaper } from "../board/leaper.js";

/** The fewest moves that cover an offset, or `Infinity`. */
export type PlaneDistance = (dx: number, dy: number) => number;

/** The knight's distance on an empty board without edges. */
export function knightPlaneDistance(dx: number, dy: number): number {
  const long = Math.max(Math.abs(dx), Math.abs(dy));
  const short = Math.min(Math.abs(dx), Math.abs(dy));
  if (long === 1 && short === 0) return 3;
  if (long === 2 && short === 2) return 4;
  const least = Math.max(Math.ceil(long / 2), Math.ceil((long + short) / 3));
  return least + ((least + long + short) % 2);
}

/** A leaper's distance on an empty board without edges, in a time that does not grow with the offset. */
export function planeDistanceOf(leaper: Leaper): PlaneDistance {
  const { spacing } = leaper;
  const onLattice = coprimeDistance(leaper.a / spacing, leaper.b / spacing);
  if (spacing === 1) return onLattice;
  return (dx, dy) => (dx % spacing === 0 && dy % spacing === 0 ? onLattice(dx / spacing, dy / spacing) : Infinity);
}

function coprimeDistance(a: number, b: number): PlaneDistance {
  if (a === 0) return (dx, dy) => Math.abs(dx) + Math.abs(dy);
  if (a === 1 && b === 2) return knightPlaneDistance;
  const inverse = inverseModulo(a, b);
  return (dx, dy) => {
    const long = Math.max(Math.abs(dx), Math.abs(dy));
    const short = Math.min(Math.abs(dx), Math.abs(dy));
    // With two odd legs, the piece stays on one colour.
    if ((a + b) % 2 === 0 && (long + short) % 2 === 1) return Infinity;
    return a === b ? long : skewDistance(a, b, inverse, long, short);
  };
}

/** The number from 0 to `modulus` − 1 whose product with `value` leaves 1. The two must be coprime. */
export function inverseModulo(value: number, modulus: number): number {
  if (modulus === 1) return 0;
  const rest = value % modulus;
  return ((1 + modulus * (rest - inverseModulo(modulus, rest))) / rest) % modulus;
}

/**
 * For coprime 0 < a < b and x ≥ y ≥ 0. Steep moves (±a, ±b) add up to (a·i, b·k), and flat ones
 * (±b, ±a) to (b·j, a·l). That takes max(|i|, |k|) + max(|j|, |l|) moves, and can be done exactly when
 * i and k share their parity, as must j and l. The cost is convex along the solutions of
 * a·i + b·j = x, so they are tried outward from the best in real numbers until it rules the rest out.
 */
function skewDistance(a: number, b: number, inverse: number, x: number, y: number): number {
  const idealI = Math.max(0, (b * y - a * x) / (b * b - a * a));
  const nearestI = atOrBelow(idealI, ((x % b) * inverse) % b, b);
  const residueL = ((y % b) * inverse) % b;
  let best = Infinity;
  for (const step of [-b, b]) {
    for (let i = step < 0 ? nearestI : nearestI + b; ; i += step) {
      const j = (x - a * i) / b;
      const idealL = Math.min(Math.abs(j), y / a);
      if (Math.abs(j) + Math.max(Math.abs(i), (y - a * idealL) / b) > best - 0.5) break;
      const nearestL = atOrBelow(idealL, residueL, b);
      for (let l = nearestL - b; l <= nearestL + 2 * b; l += b) {
        const k = (y - a * l) / b;
        if ((i - k) % 2 !== 0 || (j - l) % 2 !== 0) continue;
        best = Math.min(best, Math.max(Math.abs(i), Math.abs(k)) + Math.max(Math.abs(j), Math.abs(l)));
      }
    }
  }
  return best;
}

/** The greatest number up to `bound` that leaves `residue` modulo `modulus`. */
function atOrBelow(bound: number, residue: number, modulus: number): number {
  return residue + modulus * Math.floor((bound - residue) / modulus);
}
