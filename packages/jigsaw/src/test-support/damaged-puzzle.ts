// Damaged puzzles as plain strings, with the true place of every piece.
import { Random } from "@puzzled/runtime";
import type { PlacementColumns } from "../index.js";
import { type PlainPuzzle, reverse } from "./plain-puzzle.js";

/** A piece, and where it lay after `turns` quarter turns. A stray has no `home`. */
export interface KnownPiece {
  sides: string[];
  grey: number;
  home?: { x: number; y: number; turns: number };
}

export interface KnownPuzzle extends PlainPuzzle {
  pieces: KnownPiece[];
}

type NextWord = (random: Random) => string;

/** The pieces of a whole puzzle in reading order, each turned at random. */
export function cutInOrder(width: number, height: number, nextWord: NextWord, random: Random): KnownPiece[] {
  const flat = "=".repeat(nextWord(random).length);
  const grid: string[][] = [];
  return Array.from({ length: width * height }, (_, cell) => {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    const upright = [
      y === 0 ? flat : reverse(grid[cell - width][2]),
      x === width - 1 ? flat : nextWord(random),
      y === height - 1 ? flat : nextWord(random),
      x === 0 ? flat : reverse(grid[cell - 1][1]),
    ];
    grid.push(upright);
    const turns = random.below(4);
    return {
      sides: upright.map((_, rank) => upright[(rank + turns) % 4]),
      grey: random.below(256),
      home: { x, y, turns },
    };
  });
}

/** The word with `count` characters changed, the same one perhaps twice. */
export function misread(word: string, count: number, random: Random): string {
  const characters = [...word];
  for (let left = count; left > 0; left--) {
    const at = random.below(word.length);
    characters[at] = "+=-".replace(characters[at], "")[random.below(2)];
  }
  return characters.join("");
}

export interface Harm {
  /** The chance that a piece is lost, or a test of its cell. */
  lost?: number | ((x: number, y: number) => boolean);
  /** Each is a share of the board: pieces of a second puzzle, and copies of this one's with a grey of their own. */
  strays?: number;
  copies?: number;
  /** The chance that a side is misread, and in how many characters. */
  misread?: number;
  wrongCharacters?: number;
}

/** The top left piece comes first, unless it is lost. */
export function damagedPuzzle(
  width: number,
  height: number,
  nextWord: NextWord,
  harm: Harm,
  seed: number,
): KnownPuzzle {
  const { lost = 0, strays = 0, copies = 0, wrongCharacters = 1 } = harm;
  const random = new Random(seed);
  const whole = cutInOrder(width, height, nextWord, random);
  const kept = whole.filter(
    (_, cell) => !(typeof lost === "number" ? random.fraction() < lost : lost(cell % width, Math.floor(cell / width))),
  );
  const some = (pieces: KnownPiece[], share: number): KnownPiece[] =>
    random
      .shuffle([...pieces])
      .slice(0, Math.round(share * whole.length))
      .map(({ sides, grey }) => ({ sides, grey: grey ^ 1 }));
  const extra = [...some(cutInOrder(width, height, nextWord, random), strays), ...some(kept, copies)];
  const first = kept[0] === whole[0] ? kept.splice(0, 1) : [];
  const pieces = [...first, ...random.shuffle([...kept, ...extra])].map((piece) => ({
    ...piece,
    sides: piece.sides.map((word) =>
      random.fraction() < (harm.misread ?? 0) ? misread(word, wrongCharacters, random) : word,
    ),
  }));
  return { width, height, pieces };
}

/**
 * Counts the pieces that lie where they were cut from, and the others. If the top left piece is lost, or the solver
 * says that it could not tell which way is up, the best turn of the whole board counts.
 */
export function scoreOf(
  { width, height, pieces }: KnownPuzzle,
  placements: PlacementColumns,
  isUpright = true,
): { right: number; wrong: number; truePieces: number } {
  const firstHome = pieces[0].home;
  const boardTurns =
    isUpright && firstHome?.x === 0 && firstHome.y === 0 ? [0] : width === height ? [0, 1, 2, 3] : [0, 2];
  const isRight = (at: number, quarters: number): boolean => {
    const { home } = pieces[placements.piece[at]];
    const [x, y] = [placements.x[at], placements.y[at]];
    const cell = [
      [x, y],
      [height - 1 - y, x],
      [width - 1 - x, height - 1 - y],
      [y, width - 1 - x],
    ][quarters];
    return home?.x === cell[0] && home.y === cell[1] && home.turns === (placements.turns[at] + quarters) % 4;
  };
  const all = Array.from(placements.piece, (_, at) => at);
  const right = Math.max(...boardTurns.map((quarters) => all.filter((at) => isRight(at, quarters)).length));
  return { right, wrong: all.length - right, truePieces: pieces.filter(({ home }) => home).length };
}
