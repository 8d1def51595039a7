import { join } from "node:path";

/** A model in this folder. Each takes one parameter, `n`, and makes its own data. */
export interface Case {
  readonly name: string;
  /** Whether to ask for the best solution, every solution, or any one. */
  readonly goal: "best" | "all" | "one";
  /** The `n` for the tests. */
  readonly small: number;
  /** The `n` for the benchmark, near where Gecode goes from a fraction of a second to several. */
  readonly large: number;
}

export const CASES: readonly Case[] = [
  { name: "assembly-line", goal: "all", small: 2, large: 3 },
  { name: "autocorrelation", goal: "best", small: 10, large: 18 },
  { name: "bin-packing", goal: "best", small: 12, large: 26 },
  { name: "cargo", goal: "best", small: 15, large: 30 },
  { name: "costas", goal: "all", small: 6, large: 10 },
  { name: "digits", goal: "all", small: 4, large: 6 },
  { name: "golomb", goal: "best", small: 6, large: 9 },
  { name: "job-shop", goal: "best", small: 5, large: 13 },
  { name: "langford", goal: "all", small: 6, large: 11 },
  { name: "layout", goal: "best", small: 6, large: 9 },
  { name: "magic-sequence", goal: "all", small: 12, large: 70 },
  { name: "open-stacks", goal: "best", small: 7, large: 13 },
  { name: "project", goal: "best", small: 10, large: 17 },
  { name: "quasigroup", goal: "one", small: 8, large: 9 },
  { name: "queens", goal: "all", small: 8, large: 12 },
  { name: "roster", goal: "best", small: 4, large: 9 },
  { name: "seating", goal: "best", small: 8, large: 11 },
  { name: "still-life", goal: "best", small: 4, large: 7 },
  { name: "strip-packing", goal: "best", small: 5, large: 7 },
  { name: "tardiness", goal: "best", small: 7, large: 12 },
  { name: "tour", goal: "best", small: 8, large: 16 },
  { name: "triples", goal: "all", small: 7, large: 9 },
  { name: "warehouses", goal: "best", small: 8, large: 20 },
];

export function pathOf({ name }: Pick<Case, "name">): string {
  return join(import.meta.dirname, `${name}.mzn`);
}
