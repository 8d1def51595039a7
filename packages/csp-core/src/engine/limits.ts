import { defineLimits, type LimitValues } from "@puzzled/runtime";

export const CSP_LIMITS = defineLimits({
  maxVariables: { default: 2 ** 24, unit: "variables", description: "the variables of a constraint model" },
  maxModelBytes: {
    default: 2 ** 30,
    unit: "bytes",
    description: "the estimated size of a constraint model with its lists and repetitions written out",
  },
  maxFileBytes: { default: 2 ** 28, unit: "bytes", description: "a text file, after gzip is undone" },
  maxSudokuBytes: { default: 2 ** 20, unit: "bytes", description: "a sudoku file, after gzip is undone" },
  maxDrawingMarks: {
    default: 250_000,
    unit: "marks",
    description: "the cells, vertices and edges of an SVG board or graph",
  },
  maxTimeLimitSeconds: { default: 3600, unit: "seconds", description: "the time limit that a call may ask for" },
});

export type CspLimits = LimitValues<typeof CSP_LIMITS>;
