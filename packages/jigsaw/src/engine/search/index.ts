// The search for puzzles with repeated codes. The terms that its files share:
//   code      a side's word as an integer (types.ts)
//   pose      a piece in one of its four rotations (pose.ts)
//   kind      a set of pieces that are equal up to rotation (kinds.ts)
//   misfit    a pair of facing sides that do not fit
//   backbone  the placements that every assembly has, and so the only ones that are streamed before the end
//
// search.ts first counts the codes (census.ts). If the counts allow an assembly, assembler.ts runs a portfolio:
//   prober.ts       extends the backbone, by refuting all but one candidate of a cell with short searches
//   exhaustive.ts   backjumps over the whole board, which makes the search complete
//   greedy-fill.ts  fills boards with few codes, and min-conflicts.ts repairs the last misfits
//   strip.ts        lays a board one piece wide as an Eulerian trail
// Otherwise it solves a relaxation of the puzzle (relaxation.ts), from which diagnosis.ts finds the pieces to blame.
export { createSearch, searchBytes } from "./search.js";
export type { CodedPuzzle, PlacedPieces, Search, SearchFailure, SearchOutcome, Uniqueness } from "./types.js";
