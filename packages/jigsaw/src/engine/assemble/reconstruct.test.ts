import { Random, Stop } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { createPuzzle, generatePuzzle, readPuzzle, reconstruct, solve } from "../../index.js";
import {
  cutPuzzle,
  EXAMPLE,
  EXAMPLE_PLACEMENTS,
  obeysRules,
  plainColumns,
  randomWord,
  reverse,
  textOf,
} from "../../test-support/plain-puzzle.js";
import { PackedPuzzle } from "../puzzle/puzzle.js";

async function eventsOf(puzzle, options) {
  const events = [];
  for await (const event of reconstruct(puzzle, options)) events.push(event);
  return events;
}

const generated = (side, codes, seed = 1) =>
  readPuzzle(generatePuzzle({ picture: { width: side, height: side }, codes, seed }).chunks());
const piecesIn = (events) => events.flatMap((event) => (event.kind === "batch" ? [...event.piece] : []));

/** Memory is asked for only when the links are not enough. */
async function solveNotingSearch(plain) {
  let searched = false;
  const solution = await solve(createPuzzle(plain), { reserve: () => (searched = true) });
  return { ...solution, searched };
}

describe("distinct codes", () => {
  it("give the example's published placements", async () => {
    const { placements, summary } = await solve(await readPuzzle(EXAMPLE));
    expect(plainColumns(placements)).toEqual(EXAMPLE_PLACEMENTS);
    expect(summary).toMatchObject({ outcome: "complete", placed: 9, uniqueness: "unique" });
  });

  it.each([
    [1, 1, 1],
    [1, 300, 25],
    [300, 1, 32],
    [2, 200, 33],
    [17, 5, 64],
    [9, 14, 200],
    [150, 130, 30],
  ])("need no search at %i×%i with words of %i", async (width, height, length) => {
    const plain = cutPuzzle(width, height, length, (random) => randomWord(length, random));
    const { placements, summary, searched } = await solveNotingSearch(plain);
    expect(summary).toMatchObject({ outcome: "complete", placed: width * height, uniqueness: "unique" });
    expect([...placements.grey]).toEqual([...placements.x].map((x, at) => (placements.y[at] * width + x) % 256));
    expect(obeysRules(plain, placements)).toBe(true);
    expect(searched).toBe(false);
  });

  it("work at addresses that do not fit a signed integer", async () => {
    const puzzle = await generated(150);
    PackedPuzzle.of(puzzle).arena.allocate(2 ** 31);
    expect((await solve(puzzle)).placements).toEqual((await solve(await generated(150))).placements);
  });

  it("give the same stream on several threads, after a run that was stopped midway", async () => {
    const made = generatePuzzle({ picture: { width: 2048, height: 1024 } });
    const puzzle = await readPuzzle(made.chunks());
    expect((await solve(puzzle, { threads: 3, timeLimitSeconds: 1e-6 })).summary.outcome).toBe("stopped");
    const { placements, summary } = await solve(puzzle, { threads: 3 });
    expect(summary).toMatchObject({ outcome: "complete", uniqueness: "unique" });
    expect(
      Buffer.from(placements.piece.buffer).equals(Buffer.from((await solve(puzzle)).placements.piece.buffer)),
    ).toBe(true);
    for (let at = 0; at < summary.placed; at += 9973) {
      const { x, y, turns, grey } = placements;
      expect({ x: x[at], y: y[at], turns: turns[at], grey: grey[at] }).toEqual(made.originOf(placements.piece[at]));
    }
  });

  it("may be palindromes, or differ only deep inside long words", async () => {
    const padding = "+".repeat(70);
    for (const shape of [(half) => half + reverse(half), (half) => padding + half + padding]) {
      const plain = cutPuzzle(12, 9, 1, (random) => shape(randomWord(20, random)));
      const { placements, summary, searched } = await solveNotingSearch(plain);
      expect([summary.outcome, obeysRules(plain, placements), searched]).toEqual(["complete", true, false]);
    }
  });
});

describe("repeated codes", () => {
  it("are walked round when they are few", async () => {
    const plain = cutPuzzle(40, 40, 3, (random) => (random.below(40) === 0 ? "+-".repeat(10) : randomWord(20, random)));
    const { placements, summary, searched } = await solveNotingSearch(plain);
    expect(summary).toMatchObject({ outcome: "complete", uniqueness: "unique" });
    expect([obeysRules(plain, placements), searched]).toEqual([true, false]);
  });

  it("give a right assembly in any mix with distinct ones", async () => {
    const random = new Random(5);
    for (let seed = 0; seed < 400; seed++) {
      const length = [1, 2, 3, 7, 33, 70][seed % 6];
      const common = Array.from({ length: 1 + random.below(4) }, () => randomWord(length, random));
      const share = random.fraction();
      const nextWord = () =>
        random.fraction() < share ? common[random.below(common.length)] : randomWord(length, random);
      const plain = cutPuzzle(1 + random.below(5), 1 + random.below(5), seed, nextWord);
      const { placements, summary } = await solve(createPuzzle(plain), { seed });
      expect([summary.outcome, placements.piece.length], textOf(plain)).toEqual(["complete", plain.pieces.length]);
      expect(obeysRules(plain, placements), textOf(plain)).toBe(true);
    }
  });

  it("go straight to the search when one fills the board", async () => {
    const plain = cutPuzzle(100, 100, 1, () => "=+=");
    const { placements, summary } = await solve(createPuzzle(plain));
    expect(summary).toMatchObject({ outcome: "complete", placed: 10_000, uniqueness: "several" });
    expect(obeysRules(plain, placements)).toBe(true);
  });
});

describe("a puzzle with no assembly", () => {
  const distinct = () => cutPuzzle(20, 15, 2, (random) => randomWord(20, random));
  const inner = (plain) => plain.pieces.findIndex(({ sides }) => sides.every((word) => /[+-]/.test(word)));

  it("keeps the other pieces when one is damaged, and names its line", async () => {
    const plain = distinct();
    const piece = inner(plain);
    plain.pieces[piece].sides.splice(0, 2, "+".repeat(20), "-".repeat(20));
    const { placements, summary } = await solve(await readPuzzle(`title\n${textOf(plain)}`));
    expect(summary).toMatchObject({ outcome: "no-assembly", placed: 299 });
    expect(summary.failure.suspects[0]).toEqual({ piece, line: piece + 3 });
    expect(summary.failure.message).toContain(`line ${piece + 3}`);
    expect((summary.failure.cell.y * 20 + summary.failure.cell.x) % 256).toBe(plain.pieces[piece].grey);
    expect(obeysRules(plain, placements)).toBe(true);
  });

  it.each([
    ["a mirrored word", (_, sides) => sides.splice(0, 1, reverse(sides[0]))],
    ["two sides swapped", (_, sides) => sides.splice(0, 2, sides[1], sides[0])],
    ["a first piece that is no corner", (plain) => plain.pieces.unshift(...plain.pieces.splice(inner(plain), 1))],
    ["its width and height swapped", (plain) => Object.assign(plain, { width: 15, height: 20 })],
  ])("streams only placements that fit, with %s", async (_, damage) => {
    const plain = distinct();
    damage(plain, plain.pieces[inner(plain)].sides);
    const { placements, summary } = await solve(createPuzzle(plain));
    expect(summary).toMatchObject({ outcome: "no-assembly", placed: placements.piece.length });
    expect(obeysRules(plain, placements)).toBe(true);
  });

  it("has one once the first piece is let go", async () => {
    const plain = distinct();
    plain.pieces.reverse();
    expect((await solve(createPuzzle(plain, { anyFirstPiece: true }))).summary.outcome).toBe("complete");
  });
});

describe("the stream", () => {
  it.each([undefined, 2000])("resumes at any offset, with %s codes", async (codes) => {
    const puzzle = await generated(100, codes);
    const whole = await eventsOf(puzzle);
    const { token } = whole[0];
    for (const offset of [0, 1, 8192, 9999, 10_000]) {
      const events = await eventsOf(puzzle, { resume: { offset, token } });
      expect(events[0]).toEqual(whole[0]);
      expect(piecesIn(events)).toEqual(piecesIn(whole).slice(offset));
      let next = offset;
      for (const batch of events.filter(({ kind }) => kind === "batch")) {
        expect(batch).toMatchObject({ offset: next, count: batch.piece.length, token });
        next += batch.count;
      }
      expect(events.at(-1)).toMatchObject({ outcome: "complete", placed: 10_000 });
    }
  });

  it("refuses the token of another puzzle or seed, and an offset past the end", async () => {
    const puzzle = await readPuzzle(EXAMPLE);
    const resume = { offset: 1, token: (await solve(puzzle)).header.token };
    const mismatch = { code: "FAILED_PRECONDITION" };
    await expect(eventsOf(puzzle, { resume, seed: 1 })).rejects.toMatchObject(mismatch);
    await expect(eventsOf(await readPuzzle(EXAMPLE.replace("= 7", "= 9")), { resume })).rejects.toMatchObject(mismatch);
    await expect(eventsOf(await readPuzzle(EXAMPLE.replace("=-+", "=+-")), { resume })).rejects.toMatchObject(mismatch);
    await expect(eventsOf(await readPuzzle(EXAMPLE, { anyFirstPiece: true }), { resume })).rejects.toMatchObject(
      mismatch,
    );
    await expect(eventsOf(puzzle, { resume: { ...resume, offset: 10 } })).rejects.toMatchObject({
      reason: "BAD_OFFSET",
    });
  });

  it("ends with the start of the same order when it is stopped", async () => {
    const puzzle = await generated(200);
    const stop = new Stop();
    const events = [];
    for await (const event of reconstruct(puzzle, { stop })) {
      events.push(event);
      if (event.kind === "batch") stop.request();
    }
    const { outcome, placed } = events.at(-1);
    expect([outcome, placed > 0 && placed < 40_000]).toEqual(["stopped", true]);
    expect(piecesIn(events)).toEqual(piecesIn(await eventsOf(puzzle)).slice(0, placed));
  });

  it("stops a hopeless search at its time limit", async () => {
    expect((await solve(await generated(64, 30), { timeLimitSeconds: 0.05 })).summary.outcome).toBe("stopped");
  });

  it.each([
    [{ timeLimitSeconds: -1 }, "BAD_TIME_LIMIT"],
    [{ timeLimitSeconds: Number.NaN }, "BAD_TIME_LIMIT"],
    [{ timeLimitSeconds: 3601 }, "LIMIT_EXCEEDED"],
    [{ threads: 0 }, "BAD_THREADS"],
    [{ seed: 0.5 }, "BAD_SEED"],
  ])("refuses %j", async (options, reason) => {
    await expect(solve(await readPuzzle(EXAMPLE), options)).rejects.toMatchObject({ reason });
  });

  it("can run twice at once on one puzzle, and again without taking more memory", async () => {
    const puzzle = await generated(150);
    const [first, second] = await Promise.all([solve(puzzle), solve(puzzle)]);
    expect(second.placements).toEqual(first.placements);
    const size = () => PackedPuzzle.of(puzzle).arena.memory.buffer.byteLength;
    const before = size();
    for (let round = 0; round < 10; round++) expect((await solve(puzzle)).summary.outcome).toBe("complete");
    expect(size()).toBe(before);
  });
});
