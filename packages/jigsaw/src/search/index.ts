export type { CodedPuzzle, PlacedPieces, Search, SearchFailure, SearchOutcome, Uniqueness } from "./types.js";
