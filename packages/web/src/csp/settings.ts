import { Algorithm } from "@puzzled/api/csp";

export type Kind = "queens" | "magic" | "sudoku" | "coloring" | "model";

export interface Settings {
  kind: Kind;
  queens: number;
  magicSide: number;
  sudoku: string;
  /** These two are empty unless the sudoku's text leaves a doubt. */
  boxWidth: string;
  symbols: string;
  graph: "map" | "dimacs";
  regions: number;
  dimacs: string;
  colors: number;
  model: string;
  /** The numbers and arrays that the model uses by name. It may be empty. */
  data: string;
  algorithms: readonly [Algorithm, Algorithm];
  seed: number;
  timeLimitSeconds: number;
}

export const ALGORITHMS = [
  { value: Algorithm.MIN_CONFLICTS, label: "Min-conflicts" },
  { value: Algorithm.ANNEALING, label: "Annealing" },
  { value: Algorithm.TABU, label: "Tabu" },
  { value: Algorithm.COMPLETE, label: "Complete" },
  { value: Algorithm.AUTO, label: "Auto" },
];

export function algorithmName(algorithm: Algorithm): string {
  return ALGORITHMS.find(({ value }) => value === algorithm)?.label ?? "";
}

const SUDOKU = `. 1 4 8 . . . . .
. . 3 . . . 9 . .
5 . . 4 . . . . 1
. 4 . 5 9 . . 6 .
1 . 6 . . . 5 . 3
. 5 . . 8 1 . 9 .
4 . . . . 2 . . 9
. . 7 . . . 6 . .
. . . . . 8 4 1 .
`;

const DIMACS = `c A wheel with seven spokes
p edge 8 14
${[1, 2, 3, 4, 5, 6, 7].map((rim) => `e ${rim} ${(rim % 7) + 1}\ne ${rim} 8\n`).join("")}`;

const MODEL = `{
  "variables": [{
    "name": "seat", "shape": [4, 6],
    "min": 1, "max": 24
  }],
  "constraints": [{
    "name": "each guest once",
    "allDifferent": {
      "variables": ["seat"]
    }
  }, {
    "name": "even tables",
    "forEach": ["t in 0..3"],
    "linear": {
      "variables": ["seat[t]"],
      "equalTo": 75
    }
  }, {
    "name": "strangers adjacent",
    "forEach": ["t in 0..3", "s in 0..4"],
    "expression":
      "abs(seat[t][s] - seat[t][s+1]) > 9"
  }]
}
`;

export const FIRST_SETTINGS: Settings = {
  kind: "magic",
  queens: 24,
  magicSide: 12,
  sudoku: SUDOKU,
  boxWidth: "",
  symbols: "",
  graph: "map",
  regions: 400,
  dimacs: DIMACS,
  colors: 4,
  model: MODEL,
  data: "",
  algorithms: [Algorithm.MIN_CONFLICTS, Algorithm.ANNEALING],
  seed: 0,
  timeLimitSeconds: 10,
};
