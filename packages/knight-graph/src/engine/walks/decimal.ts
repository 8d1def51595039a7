import { Budget, type Options } from "../budget.js";
import { bitLength, DIGITS_PER_BIT, multiplicationWork } from "./arithmetic.js";

/** `toString` cannot be interrupted, and takes some tens of milliseconds for this many digits. */
const DIGITS_AT_ONCE = 250_000;

/** A number in decimal, in pieces from the most significant, with a chance to stop between them. */
export function* decimalPieces(value: bigint, options: Options): Generator<string> {
  if (value < 0n) yield "-";
  const budget = Budget.unmetered(options);
  const powers = new Map<number, bigint>();
  function* split(part: bigint, digits: number, isPadded: boolean): Generator<string> {
    budget.spend(4 * multiplicationWork(digits / DIGITS_PER_BIT));
    if (digits <= DIGITS_AT_ONCE) {
      yield isPadded ? part.toString().padStart(digits, "0") : part.toString();
      return;
    }
    const lowDigits = digits >> 1;
    // 10^k is 5^k shifted, and the smaller divisor is quicker.
    const fives = powers.get(lowDigits) ?? 5n ** BigInt(lowDigits);
    powers.set(lowDigits, fives);
    const high = (part >> BigInt(lowDigits)) / fives;
    yield* split(high, digits - lowDigits, isPadded);
    yield* split(part - ((high * fives) << BigInt(lowDigits)), lowDigits, true);
  }
  yield* split(value < 0n ? -value : value, Math.ceil(bitLength(value) * DIGITS_PER_BIT), false);
}
