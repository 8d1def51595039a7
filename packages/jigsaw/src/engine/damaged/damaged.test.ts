import { Random, Stop } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import {
  answerChunks,
  checkPlacements,
  checkPlacementsFile,
  createPuzzle,
  drawAssembly,
  drawPieces,
  generatePuzzle,
  readPuzzle,
  reconstruct,
  solve,
} from "../../index.js";
import { damagedPuzzle, misread, scoreOf } from "../../test-support/damaged-puzzle.js";
import {
  EXAMPLE,
  EXAMPLE_PLACEMENTS,
  piecesOf,
  plainColumns,
  randomWord,
  reverse,
  textOf,
} from "../../test-support/plain-puzzle.js";
import { PackedPuzzle } from "../puzzle/puzzle.js";
import { SideWords } from "../puzzle/side-words.js";

const DAMAGED = { damaged: true };
const SOME_OF_EACH = { lost: 0.1, strays: 0.2, misread: 0.5 };
const wordsOf = (length) => (random) => randomWord(length, random);
const wrongIn = (word, other) => [...word].filter((character, at) => character !== other[at]).length;

function codesOf(count) {
  const source = new Random(count);
  const pool = Array.from({ length: count / 2 }, () => randomWord(24, source)).flatMap((word) => [word, reverse(word)]);
  return (random) => pool[random.below(count)];
}

/** Runs of one character, as on a smooth contour. Such words are far more alike than random ones. */
function smoothWord(random) {
  let word = "=";
  while (word.length < 24) word += random.below(4) === 0 ? "+=-"[random.below(3)] : word.at(-1);
  return /[+-]/.test(word) ? word : smoothWord(random);
}

async function rebuild(known) {
  const puzzle = createPuzzle(known, DAMAGED);
  const { placements, summary } = await solve(puzzle);
  expect(checkPlacements(puzzle, placements).faults).toEqual([]);
  return { placements, summary, ...scoreOf(known, placements, !summary.damage.mayBeTurned) };
}

describe("on 64×64 pieces with random words of 24", () => {
  it.each([{ lost: 0.1 }, { strays: 0.2 }, { misread: 0.5 }, SOME_OF_EACH])(
    "99 in 100 are placed and none wrongly, with %j",
    async (harm) => {
      for (const seed of [1, 2]) {
        const known = damagedPuzzle(64, 64, wordsOf(24), harm, seed);
        const { placements } = await solve(createPuzzle(known, DAMAGED));
        const { right, wrong, truePieces } = scoreOf(known, placements);
        expect(wrong).toBe(0);
        expect(right / truePieces).toBeGreaterThan(0.99);
      }
    },
  );
});

describe("no piece is placed wrongly", () => {
  it.each([
    ["a wide board", 60, 9, wordsOf(24), SOME_OF_EACH, 0.97],
    ["a tall board with long words", 9, 40, wordsOf(101), { ...SOME_OF_EACH, wrongCharacters: 5 }, 0.97],
    ["a strip", 1, 120, wordsOf(24), { strays: 0.1, misread: 0.2 }, 1],
    ["every side misread twice", 24, 24, wordsOf(24), { misread: 1, wrongCharacters: 2 }, 0.9],
    ["a third lost", 32, 32, wordsOf(24), { lost: 0.3 }, 0.9],
    ["a whole second puzzle mixed in", 16, 16, wordsOf(24), { strays: 1 }, 1],
    [
      "a second puzzle that has lost fewer pieces",
      20,
      20,
      wordsOf(24),
      { lost: (x, y) => x === 7 && y < 9 && y > 3, strays: 1 },
      1,
    ],
    ["a column lost", 24, 16, wordsOf(24), { lost: (x) => x === 9, strays: 0.1 }, 1],
    ["the whole border lost", 12, 12, wordsOf(24), { lost: (x, y) => x % 11 === 0 || y % 11 === 0 }, 1],
    ["a corner cut off", 12, 12, wordsOf(24), { lost: (x, y) => x + y === 18 }, 1],
    ["the first piece cut off", 20, 20, wordsOf(24), { lost: (x, y) => x + y === 1 }, 1],
    ["copies with other greys", 20, 20, wordsOf(24), { copies: 0.1, misread: 0.1 }, 0.85],
    ["short words", 24, 24, wordsOf(8), { lost: 0.05, misread: 0.05 }, 0.9],
    ["smooth contours", 24, 24, smoothWord, { lost: 0.05, misread: 0.05 }, 0.9],
    ["repeated codes", 24, 24, codesOf(1000), { lost: 0.03 }, 0.9],
    ["codes too few to tell anything", 6, 6, codesOf(6), { lost: 0.05 }, 0],
  ])("with %s", async (_, width, height, nextWord, harm, least) => {
    for (const seed of [1, 2, 3]) {
      const { right, wrong, truePieces } = await rebuild(damagedPuzzle(width, height, nextWord, harm, seed));
      expect(wrong).toBe(0);
      expect(right / truePieces).toBeGreaterThanOrEqual(least);
    }
  });

  it("when repeated codes leave every corner in doubt, since the first piece still shows which way is up", async () => {
    const known = damagedPuzzle(32, 32, codesOf(1200), { lost: (x, y) => x % 6 === 3 && y % 5 === 2 }, 1);
    expect(await rebuild(known)).toMatchObject({ wrong: 0, summary: { damage: { mayBeTurned: false } } });
  });

  it("when an island could lie in several ways", async () => {
    const isMoat = (x, y) => Math.max(Math.abs(x - 7), Math.abs(y - 7)) === 2;
    const { right, wrong, summary } = await rebuild(damagedPuzzle(15, 15, wordsOf(24), { lost: isMoat }, 1));
    expect([right, wrong, summary.damage.leftoverPieces.length]).toEqual([225 - 25, 0, 9]);
  });

  it("when two puzzles are mixed and neither has its first piece", async () => {
    const halves = [1, 2].map((seed) => damagedPuzzle(9, 9, wordsOf(24), { lost: (x, y) => x + y === 0 }, seed).pieces);
    const pieces = halves.flat().sort((a, b) => Math.abs(a.home.x - 4) - Math.abs(b.home.x - 4));
    expect((await rebuild({ width: 9, height: 9, pieces })).summary).toMatchObject({ outcome: "partial", placed: 0 });
  });

  it("when the header is too small for the pieces", async () => {
    const { pieces } = damagedPuzzle(20, 20, wordsOf(24), {}, 1);
    expect((await rebuild({ width: 12, height: 12, pieces })).summary.placed).toBeLessThanOrEqual(1);
  });
});

describe("the example", () => {
  const LINES = EXAMPLE.trimEnd().split("\n");

  it("is whole without damage", async () => {
    const { placements, summary } = await solve(await readPuzzle(EXAMPLE, DAMAGED));
    expect(plainColumns(placements)).toEqual(EXAMPLE_PLACEMENTS);
    expect(summary).toMatchObject({
      outcome: "complete",
      damage: { emptyCells: [], leftoverPieces: [], differingSeams: [] },
    });
  });

  it.each(EXAMPLE_PLACEMENTS.piece.map((piece, cell) => [piece, cell]))(
    "is upright without piece %i",
    async (piece, cell) => {
      const { placements, summary } = await solve(await readPuzzle(LINES.toSpliced(1 + piece, 1).join("\n"), DAMAGED));
      expect([...placements.grey]).toEqual(EXAMPLE_PLACEMENTS.grey.toSpliced(cell, 1));
      expect(summary).toMatchObject({ outcome: "partial", placed: 8 });
      expect(summary.damage).toMatchObject({
        emptyCells: [{ x: cell % 3, y: Math.floor(cell / 3) }],
        mayBeTurned: false,
      });
    },
  );

  it("keeps one of two lines that are the same, and neither if their greys differ", async () => {
    const leftOver = async (line) =>
      (await solve(await readPuzzle(`${EXAMPLE}\n${line}`, DAMAGED))).summary.damage.leftoverPieces;
    expect(await leftOver(LINES[6])).toHaveLength(1);
    expect(await leftOver(`${LINES[6]}4`)).toEqual([
      { piece: 5, line: 7 },
      { piece: 9, line: 12 },
    ]);
  });

  it("is drawn with its strays and its gaps", async () => {
    const puzzle = await readPuzzle(`${EXAMPLE}${LINES[6]}4`, DAMAGED);
    expect([...drawPieces(puzzle)].join("").match(/<polygon/g)).toHaveLength(10);
    expect([...drawAssembly(puzzle, (await solve(puzzle)).placements)].join("")).toContain("8 of 9 pieces");
  });
});

describe("the report", () => {
  it("names the cells, pieces and seams that a plain count finds", async () => {
    const known = damagedPuzzle(14, 11, wordsOf(25), SOME_OF_EACH, 4);
    const { placements, summary } = await solve(await readPuzzle(textOf(known), DAMAGED));
    const grid = Array.from({ length: 11 }, () => Array(14).fill(null));
    placements.piece.forEach((piece, at) => {
      grid[placements.y[at]][placements.x[at]] = [0, 1, 2, 3].map(
        (direction) => known.pieces[piece].sides[(direction - placements.turns[at]) & 3],
      );
    });
    const cells = grid.flatMap((row, y) => row.map((sides, x) => ({ sides, x, y })));
    const seams = cells.flatMap(({ sides, x, y }) =>
      [grid[y - 1]?.[x], grid[y][x + 1], grid[y + 1]?.[x], grid[y][x - 1]].flatMap((other, direction) => {
        if (!sides || other === null || (other && direction % 3 === 0)) return [];
        const wrongCharacters = wrongIn(sides[direction], other ? reverse(other[direction ^ 2]) : "=".repeat(25));
        return wrongCharacters > 0 ? [{ x, y, direction, wrongCharacters }] : [];
      }),
    );
    expect(seams.length).toBeGreaterThan(100);
    expect(summary.damage).toMatchObject({
      emptyCells: cells.filter(({ sides }) => !sides).map(({ x, y }) => ({ x, y })),
      leftoverPieces: known.pieces.flatMap((_, piece) =>
        placements.piece.includes(piece) ? [] : [{ piece, line: piece + 2 }],
      ),
      differingSeams: seams,
    });
  });

  it("keeps a piece with one garbled side, inside or on the border", async () => {
    const known = damagedPuzzle(6, 6, wordsOf(24), {}, 1);
    for (const [x, y] of [
      [3, 3],
      [2, 0],
    ]) {
      const { sides, home } = known.pieces.find(({ home }) => home.x === x && home.y === y);
      sides[-home.turns & 3] = "+-".repeat(12);
    }
    const { right, summary } = await rebuild(known);
    expect([right, summary.outcome]).toEqual([36, "complete"]);
    expect(summary.damage.differingSeams).toMatchObject([
      { x: 2, y: 0, direction: 0 },
      { x: 3, y: 2, direction: 2 },
    ]);
  });

  it("says when the picture may be turned", async () => {
    const known = damagedPuzzle(10, 10, wordsOf(24), { lost: (x, y) => x % 9 === 0 && y === 0 }, 1);
    expect(await rebuild(known)).toMatchObject({ right: 98, summary: { damage: { mayBeTurned: true } } });
  });
});

it("proves the assembly of an undamaged puzzle whose codes repeat too often for the evidence", async () => {
  expect(await rebuild(damagedPuzzle(12, 12, codesOf(60), {}, 1))).toMatchObject({ right: 144, wrong: 0 });
});

it("takes many more pieces than cells, up to the limit", async () => {
  const known = damagedPuzzle(3, 3, wordsOf(24), {}, 1);
  const random = new Random(2);
  const strays = Array.from({ length: 1500 }, () => ({
    sides: [0, 1, 2, 3].map(() => randomWord(24, random)),
    grey: 7,
  }));
  const plain = { ...known, pieces: [...known.pieces, ...strays].map(({ sides, grey }) => ({ sides, grey })) };
  const puzzle = await readPuzzle(textOf(plain), DAMAGED);
  expect(piecesOf(puzzle)).toEqual(plain.pieces);
  expect((await solve(puzzle)).summary).toMatchObject({
    outcome: "complete",
    damage: { leftoverPieces: { length: 1500 } },
  });
  await expect(readPuzzle(textOf(plain), { ...DAMAGED, limits: { maxPieces: 1000 } })).rejects.toMatchObject({
    reason: "LIMIT_EXCEEDED",
  });
  await expect(readPuzzle("3 3 10\n", DAMAGED)).rejects.toMatchObject({ reason: "WRONG_PIECE_COUNT" });
});

it("compares packed words as their characters compare", () => {
  const random = new Random(1);
  for (const length of [1, 2, 7, 24, 31, 32, 33, 63, 65, 100]) {
    const word = randomWord(length, random);
    const sides = [word, misread(word, 2, random), reverse(misread(word, 3, random)), randomWord(length, random)];
    const words = new SideWords(PackedPuzzle.of(createPuzzle({ width: 1, height: 1, pieces: [{ sides, grey: 0 }] })));
    expect(sides.map((_, side) => [words.difference(0, side), words.mismatch(0, side), words.marks(side)])).toEqual(
      sides.map((other) => [wrongIn(word, other), wrongIn(word, reverse(other)), wrongIn(other, "=".repeat(length))]),
    );
  }
});

describe("a generated puzzle", () => {
  const generated = generatePuzzle({
    picture: { width: 150, height: 130 },
    damage: { lost: 0.02, strays: 0.01, misread: 0.02 },
  });
  const eventsOf = async (puzzle, options) => {
    const events = [];
    for await (const event of reconstruct(puzzle, options)) events.push(event);
    return events;
  };
  const piecesIn = (events) => events.flatMap((event) => (event.kind === "batch" ? [...event.piece] : []));

  it("is rebuilt as its answer says", async () => {
    const puzzle = await readPuzzle(generated.chunks(), DAMAGED);
    const { piece, x, y, turns } = (await solve(puzzle)).placements;
    const rows = Array.from(piece, (_, at) => [piece[at], x[at], y[at], turns[at]].join());
    const verdict = await checkPlacementsFile(puzzle, rows.join("\n"), { answer: answerChunks(generated) });
    expect(puzzle.pieceCount).toBe(19_500 - 390 + 195);
    expect(verdict).toMatchObject({ valid: true, score: { wrong: 0, right: rows.length, truePieces: 19_110 } });
    expect(rows.length).toBeGreaterThan(19_100);
    expect(verdict.damage.differingSeams / (4 * rows.length)).toBeCloseTo(0.02, 2);
  });

  it("resumes, under a token of its own, and places nothing if it is stopped", async () => {
    const puzzle = await readPuzzle(generated.chunks(), DAMAGED);
    const [whole, again] = await Promise.all([eventsOf(puzzle), eventsOf(puzzle)]);
    expect(piecesIn(again)).toEqual(piecesIn(whole));
    const resumed = await eventsOf(puzzle, { resume: { offset: 17_000, token: whole[0].token } });
    expect(piecesIn(resumed)).toEqual(piecesIn(whole).slice(17_000));
    expect(resumed.at(-1).damage).toEqual(whole.at(-1).damage);

    const stop = new Stop();
    stop.request();
    expect((await solve(puzzle, { stop })).summary).toMatchObject({ outcome: "stopped", placed: 0 });
    const [plain, damaged] = await Promise.all(
      [{}, DAMAGED].map(async (options) => solve(await readPuzzle(EXAMPLE, options))),
    );
    expect(plain.header.token).not.toBe(damaged.header.token);
  });
});

describe("a check", () => {
  const known = damagedPuzzle(6, 6, wordsOf(24), { misread: 0.5 }, 2);
  const puzzle = createPuzzle(known, DAMAGED);
  const rows = known.pieces.map(({ home }, piece) => [piece, home.x, home.y, home.turns]);
  const check = (given) => checkPlacementsFile(puzzle, given.join("\n"), { answer: rows.join("\n") });

  it("accepts gaps and misread sides", async () => {
    expect(await check(rows.slice(3))).toMatchObject({
      valid: true,
      placed: 33,
      damage: { emptyCells: 3, leftoverPieces: 3 },
    });
  });

  it("finds a piece that is turned wrongly, and scores it", async () => {
    const [piece, x, y, turns] = rows.at(-1);
    const verdict = await check(rows.with(-1, [piece, x, y, (turns + 1) % 4]));
    expect(verdict).toMatchObject({ valid: false, faults: [{ piece, line: 36 }], score: { right: 35, wrong: 1 } });
  });

  it("finds rows that are shifted together", async () => {
    const shifted = rows.flatMap(([piece, x, y, turns]) =>
      y < 3 ? [[piece, x, y, turns]] : x > 1 ? [[piece, x - 1, y, turns]] : [],
    );
    expect((await check(shifted)).faults.map(({ kind }) => kind)).toContain("misfit");
  });

  it("scores a board that is turned as a whole only if no first piece orients it", async () => {
    const turned = rows.map(([piece, x, y, turns]) => [piece, 5 - y, x, (turns + 1) % 4]);
    expect((await check(turned)).score.right).toBe(0);
    expect(
      (await checkPlacementsFile(puzzle, turned.slice(1).join("\n"), { answer: rows.slice(1).join("\n") })).score.right,
    ).toBe(35);
  });
});
