import { Stop } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { photograph } from "../../test-support/photograph.js";
import { scoreTiles } from "./judge/score.js";
import { paintTiles } from "./paint.js";
import { rebuildTiles, solveTiles } from "./rebuild.js";
import { shuffleTiles } from "./shuffle.js";

const PHOTO = photograph(240, 160);
const tileSize = 16;
const failing = (reason, message) => expect.objectContaining({ reason, message: expect.stringMatching(message) });
const same = (a, b) => a.width === b.width && Buffer.from(a.samples).equals(b.samples);
const firstRows = (columns, count) =>
  Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column.slice(0, count)]));

test("the answer undoes the shuffle", async () => {
  const { tiles, answer } = await shuffleTiles(PHOTO, { tileSize, turned: true, seed: 5 });
  expect(same(tiles.sheet, PHOTO)).toBe(false);
  expect(same(await paintTiles(tiles, { ...tiles.size, placements: answer }), PHOTO)).toBe(true);
});

test("upright tiles come back as the photograph, with high confidence", async () => {
  const { tiles } = await shuffleTiles(PHOTO, { tileSize });
  const result = await solveTiles(tiles);
  expect(same(await paintTiles(tiles, result), PHOTO)).toBe(true);
  expect(Math.min(...result.placements.confidence)).toBeGreaterThan(0.9);
});

test.each([0, 1, 2, 3])("turned tiles fill the frame the right way round (seed %i)", async (seed) => {
  const { tiles, answer } = await shuffleTiles(PHOTO, { tileSize, turned: true, seed });
  const { placements } = await solveTiles(tiles, { turned: true });
  expect(scoreTiles(answer, placements).perfect).toBe(true);
  expect([Math.max(...placements.x), Math.max(...placements.y)]).toEqual([14, 9]);
});

test("with tiles missing and no size, the frame is found and the gaps stay", async () => {
  const { tiles, answer } = await shuffleTiles(PHOTO, { tileSize });
  const result = await solveTiles({ ...tiles, count: 135, size: undefined });
  expect(result.pictures).toEqual([{ x: 0, y: 0, width: 15, height: 10, tiles: 135 }]);
  expect(scoreTiles(firstRows(answer, 135), result.placements).perfect).toBe(true);
});

test("a picture that leaves a column of its frame empty is not sure, since the gap may be anywhere", async () => {
  const { tiles } = await shuffleTiles(PHOTO, { tileSize });
  const { placements } = await solveTiles({ ...tiles, size: { width: 16, height: 10 } });
  expect(Math.max(...placements.confidence)).toBeLessThan(0.99);
});

test("mixed pictures are told apart, or share a frame that is given", async () => {
  const samples = Buffer.concat([1, 2, 3].map((seed) => photograph(160, 96, seed).samples));
  const { tiles, answer } = await shuffleTiles({ width: 160, height: 288, samples }, { tileSize });
  const truth = { ...answer, y: answer.y.map((y) => y + Math.floor(y / 6)) };
  const apart = await solveTiles({ ...tiles, size: undefined });
  expect(apart.pictures).toEqual([0, 11, 22].map((x) => ({ x, y: 0, width: 10, height: 6, tiles: 60 })));
  expect(scoreTiles(truth, apart.placements).perfect).toBe(true);
  expect(scoreTiles(truth, (await solveTiles(tiles)).placements).perfect).toBe(true);
});

test("a blank sky is one group of interchangeable tiles, with no confidence", async () => {
  const picture = photograph(240, 160, 0, 56);
  const { tiles, answer } = await shuffleTiles(picture, { tileSize });
  const { placements } = await solveTiles(tiles);
  expect(placements.group).toEqual(answer.y.map((y) => (y < 3 ? 1 : 0)));
  expect(Math.max(...placements.confidence.filter((_, tile) => answer.y[tile] < 3))).toBeLessThan(0.5);
  const { confident, confidentRight } = scoreTiles(answer, placements);
  expect(confident).toBeGreaterThan(50);
  expect(confidentRight).toBe(confident);
});

test("any tiles, however meaningless, each get a cell of their own within the frame", async () => {
  for (let seed = 0; seed < 48; seed++) {
    const [columns, rows, side] = [1 + (seed % 7), 1 + ((seed * 3) % 5), 2 + (seed % 4)];
    const picture = photograph(columns * side, rows * side, seed, seed % 3 === 0 ? rows * side : 0);
    if (seed % 3 === 1) picture.samples = picture.samples.map((_, at) => Math.imul(at + seed, at * 0x2c1b3c6d) >>> 24);
    const turned = seed % 2 === 1;
    const { tiles, answer } = await shuffleTiles(picture, { tileSize: side, turned });
    for (const size of [tiles.size, undefined, { width: columns + 1, height: rows }]) {
      const result = await solveTiles({ ...tiles, size }, { turned, seed });
      // Scoring refuses a tile or a cell that is used twice, and painting a cell that is off the board.
      expect(scoreTiles(answer, result.placements).placed).toBe(tiles.count);
      await paintTiles(tiles, result);
      expect(result).toMatchObject(size ?? {});
      expect(result.placements.confidence.every((chance) => chance >= 0 && chance <= 1)).toBe(true);
    }
  }
});

describe("the stream", async () => {
  const { tiles } = await shuffleTiles(photograph(240, 160, 0, 48), { tileSize: 8 });
  async function eventsOf(options, onEvent = () => {}) {
    const events = [];
    for await (const event of rebuildTiles(tiles, options)) {
      onEvent(event);
      if (event.type !== "progress") events.push({ ...event, elapsedSeconds: 0 });
    }
    return events;
  }

  test("grows in drafts, and repeats for a seed", async () => {
    const events = await eventsOf({ seed: 3 });
    expect(events.map(({ type }) => type).join(" ")).toMatch(/^header( draft){2,} result$/);
    const last = events.filter(({ revision }) => revision === events.at(-2).revision);
    expect(last.flatMap(({ placements }) => placements.piece).length).toBe(600);
    expect(await eventsOf({ seed: 3 })).toEqual(events);
  });

  test("gives the best so far when it is stopped", async () => {
    const stop = new Stop();
    const result = (await eventsOf({ stop }, ({ type }) => type === "draft" && stop.request())).at(-1);
    expect(result.outcome).toBe("stopped");
    expect(result.placements.piece.length).toBeGreaterThan(10);
    expect(new Set(result.placements.confidence)).toEqual(new Set([0]));
    expect((await eventsOf({ signal: AbortSignal.abort() })).at(-1)).toMatchObject({
      outcome: "stopped",
      pictures: [],
    });
    expect((await eventsOf({ timeLimitSeconds: 1e-9 })).at(-1).outcome).toBe("stopped");
  });

  test("refuses a frame that is too small", () =>
    expect(eventsOf({ size: { width: 30, height: 19 } })).rejects.toThrow(failing("BAD_SIZE", /570 cells.*600 tiles/)));
});

describe("scoring", () => {
  const answer = { piece: [0, 1, 2, 3], x: [0, 1, 0, 1], y: [0, 0, 1, 1], turns: [0, 0, 0, 0] };
  test.each([
    ["the answer, turned and moved", { x: [6, 6, 5, 5], y: [2, 3, 2, 3], turns: [1, 1, 1, 1] }, 4, 4],
    ["the rows exchanged", { y: [1, 1, 0, 0] }, 2, 2],
    ["one tile turned", { turns: [0, 0, 0, 2] }, 2, 1],
    ["a mirror image", { x: [1, 0, 1, 0] }, 2, 2],
  ])("%s", (_, changes, neighboursKept, confidentRight) => {
    const score = scoreTiles(answer, { ...answer, confidence: [1, 1, 1, 1], ...changes });
    expect(score).toMatchObject({ neighbours: 4, neighboursKept, confident: 4, confidentRight });
  });

  test("matches tiles by id, when some are missing", () => {
    const layout = { piece: [0, 1], x: [0, 0], y: [0, 1], turns: [0, 0], id: ["b", "d"] };
    expect(scoreTiles({ ...answer, id: [..."abcd"] }, layout)).toMatchObject({ score: 0.25, scoreOfPlaced: 1 });
  });

  test.each([
    [{ piece: [0, 1, 2, 2] }, /tile 2 is placed twice/],
    [{ piece: [0, 1, 2, 9] }, /tile 9 is not in the answer/],
    [{ x: [0, 0, 0, 1] }, /cell 0,0 is filled twice/],
    [{ turns: [0, 0, 0, 4] }, /turns are 4/],
    [{ y: [0] }, /differ in length/],
  ])("refuses %o", (changes, message) =>
    expect(() => scoreTiles(answer, { ...answer, ...changes })).toThrow(failing("BAD_PLACEMENT", message)),
  );
});
