import { PNG } from "pngjs";
import { expect, it } from "vitest";
import { Board, drawSvg, drawText, findTour, type PictureOptions, readMap, shortestPath } from "../index.js";
import { failureOf, squaresAlong } from "../test-support/slow.js";
import { BLOCKED, HEAT } from "./colours.js";

const svgOf = (board: Board, options: PictureOptions) => [...drawSvg(board, options)].join("");

it("numbers a path's squares in the terminal, with A1 at the bottom left", () => {
  const board = new Board({ width: 4, height: 3, blocked: ["C2"] });
  expect(drawText(board, { route: shortestPath(board, "A1", "D2")?.route })).toBe(
    "3  . 1 . .\n2  . . # 2\n1  0 . . .\n   A B C D\n",
  );
});

it("shows distances in a window of the infinite board", () => {
  const window = { x: -1, y: 0, width: 3, height: 2 };
  expect(drawText(new Board({ infinite: true }), { distancesFrom: "0,0", window })).toBe(
    "1   2  3  2\n0   3  0  3\n   -1  0  1\n",
  );
});

it("refuses text too large for a terminal", () => {
  const board = new Board({ width: 500, height: 500 });
  expect(failureOf(() => drawText(board, { route: shortestPath(board, "A1", "400,400")?.route })).reason).toBe(
    "LIMIT_EXCEEDED",
  );
});

it("draws a line through the centre of each of a tour's squares in turn", () => {
  const board = new Board({ width: 40, height: 30 });
  const tour = findTour(board, { closed: true });
  if (tour.status !== "found") return expect.unreachable();
  const drawn = [...svgOf(board, tour).matchAll(/d="M(\S+) (\S+)l ([^"]+)"/g)].flatMap(([, startX, startY, moves]) => {
    const steps = moves.split(" ").map(Number);
    let [x, y] = [Number(startX) - 0.5, 29.5 - Number(startY)];
    return Array.from({ length: steps.length / 2 }, (_, index) => {
      [x, y] = [x + steps[2 * index], y - steps[2 * index + 1]];
      return { x, y };
    });
  });
  expect(drawn).toEqual(squaresAlong(tour.route).slice(1));
});

it("embeds a large heat map as a picture, top row first", () => {
  const board = new Board({ map: readMap(`#${".".repeat(119)}\n${`${".".repeat(120)}\n`.repeat(99)}`) });
  const [, data] = /base64,([^"]+)/.exec(svgOf(board, { distancesFrom: "A1" })) ?? [];
  const png = PNG.sync.read(Buffer.from(data, "base64"));
  const pixel = (x: number, y: number) => [...png.data.subarray(4 * (y * 120 + x), 4 * (y * 120 + x) + 3)];
  expect([png.width, png.height, pixel(0, 0), pixel(0, 99)]).toEqual([120, 100, BLOCKED, HEAT[0]]);
});

it("shows only a path's surroundings on a huge board", () => {
  const board = new Board({ width: 1e9, height: 1e9 });
  expect(svgOf(board, { route: shortestPath(board, "5000,5000", "5002,5001")?.route })).toContain('viewBox="0 0 7 6"');
});
