import { checkLimit, InputError } from "@puzzled/runtime";
import { checkPlacements, type PlacementColumns } from "../engine/check/checker.js";
import { type Bounds, limitsOf } from "../engine/limits.js";
import { PackedPuzzle, type Puzzle } from "../engine/puzzle/puzzle.js";
import { drawAssembled, drawLoose } from "./svg.js";
import type { DrawablePuzzle } from "./types.js";

/** A piece counts once for each this many characters of a word, since its outline grows with them. */
const CHARACTERS_PER_DRAWN_PIECE = 256;

export function checkDrawable({ pieceCount, wordLength }: Puzzle, bounds: Bounds): void {
  const weight = Math.ceil(wordLength / CHARACTERS_PER_DRAWN_PIECE);
  const what = `the number of pieces to draw${weight > 1 ? `, each counting ${weight} times for its long words,` : ""}`;
  checkLimit(limitsOf(bounds), "maxDrawnPieces", pieceCount * weight, what);
}

function drawable(puzzle: Puzzle, bounds: Bounds): DrawablePuzzle {
  const packed = PackedPuzzle.of(puzzle);
  const { width, height, pieceCount, edgeNumbers } = packed;
  checkDrawable(puzzle, bounds);
  if (edgeNumbers) return { width, height, numbers: edgeNumbers };
  bounds.reserve?.(4 * pieceCount * puzzle.wordLength);
  const words = Array.from({ length: 4 * pieceCount }, (_, side) => packed.word(side));
  return { width, height, words, greys: Uint8Array.from(packed.greys()) };
}

/** An SVG document of the loose pieces as given, in parts to be joined. */
export function drawPieces(puzzle: Puzzle, bounds: Bounds = {}): Iterable<string> {
  return drawLoose(drawable(puzzle, bounds));
}

/** An SVG document of the placed pieces, interlocked, in parts to be joined. Cells may be left empty. */
export function drawAssembly(puzzle: Puzzle, placements: PlacementColumns, bounds: Bounds = {}): Iterable<string> {
  const pieces = drawable(puzzle, bounds);
  const [fault] = checkPlacements(puzzle, placements, bounds).faults;
  if (fault)
    throw new InputError("BAD_PLACEMENT", `the placements cannot be drawn: ${fault.message}`, { field: "placements" });
  return drawAssembled(pieces, placements);
}
