import { type ErrorFacts, InputError, option } from "@puzzled/runtime";
import type { EncodingOption } from "@puzzled/text";
import type { Bounds, Size } from "../engine/limits.js";
import type { Shape } from "../engine/puzzle/puzzle.js";

export interface ReadOptions extends Bounds, EncodingOption {
  /** The size of an edge-matching board whose file has no header. Otherwise it must match the puzzle's own. */
  size?: Size;
  /** Lets any corner piece lie at the top left, not only the first piece. */
  anyFirstPiece?: boolean;
  /** Accepts a puzzle whose pieces may be lost, stray or misread, and has it rebuilt and checked as such. */
  damaged?: boolean;
}

export function shapeOf({ width, height }: Size, wordLength: number, options: ReadOptions): Shape {
  return { width, height, wordLength, firstPieceFixed: !options.anyFirstPiece, damaged: options.damaged ?? false };
}

export function checkSameSize(own: Size, { size }: ReadOptions, origin: ErrorFacts): void {
  if (!size || (size.width === own.width && size.height === own.height)) return;
  const value = `${own.width}×${own.height}`;
  const expected = `${size.width}×${size.height}`;
  const message = `the puzzle says it is ${value}, but the size given with it (${option("size")}) is ${expected}`;
  throw new InputError("SIZE_MISMATCH", message, { ...origin, value, expected });
}
