import { Random } from "@puzzled/runtime";
import { turned } from "../pose.js";
import { type CodedPuzzle, mateOf } from "../types.js";

export interface Plan {
  readonly width: number;
  readonly height: number;
  readonly seed: number;
  /** Codes that fit themselves, numbered from 1. Default: none. */
  readonly palindromes?: number;
  /** Pairs of codes that fit each other. Default: none. */
  readonly pairs?: number;
  /** Picks an edge's code, from 0, palindromes first. Default: evenly. */
  readonly pick?: (random: Random, edge: number) => number;
  /** Default: true. */
  readonly firstPieceFixed?: boolean;
}

export interface Planted extends CodedPuzzle {
  /** The pose that was cut from each cell. */
  readonly solution: Int32Array;
}

/** A puzzle cut from a random assembly. Every piece is rotated at random, the first too. */
export function plant(plan: Plan): Planted {
  const { width, height, palindromes = 0, pairs = 0, firstPieceFixed = true } = plan;
  const { pick = (random) => random.below(palindromes + 2 * pairs) } = plan;
  const random = new Random(plan.seed, 0x706c);
  const firstPaired = (palindromes + 2) & ~1;
  const solution = Int32Array.from({ length: width * height }, (_, cell) => 4 * cell + random.below(4));
  random.shuffle(solution.subarray(firstPieceFixed ? 1 : 0));

  const sides = new Int32Array(4 * solution.length);
  let edges = 0;
  const join = (cell: number, direction: number, neighbour: number): void => {
    const choice = pick(random, edges++);
    const code = choice < palindromes ? 1 + choice : firstPaired + choice - palindromes;
    sides[turned(solution[cell], direction)] = code;
    sides[turned(solution[neighbour], direction + 2)] = mateOf(code, firstPaired);
  };
  for (let cell = 0; cell < solution.length; cell++) {
    if (cell % width < width - 1) join(cell, 1, cell + 1);
    if (cell + width < solution.length) join(cell, 2, cell + width);
  }
  return { width, height, sides, firstPaired, codeCount: firstPaired + 2 * pairs, firstPieceFixed, solution };
}

/** The plan of `codes` equally likely codes, of which one is a palindrome if their number is odd. */
export function evenCodes(codes: number): Pick<Plan, "palindromes" | "pairs"> {
  return { palindromes: codes % 2, pairs: codes >> 1 };
}
