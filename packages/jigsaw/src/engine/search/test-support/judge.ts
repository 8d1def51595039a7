import { createSearch } from "../search.js";
import type { CodedPuzzle, SearchOutcome } from "../types.js";

// Slow, obvious judges, which share no code with the search.

export interface Run {
  readonly outcome: SearchOutcome;
  /** The side that faces up in each cell, or −1. */
  readonly poses: number[];
  /** The cells in the order in which they were given out. */
  readonly order: number[];
}

function codeFacing({ sides }: CodedPuzzle, pose: number, direction: number): number {
  return sides[4 * Math.floor(pose / 4) + ((pose + direction) % 4)];
}

function fits(puzzle: CodedPuzzle, poses: readonly number[], cell: number, pose: number): boolean {
  const { width, height, firstPaired, firstPieceFixed } = puzzle;
  if (firstPieceFixed && (cell === 0) !== pose < 4) return false;
  return [0, 1, 2, 3].every((direction) => {
    const x = (cell % width) + [0, 1, 0, -1][direction];
    const y = Math.floor(cell / width) + [-1, 0, 1, 0][direction];
    const code = codeFacing(puzzle, pose, direction);
    if (x < 0 || y < 0 || x >= width || y >= height) return code === 0;
    const neighbour = poses[y * width + x];
    const mate = code < firstPaired ? code : code ^ 1;
    return code !== 0 && (neighbour < 0 || codeFacing(puzzle, neighbour, direction + 2) === mate);
  });
}

/** Runs a search for at most `slices`, and throws at a placement that breaks a rule or a false claim to be whole. */
export function solve(puzzle: CodedPuzzle, seed = 0, slices = 20_000): Run {
  const search = createSearch(puzzle, seed);
  const poses = new Array<number>(puzzle.width * puzzle.height).fill(-1);
  const used = new Set<number>();
  const order: number[] = [];
  for (let slice = 0; ; slice++) {
    const outcome = slice < slices ? search.advance() : search.stop();
    const { pieces, cells, turns } = search.take(Number.POSITIVE_INFINITY);
    for (const [at, cell] of cells.entries()) {
      const pose = 4 * pieces[at] + ((4 - turns[at]) % 4);
      if (poses[cell] !== -1 || used.has(pieces[at]) || !fits(puzzle, poses, cell, pose)) {
        throw new Error(`piece ${pieces[at]} does not belong in cell ${cell}`);
      }
      poses[cell] = pose;
      used.add(pieces[at]);
      order.push(cell);
    }
    if (!outcome) continue;
    if ((outcome.status === "complete") !== (order.length === poses.length)) {
      throw new Error(`${outcome.status} with ${order.length} of ${poses.length} pieces`);
    }
    return { outcome, poses, order };
  }
}

/** The number of assemblies, as `Uniqueness` counts them, or 2 if there are more. */
export function countAssemblies(puzzle: CodedPuzzle): number {
  const pieces = puzzle.width * puzzle.height;
  const poses = new Array<number>(pieces).fill(-1);
  const used = new Array<boolean>(pieces).fill(false);
  const found = new Set<string>();
  const fill = (cell: number): void => {
    if (cell === pieces) found.add(signatureOf(puzzle, poses));
    for (let pose = 0; cell < pieces && pose < 4 * pieces && found.size < 2; pose++) {
      const piece = Math.floor(pose / 4);
      if (used[piece] || !fits(puzzle, poses, cell, pose)) continue;
      [poses[cell], used[piece]] = [pose, true];
      fill(cell + 1);
      [poses[cell], used[piece]] = [-1, false];
    }
  };
  fill(0);
  return found.size;
}

/** Names an assembly by its pieces and their codes, alike in every rotation of the board. */
function signatureOf(puzzle: CodedPuzzle, poses: readonly number[]): string {
  const { width, height } = puzzle;
  let rows = Array.from({ length: height }, (_, y) => poses.slice(y * width, (y + 1) * width));
  const views: string[] = [];
  for (let quarters = 0; quarters < 4; quarters++) {
    const describe = (pose: number): number[] => [
      Math.floor(pose / 4),
      ...[0, 1, 2, 3].map((direction) => codeFacing(puzzle, pose, direction + 4 - quarters)),
    ];
    views.push(JSON.stringify(rows.map((row) => row.map(describe))));
    const upsideDown = rows.toReversed();
    rows = rows[0].map((_, x) => upsideDown.map((row) => row[x]));
  }
  return views.sort()[0];
}
