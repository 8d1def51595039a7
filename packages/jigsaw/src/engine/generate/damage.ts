import { InputError, type Random } from "@puzzled/runtime";
import { mix, Permutation } from "./scramble.js";

/** Each is a share from 0, the default, to 1. */
export interface Damage {
  /** The share of the pieces to leave out. The first piece is as likely to be lost as any other. */
  readonly lost?: number;
  /** Pieces to add from another puzzle of the same size, as a share of that size. */
  readonly strays?: number;
  /** The share of all sides, flat ones included, that get one wrong character. */
  readonly misread?: number;
}

const CHARACTERS = [0x2b, 0x3d, 0x2d];

export function isDamaged(damage: Damage | undefined): damage is Damage {
  const { lost = 0, strays = 0, misread = 0 } = damage ?? {};
  for (const [name, value] of Object.entries({ lost, strays, misread })) {
    if (value >= 0 && value <= 1) continue;
    const facts = { field: `recipe.damage.${name}`, value: String(value), expected: "from 0 to 1" };
    throw new InputError("BAD_RECIPE", `the share of ${name} is ${value}; it must be from 0 to 1`, facts);
  }
  return lost + strays + misread > 0;
}

/** Decides which pieces a damaged file holds and which of their characters are wrong, with no table of either. */
export class DamagePlan {
  readonly pieceCount: number;
  private readonly kept: number;
  private readonly isFirstLost: boolean;
  private readonly order: Permutation;
  private readonly misread: number;
  private readonly keys: number[];

  constructor(
    private readonly cellCount: number,
    { lost = 0, strays = 0, misread = 0 }: Damage,
    random: Random,
  ) {
    this.kept = Math.max(1, cellCount - Math.round(lost * cellCount));
    this.pieceCount = this.kept + Math.round(strays * cellCount);
    this.isFirstLost = random.below(cellCount) >= this.kept;
    this.order = new Permutation(this.pieceCount - 1, random);
    this.misread = misread;
    this.keys = [random.int32(), random.int32()];
  }

  /** The number that a piece of the damaged file had in its whole puzzle. Those are shuffled, so the last are lost. */
  sourceOf(piece: number): { piece: number; isStray: boolean } {
    const slot = piece === 0 ? 0 : 1 + this.order.at(piece - 1);
    if (slot >= this.kept) return { piece: this.cellCount - 1 - (slot - this.kept), isStray: true };
    return { piece: slot === 0 && this.isFirstLost ? this.kept : slot, isStray: false };
  }

  /** Changes characters in the line of `piece`, which starts at `start`. */
  misreadLine(piece: number, wordLength: number, bytes: Uint8Array, start: number): void {
    for (let rank = 0; rank < 4; rank++) {
      if (mix(4 * piece + rank, this.keys[0]) >= this.misread * 2 ** 32) continue;
      const draw = mix(4 * piece + rank, this.keys[1]);
      const at = start + rank * (wordLength + 1) + ((draw >>> 1) % wordLength);
      bytes[at] = CHARACTERS[(CHARACTERS.indexOf(bytes[at]) + 1 + (draw & 1)) % 3];
    }
  }
}
