// The library, published as `puzzled/jigsaw`.
export { InputError } from "@puzzled/runtime";
export type { Cell, Failure, Suspect } from "./engine/assemble/failure.js";
export {
  type Batch,
  type Header,
  type Progress,
  type ReconstructionEvent,
  type ReconstructOptions,
  reconstruct,
  type Summary,
} from "./engine/assemble/reconstruct.js";
export { type Solution, solve } from "./engine/assemble/solve.js";
export type { Resume } from "./engine/assemble/token.js";
export {
  checkPlacements,
  type Fault,
  type FaultKind,
  type PlacementColumns,
  type Verdict,
} from "./engine/check/checker.js";
export { type GeneratedPuzzle, generatePuzzle, type Origin, type Recipe } from "./engine/generate/index.js";
export type { Bounds, JigsawLimits, Size } from "./engine/limits.js";
export type { Placements } from "./engine/puzzle/checked-board.js";
export type { Piece, Puzzle } from "./engine/puzzle/puzzle.js";
export type { Uniqueness } from "./engine/search/index.js";
export type { FileSource } from "./formats/lines.js";
export type { ReadOptions } from "./formats/options.js";
export { type DecodeOptions, decodePicture, encodePgm, encodePng, type GreyPicture } from "./formats/picture/index.js";
export { createPuzzle, type PieceList } from "./formats/piece-list.js";
export { checkPlacementsFile } from "./formats/placements-file.js";
export { readPuzzle } from "./formats/read-puzzle.js";
export { drawAssembly, drawPieces } from "./render/drawing.js";
