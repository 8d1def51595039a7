// The search for puzzles with repeated codes.
//   search.ts     takes a census, and then rebuilds the puzzle, or mends it and holds an inquest
//   assemble.ts   races the strategies, in the shares that shares.ts picks, and passes on what is final:
//     deducer.ts      places proved pieces, refuting the others with backjumper.ts
//     exhaustive.ts   backjumps over the whole board, which makes the search complete
//     sweep.ts        fills boards with few codes, helped by misfit-walk.ts
//     strip.ts        lays boards one piece wide
export { createSearch, searchBytes } from "./search.js";
export type { CodedPuzzle, PlacedPieces, Search, SearchFailure, SearchOutcome, Uniqueness } from "./types.js";
