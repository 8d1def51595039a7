import { type Placements, placementsIn } from "../puzzle/checked-board.js";
import type { Puzzle } from "../puzzle/puzzle.js";
import { type Batch, type Header, type ReconstructOptions, reconstruct, type Summary } from "./reconstruct.js";

export interface Solution {
  header: Header;
  /** In the order of the stream. */
  placements: Placements;
  summary: Summary;
}

const COLUMNS = ["piece", "x", "y", "turns", "grey"] as const;

/** Runs `reconstruct` from start to end, and gathers the events. */
export async function solve(puzzle: Puzzle, options: Omit<ReconstructOptions, "resume"> = {}): Promise<Solution> {
  const batches: Batch[] = [];
  let header: Header | undefined;
  for await (const event of reconstruct(puzzle, { ...options, resume: undefined })) {
    if (event.kind === "header") header = event;
    if (event.kind === "batch") batches.push(event);
    if (event.kind === "summary" && header)
      return { header, placements: joined(batches, event.placed), summary: event };
  }
  throw new Error("the reconstruction ended without a summary");
}

function joined(batches: Batch[], count: number): Placements {
  const placements = placementsIn(count);
  for (const batch of batches) for (const column of COLUMNS) placements[column].set(batch[column], batch.offset);
  return batches[0]?.id ? { ...placements, id: batches.flatMap(({ id = [] }) => id) } : placements;
}
