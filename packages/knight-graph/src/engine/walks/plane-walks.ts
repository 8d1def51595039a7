import type { Leaper } from "../board/leaper.js";
import type { Budget } from "../budget.js";
import { inverseModulo, planeDistanceOf } from "../sparse/plane-distance.js";
import { additionWork, DIGITS_PER_BIT, multiplicationWork, reduce } from "./arithmetic.js";
import { BinomialProduct, binomial, binomialBits, binomialWork, type Choice } from "./binomials.js";
import { knightWalks, knightWalksModulo } from "./knight-walks.js";

/** Walks on an empty board without edges. */
export interface PlaneWalks {
  leaper: Leaper;
  dx: number;
  dy: number;
  length: number;
}

const TASK = "counting these walks on a board without edges";
/** With fewer ways than this to split the moves, the plain sum beats the knight's recurrence. */
const FEW_SPLITS = 32;

/**
 * Counts by formula. With k steep moves (±a, ±b) and m flat ones (±b, ±a), the signs along the two
 * axes are independent, so the count is the sum over k of C(k + m, k) times the ways to sign each axis.
 * `alike` is how many such counts the caller needs, so that too many are refused at once.
 */
export function planeWalks(walks: PlaneWalks, modulus: bigint | undefined, budget: Budget, alike = 1): bigint {
  const { leaper, length } = walks;
  const least = planeDistanceOf(leaper)(walks.dx, walks.dy);
  if (least > length || (length - least) % 2 !== 0) return 0n;
  const [a, b, x, y] = [leaper.a, leaper.b, walks.dx, walks.dy].map((value) => Math.abs(value) / leaper.spacing);
  const expect = (bits: number, work: number): void => {
    if (modulus === undefined) budget.expectDigits(bits * DIGITS_PER_BIT);
    budget.expect(alike * work, TASK);
  };
  if (a === 0 || a === b) {
    // These pieces walk two lines at once: the axes, or the diagonals.
    const choices = (a === 0 ? [x + y, x - y] : [x, y]).map((offset): Choice => [length, (length + offset) / 2]);
    expect(binomialBits(choices[0]) + binomialBits(choices[1]), binomialWork(choices[0]) + binomialWork(choices[1]));
    return reduce(binomial(choices[0], budget) * binomial(choices[1], budget), modulus);
  }
  // Past this, sums of legs would not be exact, and the walks have far too much choice anyway.
  if (length * b > Number.MAX_SAFE_INTEGER) expect(3 * length, length ** 2);
  const firstSteep = Math.max(0, Math.ceil((y - a * length) / (b - a)));
  const lastSteep = Math.min(length, Math.floor((b * length - x) / (b - a)));
  const splits = lastSteep - firstSteep + 1;
  const axes = [new Axis(a, b, x, budget), new Axis(b, a, y, budget)];

  const middle = (firstSteep + lastSteep) / 2;
  const typical = axes.map((axis) => axis.typical(middle, length - middle));
  const choices: Choice[] = [[length, middle], ...typical.flatMap((axis) => axis.choices)];
  const bits = choices.reduce((total, choice) => total + binomialBits(choice), 0);
  if (a === 1 && b === 2 && splits > FEW_SPLITS) {
    const modular = modulus === undefined ? undefined : knightWalksModulo(x, y, length, modulus, budget);
    if (modular !== undefined) return modular;
    expect(bits, length * (1.5 * multiplicationWork(length) + 15 * additionWork(length)));
    return reduce(knightWalks(x, y, length, budget), modulus);
  }
  const termWork = (300 + 2 * (a + b) * additionWork(bits / 3)) * (typical[0].terms + typical[1].terms);
  const splitWork = termWork + 2 * multiplicationWork(bits / 3);
  expect(bits, splits * splitWork + choices.reduce((total, choice) => total + binomialWork(choice), 0));

  const orders = new BinomialProduct(budget);
  let count = 0n;
  for (let steep = firstSteep; steep <= lastSteep; steep++) {
    budget.spend(splitWork / 2);
    const flat = length - steep;
    const ranges = axes.map((axis) => axis.solutions(steep, flat));
    if (ranges.some(({ first, last }) => first > last)) continue;
    count += orders.at([[length, steep]]) * axes[0].ways(steep, flat, ranges[0]) * axes[1].ways(steep, flat, ranges[1]);
  }
  return reduce(count, modulus);
}

/** Values of the steep moves' sum of signs, at intervals of twice the flat step. */
interface Solutions {
  first: number;
  last: number;
}

/** The ways to sign steps of two coprime sizes so that they add up to an offset. */
class Axis {
  private readonly terms: BinomialProduct;
  /** The steep signs must add up to this, modulo the flat step. */
  private readonly residue: number;
  private rising = true;

  constructor(
    private readonly steepStep: number,
    private readonly flatStep: number,
    private readonly offset: number,
    budget: Budget,
  ) {
    this.terms = new BinomialProduct(budget);
    this.residue = ((offset % flatStep) * inverseModulo(steepStep, flatStep)) % flatStep;
  }

  solutions(steep: number, flat: number): Solutions {
    const { flatStep } = this;
    const { first: low, last: high } = this.bounds(steep, flat);
    const lowest = this.residue + flatStep * Math.ceil((low - this.residue) / flatStep);
    const first = [lowest, lowest + flatStep].find(
      (sum) => (sum + steep) % 2 === 0 && (this.flatSum(sum) + flat) % 2 === 0,
    );
    if (first === undefined) return { first: 1, last: 0 };
    return { first, last: first + 2 * flatStep * Math.floor((high - first) / (2 * flatStep)) };
  }

  ways(steep: number, flat: number, { first, last }: Solutions): bigint {
    // Sweeping to and fro keeps each term close to the one before.
    this.rising = !this.rising;
    let total = 0n;
    for (let done = 0; first + done <= last; done += 2 * this.flatStep) {
      total += this.terms.at(this.choicesAt(steep, flat, this.rising ? first + done : last - done));
    }
    return total;
  }

  /** For estimates: how many terms there are, and one from the middle. */
  typical(steep: number, flat: number): { terms: number; choices: Choice[] } {
    const { first, last } = this.bounds(steep, flat);
    const terms = 1 + Math.max(0, last - first) / (2 * this.flatStep);
    return { terms, choices: this.choicesAt(steep, flat, (first + last) / 2) };
  }

  private bounds(steep: number, flat: number): Solutions {
    const reach = this.flatStep * flat;
    return {
      first: Math.max(-steep, Math.ceil((this.offset - reach) / this.steepStep)),
      last: Math.min(steep, Math.floor((this.offset + reach) / this.steepStep)),
    };
  }

  private flatSum(steepSum: number): number {
    return (this.offset - this.steepStep * steepSum) / this.flatStep;
  }

  private choicesAt(steep: number, flat: number, steepSum: number): Choice[] {
    return [
      [steep, (steep + steepSum) / 2],
      [flat, (flat + this.flatSum(steepSum)) / 2],
    ];
  }
}
