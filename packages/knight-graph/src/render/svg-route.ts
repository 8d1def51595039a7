// A path or a tour, in units of one square, with the window's top left corner at the origin.
import { inWindow, type Square } from "../engine/board/square.js";
import type { Budget } from "../engine/budget.js";
import type { Route } from "../engine/route.js";
import { along, hex, PROGRESS } from "./colours.js";
import { type Scene, stopsOf } from "./scene.js";
import { label, MAX_WRITTEN_SIDE } from "./svg-squares.js";

/** The line changes colour about this many times from start to end. */
const SHADES = 64;
/** XML parsers refuse an attribute of many megabytes. */
const MAX_MOVES_PER_STROKE = 20_000;

/** `pixel` is the size of one pixel, in squares. */
export function* drawRoute({ window, closed }: Scene, route: Route, pixel: number, budget: Budget): Generator<string> {
  const centre = ({ x, y }: Square): [number, number] => [x - window.x + 0.5, window.y + window.height - y - 0.5];
  const colourAt = (moves: number): string => hex(along(PROGRESS, moves / Math.max(1, route.length - 1)));
  const isWritten = Math.max(window.width, window.height) <= MAX_WRITTEN_SIDE;
  const fillsBoard = route.length > (window.width * window.height) / 4;
  const lineWidth = fillsBoard ? (isWritten ? 0.07 : 0.16) : Math.max(0.09, 2.5 * pixel);
  const movesPerStroke = Math.min(MAX_MOVES_PER_STROKE, Math.ceil(route.length / SHADES));

  yield `<g fill="none" stroke-width="${lineWidth.toPrecision(3)}" stroke-linecap="round" stroke-linejoin="round">\n`;
  let first: Square | undefined;
  let last: Square | undefined;
  let stroke = "";
  for (const stop of stopsOf(route, budget)) {
    if (last) {
      stroke ||= `<path stroke="${colourAt(stop.moves)}" d="M${centre(last).join(" ")}l`;
      stroke += ` ${stop.x - last.x} ${last.y - stop.y}`;
    }
    if (stroke && (stop.moves % movesPerStroke === 0 || stop.moves === route.length - 1)) {
      yield `${stroke}"/>\n`;
      stroke = "";
    }
    first ??= stop;
    last = stop;
  }
  if (closed && first && last)
    yield `<path stroke="${colourAt(route.length)}" d="M${centre(last).join(" ")}L${centre(first).join(" ")}"/>\n`;
  yield "</g>\n";

  const disc = (square: Square, radius: number, moves: number): string => {
    const [x, y] = centre(square);
    return `<circle cx="${x}" cy="${y}" r="${radius.toPrecision(3)}" fill="${colourAt(moves)}" stroke="#fff" stroke-width="${(radius / 8).toPrecision(3)}"/>\n`;
  };
  if (isWritten) {
    for (const stop of stopsOf(route, budget)) {
      if (!inWindow(window, stop.x, stop.y)) continue;
      const size = Math.min(0.3, 0.75 / String(stop.moves).length);
      yield disc(stop, stop.moves === 0 ? 0.34 : 0.26, stop.moves) + label(...centre(stop), size, "#fff", stop.moves);
    }
  } else if (first && last) {
    const radius = Math.max(0.4, 6 * pixel);
    yield disc(last, radius, route.length) + disc(first, radius, 0);
  }
}
