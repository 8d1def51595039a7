import { readFileSync } from "node:fs";
import { basename } from "node:path";

/** One instance, as each solver is given it, and a judge of answers that shares nothing with any of them. */
export interface Puzzle {
  readonly title: string;
  /** Names the peers' files. */
  readonly kind: "queens" | "magic" | "coloring";
  /** What follows `puzzled csp`. */
  readonly command: readonly (string | number)[];
  readonly loopArguments: readonly (string | number)[];
  /** For CP-SAT and MiniZinc. */
  readonly data: object;
  isSolvedBy(values: readonly number[]): boolean;
}

function isPermutation(values: readonly number[], first: number, count: number): boolean {
  return (
    values.length === count &&
    Int32Array.from(values)
      .sort()
      .every((value, rank) => value === first + rank)
  );
}

export function queens(n: number): Puzzle {
  return {
    title: `${n.toLocaleString("en")} queens`,
    kind: "queens",
    command: ["queens", n],
    loopArguments: [n],
    data: { n },
    isSolvedBy: (columns) =>
      isPermutation(columns, 0, n) &&
      [1, -1].every((slope) => new Set(columns.map((column, row) => column + slope * row)).size === n),
  };
}

export function magicSquare(n: number): Puzzle {
  const lines = [
    [0, n + 1],
    [n - 1, n - 1],
  ];
  for (let i = 0; i < n; i++) lines.push([i * n, 1], [i, n]);
  const isMagic = (cells: readonly number[], [first, stride]: number[]): boolean =>
    Array.from({ length: n }, (_, i) => cells[first + i * stride]).reduce((a, b) => a + b) === (n * (n * n + 1)) / 2;
  return {
    title: `${n}×${n} magic square`,
    kind: "magic",
    command: ["magic", n],
    loopArguments: [n],
    data: { n },
    isSolvedBy: (cells) => isPermutation(cells, 1, n * n) && lines.every((line) => isMagic(cells, line)),
  };
}

export function coloring(file: string, colors: number): Puzzle {
  const lines = readFileSync(file, "latin1")
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  const n = Number(lines.find(([kind]) => kind === "p")?.[2]);
  const edges = lines.filter(([kind, a, b]) => kind === "e" && a !== b).map(([, a, b]) => [Number(a), Number(b)]);
  return {
    title: `${basename(file, ".col")} in ${colors} colours`,
    kind: "coloring",
    command: ["color", file, "--colors", colors],
    loopArguments: [file, colors],
    data: { n, colors, edges },
    isSolvedBy: (values) =>
      values.length === n &&
      values.every((color) => color >= 0 && color < colors) &&
      edges.every(([a, b]) => values[a - 1] !== values[b - 1]),
  };
}
