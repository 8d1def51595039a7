// The library, published as `puzzled/jigsaw`.
export type { Cell, Failure, Suspect } from "./assemble/failure.js";
export {
  type Batch,
  type Header,
  type Progress,
  type ReconstructionEvent,
  type ReconstructOptions,
  reconstruct,
  type Summary,
} from "./assemble/reconstruct.js";
export { type Solution, solve } from "./assemble/solve.js";
export type { Resume } from "./assemble/token.js";
export { checkPlacements, type Fault, type FaultKind, type PlacementColumns, type Verdict } from "./check/checker.js";
export { checkPlacementsFile } from "./check/placements-file.js";
export { drawAssembly, drawPieces } from "./drawing.js";
export { type GeneratedPuzzle, generatePuzzle, type Origin, type Recipe } from "./generate/index.js";
export type { Bounds, JigsawLimits, Size } from "./limits.js";
export { type DecodeOptions, decodePicture, encodePgm, encodePng, type GreyPicture } from "./picture/index.js";
export type { Placements } from "./puzzle/board.js";
export type { Piece, Puzzle } from "./puzzle/puzzle.js";
export type { FileSource } from "./read/lines.js";
export type { ReadOptions } from "./read/options.js";
export { createPuzzle, type PieceList } from "./read/piece-list.js";
export { readPuzzle } from "./read/read-puzzle.js";
export type { Uniqueness } from "./search/index.js";
