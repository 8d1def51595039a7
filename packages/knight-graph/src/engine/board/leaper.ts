import { InputError } from "@puzzled/runtime";

export interface Move {
  dx: number;
  dy: number;
}

const MAX_LEG = 1_000_000;

/** A piece that jumps `a` squares along one axis and `b` along the other, with a ≤ b. */
export class Leaper {
  readonly a: number;
  readonly b: number;
  /** The legs' greatest common divisor: the piece never leaves a lattice of this spacing. */
  readonly spacing: number;
  /** Eight moves, or four when a is 0 or equals b. Move `moves.length - 1 - i` undoes move `i`. */
  readonly moves: readonly Move[];

  constructor(first: number, second: number) {
    const isLeg = (leg: number): boolean => Number.isInteger(leg) && leg >= 0 && leg <= MAX_LEG;
    if (!isLeg(first) || !isLeg(second) || first + second === 0) {
      const expected = `two whole numbers from 0 to ${MAX_LEG}, not both 0`;
      const value = `${first},${second}`;
      throw new InputError("BAD_LEAPER", `the leaper is ${value}; expected ${expected}`, {
        field: "board.leaper",
        value,
        expected,
      });
    }
    const a = Math.min(first, second);
    const b = Math.max(first, second);
    this.a = a;
    this.b = b;
    this.spacing = gcd(a, b);
    const upward = [
      { dx: b, dy: a },
      { dx: a, dy: b },
    ];
    if (a > 0) upward.push({ dx: -a, dy: b }, { dx: -b, dy: a });
    const distinct = a === b ? [upward[0], upward[2]] : upward;
    this.moves = [...distinct, ...distinct.map(({ dx, dy }) => ({ dx: 0 - dx, dy: 0 - dy })).reverse()];
  }

  get isKnight(): boolean {
    return this.a === 1 && this.b === 2;
  }

  isMove(dx: number, dy: number): boolean {
    const across = Math.abs(dx);
    const along = Math.abs(dy);
    return (across === this.a && along === this.b) || (across === this.b && along === this.a);
  }
}

function gcd(first: number, second: number): number {
  return first === 0 ? second : gcd(second % first, first);
}
