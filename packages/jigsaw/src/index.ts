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
  type DamageCounts,
  type Fault,
  type FaultKind,
  type PlacementColumns,
  type Verdict,
} from "./engine/check/checker.js";
export type { Score } from "./engine/check/score.js";
export type { Seam } from "./engine/check/seams.js";
export type { DamageReport } from "./engine/damaged/report.js";
export {
  type Damage,
  type GeneratedPuzzle,
  generatePuzzle,
  type Origin,
  type Recipe,
} from "./engine/generate/index.js";
export type { Bounds, JigsawLimits, Size } from "./engine/limits.js";
export type { Placements } from "./engine/puzzle/checked-board.js";
export type { Piece, PieceName, Puzzle } from "./engine/puzzle/puzzle.js";
export type { Uniqueness } from "./engine/search/index.js";
export type { TileLayout } from "./engine/tiles/geometry.js";
export { type LayoutToScore, scoreTiles, type TileScore } from "./engine/tiles/judge/score.js";
export type { TileDraft, TileFrame } from "./engine/tiles/layout.js";
export { paintTiles } from "./engine/tiles/paint.js";
export {
  type RebuildOptions,
  rebuildTiles,
  solveTiles,
  type TileEvent,
  type TileResult,
} from "./engine/tiles/rebuild.js";
export { type ShuffledTiles, type ShuffleOptions, shuffleTiles } from "./engine/tiles/shuffle.js";
export { type ColourPicture, cutTiles, type TileSet } from "./engine/tiles/tile-set.js";
export type { FileSource } from "./formats/lines.js";
export type { ReadOptions } from "./formats/options.js";
export { type PackedPieces, unpackPuzzle } from "./formats/packed-pieces.js";
export { decodeImage, encodeImage, type ImageFormat } from "./formats/picture/colour.js";
export {
  type DecodeOptions,
  decodePicture,
  encodePgm,
  encodePng,
  type GreyPicture,
  readGreyPicture,
} from "./formats/picture/index.js";
export { readShuffledPicture, readTileFiles, type TileFile } from "./formats/picture/tile-files.js";
export { readTilePlacements } from "./formats/picture/tile-placements.js";
export { createPuzzle, type PieceList } from "./formats/piece-list.js";
export { answerChunks, checkPlacementsFile } from "./formats/placements-file.js";
export { readPuzzle } from "./formats/read-puzzle.js";
export { drawAssembly, drawPieces } from "./render/drawing.js";
