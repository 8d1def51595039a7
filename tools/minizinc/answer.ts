/** What a solver printed, in FlatZinc's output protocol. */
export interface Answer {
  /** The text of each solution, in order. */
  readonly solutions: string[];
  /** Whether it claims that there are no more solutions, or no better ones. */
  readonly proved: boolean;
}

/** Makes Gecode use the standard library's decompositions. Debian's own Gecode library does not fit its MiniZinc. */
export const GECODE_FLAGS = ["--solver", "gecode", "-G", "std"];

export function parseAnswer(output: string): Answer {
  const parts = output.replace(/^%.*\n/gm, "").split("----------\n");
  return { solutions: parts.slice(0, -1), proved: /^(={10}|=====UNSATISFIABLE=====)$/m.test(parts[parts.length - 1]) };
}

/** The last solution's objective, which `--output-objective` makes part of the output. */
export function objectiveOf({ solutions }: Answer): number | undefined {
  const digits = /^_objective = (-?\d+);/m.exec(solutions.at(-1) ?? "")?.[1];
  return digits === undefined ? undefined : Number(digits);
}
