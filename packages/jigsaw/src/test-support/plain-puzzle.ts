// Puzzles as plain strings, with slow and obvious code to judge the engine by.
import { Random } from "@puzzled/runtime";
import type { PackedPieces, Piece, PlacementColumns, Puzzle } from "../index.js";

export interface PlainPuzzle {
  width: number;
  height: number;
  pieces: { sides: string[]; grey: number }[];
}

/** Philippe Chassignet's example (École polytechnique). Its greys count the cells in reading order. */
export const EXAMPLE = `3 3 10
========== =-+=+=+--= =-=+=+==-= ========== 0
==+=---++= ========== =+=--===+= ==++-===-= 5
=-==+=+=-= =+===-=+-= ==--=-+++= ========== 3
=+++-=--== =+=-==-+== ========== ========== 6
=====+==-= ========== ========== =++---=+== 2
=+--=++=-= =-===-++== ==--+-=++= =-+=-===+= 4
========== ========== =+==+-+--= =+===--=+= 8
=--+=+=+-= ========== =-==+===== =-=++=--+= 1
=--+-+==+= ========== ==+-==-=+= =++=-+--== 7
`;

export const EXAMPLE_PLACEMENTS = {
  piece: [0, 7, 4, 2, 5, 1, 3, 8, 6],
  x: [0, 1, 2, 0, 1, 2, 0, 1, 2],
  y: [0, 0, 0, 1, 1, 1, 2, 2, 2],
  turns: [0, 3, 3, 0, 0, 0, 0, 1, 1],
  grey: [0, 1, 2, 3, 4, 5, 6, 7, 8],
};

export const reverse = (word: string): string => [...word].reverse().join("");
const isFlat = (word: string): boolean => !/[+-]/.test(word);

/** Any word but the flat one. */
export function randomWord(length: number, random: Random): string {
  const word = Array.from({ length }, () => "+=-"[random.below(3)]).join("");
  return isFlat(word) ? randomWord(length, random) : word;
}

/** A shuffled puzzle whose inner sides come from `nextWord`. Every piece is turned, the first too. */
export function cutPuzzle(
  width: number,
  height: number,
  seed: number,
  nextWord: (random: Random) => string,
): PlainPuzzle {
  const random = new Random(seed);
  const flat = "=".repeat(nextWord(random).length);
  const grid: string[][] = [];
  for (let cell = 0; cell < width * height; cell++) {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    grid.push([
      y === 0 ? flat : reverse(grid[cell - width][2]),
      x === width - 1 ? flat : nextWord(random),
      y === height - 1 ? flat : nextWord(random),
      x === 0 ? flat : reverse(grid[cell - 1][1]),
    ]);
  }
  const [first, ...rest] = grid.map((sides, cell) => {
    const turns = random.below(4);
    return { sides: sides.map((_, rank) => sides[(rank + turns) % 4]), grey: cell % 256 };
  });
  return { width, height, pieces: [first, ...random.shuffle(rest)] };
}

export function textOf({ width, height, pieces }: PlainPuzzle): string {
  const lines = pieces.map(({ sides, grey }) => `${sides.join(" ")} ${grey}\n`);
  return `${width} ${height} ${pieces[0].sides[0].length}\n${lines.join("")}`;
}

export function packedOf({ width, height, pieces }: PlainPuzzle): PackedPieces {
  const bytesOf = (word: string): number[] =>
    (word.match(/.{1,4}/g) ?? []).map((four) =>
      [...four].reduce((byte, character, at) => byte | ("=+-".indexOf(character) << (2 * at)), 0),
    );
  const bytes = pieces.flatMap(({ sides, grey }) => [...sides.flatMap(bytesOf), grey]);
  return { width, height, wordLength: pieces[0].sides[0].length, pieces: Uint8Array.from(bytes) };
}

export function piecesOf(puzzle: Puzzle): Piece[] {
  return Array.from({ length: puzzle.pieceCount }, (_, index) => puzzle.piece(index));
}

/** Whether the placements, whole or not, break no rule. */
export function obeysRules({ width, height, pieces }: PlainPuzzle, placements: PlacementColumns): boolean {
  const facing = new Map<string, string[]>();
  const used = new Set<number>();
  for (let at = 0; at < placements.piece.length; at++) {
    const [piece, x, y, turns] = [placements.piece[at], placements.x[at], placements.y[at], placements.turns[at]];
    if (!pieces[piece] || x >= width || y >= height || turns > 3 || used.has(piece) || facing.has(`${x},${y}`))
      return false;
    if ((piece === 0) !== (x === 0 && y === 0)) return false;
    if (placements.grey && placements.grey[at] !== pieces[piece].grey) return false;
    const sides: string[] = [];
    for (const [rank, word] of pieces[piece].sides.entries()) sides[(rank + turns) % 4] = word;
    const around = [
      [x, y - 1],
      [x + 1, y],
      [x, y + 1],
      [x - 1, y],
    ];
    for (const [direction, [nx, ny]] of around.entries()) {
      if (isFlat(sides[direction]) !== (nx < 0 || ny < 0 || nx === width || ny === height)) return false;
      const neighbour = facing.get(`${nx},${ny}`);
      if (neighbour && neighbour[(direction + 2) % 4] !== reverse(sides[direction])) return false;
    }
    used.add(piece);
    facing.set(`${x},${y}`, sides);
  }
  return true;
}

export function inChunks(bytes: Uint8Array, size: number): Uint8Array[] {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
}

/** Columns as plain arrays, to compare and to change. */
export function plainColumns<T extends object>(columns: T): Record<string, number[]> {
  return Object.fromEntries(Object.keys(EXAMPLE_PLACEMENTS).map((name) => [name, Array.from(columns[name])]));
}
