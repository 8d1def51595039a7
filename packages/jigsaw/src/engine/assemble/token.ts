import { ConflictError, InputError, quote } from "@puzzled/runtime";
import type { PackedPuzzle } from "../puzzle/puzzle.js";

/**
 * Raise this with any change to the order of the placements, so that a stream begun on one release
 * is not resumed on another. order.test.ts fails when that is due.
 */
export const ENGINE_VERSION = 1;
/** The same for damaged puzzles, whose engine can change apart from the other. */
export const DAMAGED_ENGINE_VERSION = 1;

/** Where to take up a stream that was cut. */
export interface Resume {
  /** The number of placements already received. */
  offset: number;
  token: string;
}

/** Names all that fixes a stream's order. It guards against mistakes, and is no secret. */
export function streamToken(puzzle: PackedPuzzle, seed: number): string {
  const { fingerprint, width, wordLength, firstPieceFixed } = puzzle;
  const facts = [ENGINE_VERSION, fingerprint, width, wordLength, Number(firstPieceFixed), seed];
  if (puzzle.damaged) facts.push(puzzle.height, DAMAGED_ENGINE_VERSION);
  return facts.map((fact) => fact.toString(36)).join("-");
}

export function checkResume(resume: Resume, token: string, pieceCount: number): void {
  if (resume.token !== token) {
    throw new ConflictError(
      "TOKEN_MISMATCH",
      `the token ${quote(resume.token)} belongs to another puzzle, seed or version of the engine; start again without resuming`,
      { field: "resume.token", value: resume.token.slice(0, 60) },
    );
  }
  const { offset } = resume;
  if (Number.isInteger(offset) && offset >= 0 && offset <= pieceCount) return;
  const expected = `from 0 to ${pieceCount}`;
  const facts = { field: "resume.offset", value: offset, expected };
  throw new InputError("BAD_OFFSET", `the offset to resume at is ${offset}; expected ${expected}`, facts);
}
