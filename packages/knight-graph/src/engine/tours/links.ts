import { Leaper } from "../board/leaper.js";
import type { Square } from "../board/square.js";

const { moves } = new Leaper(1, 2);
export const DX = Int8Array.from(moves, ({ dx }) => dx);
export const DY = Int8Array.from(moves, ({ dy }) => dy);

/** The index of the knight's move between two squares. */
export function moveBetween(from: Square, to: Square): number {
  return moves.findIndex(({ dx, dy }) => dx === to.x - from.x && dy === to.y - from.y);
}

/** Knight's moves in use on a board, as a byte a square with a bit for each move from it. */
export class Links {
  readonly bits: Uint8Array;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.bits = new Uint8Array(width * height);
  }

  /** 0 off the board. */
  at(x: number, y: number): number {
    return x >= 0 && y >= 0 && x < this.width && y < this.height ? this.bits[y * this.width + x] : 0;
  }

  /** Adds the move if it is not in use, and otherwise removes it. */
  toggle(x: number, y: number, move: number): void {
    this.bits[y * this.width + x] ^= 1 << move;
    this.bits[(y + DY[move]) * this.width + x + DX[move]] ^= 0x80 >> move;
  }

  /** Adds all the moves of a smaller board, whose A1 goes on (x, y). */
  stamp(block: Links, x: number, y: number): void {
    for (let row = 0, index = 0; row < block.height; row++) {
      const start = (y + row) * this.width + x;
      for (let column = 0; column < block.width; column++) this.bits[start + column] |= block.bits[index++];
    }
  }

  /** Follows the links from `start` over as many squares as the board has, in parts of at most `size`. */
  *follow(start: Square, size: number): Generator<[x: number[], y: number[]]> {
    const { bits, width } = this;
    let { x, y } = start;
    let back = 0;
    for (let left = bits.length; left > 0; left -= size) {
      const count = Math.min(left, size);
      const xs = new Array<number>(count);
      const ys = new Array<number>(count);
      for (let index = 0; index < count; index++) {
        xs[index] = x;
        ys[index] = y;
        const move = (31 - Math.clz32(bits[y * width + x] & ~back)) & 7;
        x += DX[move];
        y += DY[move];
        back = 0x80 >> move;
      }
      yield [xs, ys];
    }
  }
}
