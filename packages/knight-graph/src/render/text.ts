import { InputError, option } from "@puzzled/runtime";
import type { Board } from "../engine/board/board.js";
import { columnName, inWindow } from "../engine/board/square.js";
import { Budget } from "../engine/budget.js";
import { type PictureOptions, type Scene, sceneOf, stopsOf } from "./scene.js";

const MAX_SIDE = 100;

/**
 * A small board for a terminal. A route shows as the number of moves to each of its squares, and a heat
 * map as the distances. `#` is blocked, and `.` is any other square.
 */
export function drawText(board: Board, options: PictureOptions = {}): string {
  const budget = new Budget(options);
  const scene = sceneOf(board, options, MAX_SIDE, budget);
  const { window } = scene;
  if (Math.max(window.width, window.height) > MAX_SIDE) {
    const value = `${window.width}x${window.height}`;
    const message = `the picture has ${value} squares, and the limit for text is ${MAX_SIDE}x${MAX_SIDE}; choose a ${option("window")}, or draw it as SVG`;
    throw new InputError("LIMIT_EXCEEDED", message, {
      field: "window",
      value,
      expected: `at most ${MAX_SIDE}x${MAX_SIDE}`,
    });
  }
  const marks = marksOf(scene, budget);
  const columns = Array.from({ length: window.width }, (_, x) =>
    board.infinite ? String(window.x + x) : columnName(window.x + x),
  );
  const rows = Array.from({ length: window.height }, (_, y) => String(window.y + y + (board.infinite ? 0 : 1)));
  const widest = (texts: string[]): number => texts.reduce((most, { length }) => Math.max(most, length), 0);
  const cellWidth = Math.max(widest(marks), widest(columns));
  const line = (label: string, cells: string[]): string =>
    `${label.padStart(widest(rows))}  ${cells.map((cell) => cell.padStart(cellWidth)).join(" ")}\n`;
  const lines = rows.map((label, y) => line(label, marks.slice(y * window.width, (y + 1) * window.width)));
  return lines.reverse().join("") + line("", columns);
}

function marksOf({ board, window, route, heat }: Scene, budget: Budget): string[] {
  const marks = Array.from({ length: window.width * window.height }, (_, index) => {
    const cost = board.costAt(window.x + (index % window.width), window.y + Math.floor(index / window.width));
    if (cost === Infinity) return "#";
    // A bare board shows its costs, as its map would.
    const shown = heat ? heat.distances.at(index) : route || cost === 1 ? Infinity : cost;
    return shown === Infinity ? "." : String(shown);
  });
  for (const { x, y, moves } of route ? stopsOf(route, budget) : []) {
    if (inWindow(window, x, y)) marks[(y - window.y) * window.width + x - window.x] = String(moves);
  }
  return marks;
}
