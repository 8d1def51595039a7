import type { Placements } from "../puzzle/board.js";
import type { Puzzle } from "../puzzle/puzzle.js";
import { type Header, type ReconstructOptions, reconstruct, type Summary } from "./reconstruct.js";

export interface Solution {
  header: Header;
  /** In the order of the stream. */
  placements: Placements;
  summary: Summary;
}

const COLUMNS = ["piece", "x", "y", "turns", "grey"] as const;

/** Runs `reconstruct` to its end and gathers the events, at some 40 bytes a piece. */
export async function solve(puzzle: Puzzle, options: ReconstructOptions = {}): Promise<Solution> {
  const placements: Placements = { piece: [], x: [], y: [], turns: [], grey: [] };
  let header: Header | undefined;
  for await (const event of reconstruct(puzzle, options)) {
    if (event.kind === "header") header = event;
    if (event.kind === "batch") for (const column of COLUMNS) placements[column].push(...event[column]);
    if (event.kind === "summary" && header) return { header, placements, summary: event };
  }
  throw new Error("the reconstruction ended without a summary");
}
