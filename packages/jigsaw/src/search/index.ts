export { createSearch, searchBytes } from "./search.js";
export type { CodedPuzzle, PlacedPieces, Search, SearchFailure, SearchOutcome, Uniqueness } from "./types.js";
