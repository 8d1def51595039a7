import { Random } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { drawAssembled, drawLoose } from "./svg.js";

const [WIDTH, HEIGHT] = [4, 3];
const CELLS = [...Array(WIDTH * HEIGHT).keys()];

/** Pieces in order but turned, cut along any words at all: they need not start or end level. */
function cut(seed) {
  const random = new Random(seed);
  const length = 1 + random.below(14);
  const turns = CELLS.map(() => random.below(4));
  const words = Array(4 * CELLS.length).fill("=".repeat(length));
  const join = (cell, direction, neighbour) => {
    const steps = Array.from({ length }, () => "+=-"[random.below(3)]);
    words[4 * cell + ((direction - turns[cell]) & 3)] = steps.join("");
    words[4 * neighbour + ((direction + 2 - turns[neighbour]) & 3)] = steps.reverse().join("");
  };
  for (const cell of CELLS) {
    if (cell % WIDTH < WIDTH - 1) join(cell, 1, cell + 1);
    if (cell + WIDTH < CELLS.length) join(cell, 2, cell + WIDTH);
  }
  const placements = {
    piece: CELLS,
    x: CELLS.map((cell) => cell % WIDTH),
    y: CELLS.map((cell) => Math.floor(cell / WIDTH)),
    turns,
  };
  return { puzzle: { width: WIDTH, height: HEIGHT, words, greys: CELLS.map((cell) => 20 * cell) }, placements };
}

const textOf = (parts) => [...parts].join("");

function outlinesOf(svg) {
  return [...svg.matchAll(/points="([^"]*)"/g)].map(([, list]) =>
    list.split(" ").map((at) => at.split(",").map(Number)),
  );
}

function segmentsOf(outlines) {
  return outlines.flatMap((points) => points.map((from, at) => [from, points[(at + 1) % points.length]]));
}

function cross([a, b], [c, d]) {
  const side = (p, q, r) => Math.sign((q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]));
  const shareAnEnd = [a, b].some((end) => `${end}` === `${c}` || `${end}` === `${d}`);
  return !shareAnEnd && side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

describe.each([1, 2, 3, 4, 5, 6, 7, 8])("random contours (seed %i)", (seed) => {
  const { puzzle, placements } = cut(seed);

  test("interlock exactly, and never cross", () => {
    const segments = segmentsOf(outlinesOf(textOf(drawAssembled(puzzle, placements))));
    const drawn = new Set(segments.map(([from, to]) => `${from} ${to}`));
    const isOnFrame = ([x, y]) => x === 0 || y === 0 || x === 100 * WIDTH || y === 100 * HEIGHT;
    const unshared = segments.filter(([from, to]) => !drawn.has(`${to} ${from}`));
    expect(unshared).toHaveLength(2 * (WIDTH + HEIGHT));
    expect(unshared.flat().every(isOnFrame)).toBe(true);
    expect(segments.filter((one) => segments.some((other) => cross(one, other)))).toEqual([]);
  });

  test("lie apart when loose", () => {
    const boxes = outlinesOf(textOf(drawLoose(puzzle))).map((points) =>
      [0, 1].map((axis) => [Math.min(...points.map((at) => at[axis])), Math.max(...points.map((at) => at[axis]))]),
    );
    const overlap = (a, b) => [0, 1].every((axis) => a[axis][0] <= b[axis][1] && b[axis][0] <= a[axis][1]);
    expect(boxes.map((box) => boxes.filter((other) => overlap(box, other)).length)).toEqual(CELLS.map(() => 1));
  });
});

test("a plus steps outward, and turns are clockwise", () => {
  const puzzle = { width: 1, height: 1, words: ["=+-=", "====", "====", "===="], greys: [0] };
  const [outline] = outlinesOf(textOf(drawAssembled(puzzle, { piece: [0], x: [0], y: [0], turns: [1] })));
  expect(outline).toContainEqual([125, 50]);
});

test("a partial drawing shows the grey and number of each placed piece", () => {
  const svg = textOf(drawAssembled(cut(1).puzzle, { piece: [2, 11], x: [2, 3], y: [0, 2], turns: [0, 0] }));
  const shown = [...svg.matchAll(/<polygon [^>]*fill="(#\w+)"\/><text[^>]*>(\d+)</g)].map((match) => match.slice(1));
  expect(shown).toEqual([
    ["#282828", "2"],
    ["#dcdcdc", "11"],
  ]);
});

test("edge-matching pieces show their numbers where they face", () => {
  const svg = textOf(
    drawAssembled({ width: 1, height: 1, numbers: [7, 0, 0, 0] }, { piece: [0], x: [0], y: [0], turns: [1] }),
  );
  expect(svg).toMatch(/<text x="84"[^>]*>7</);
});
