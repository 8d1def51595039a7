// From messages to the engine's terms.

import * as pb from "@puzzled/api/knight";
import { InputError, quote } from "@puzzled/runtime";
import { Board } from "../engine/board/board.js";
import type { Graph } from "../engine/graph/graph.js";
import { Route } from "../engine/route.js";
import type { TourOptions } from "../engine/tours/find-tour.js";
import { readEdgeList } from "../formats/edge-list.js";
import { readMap } from "../formats/map.js";
import { readMatrix } from "../formats/matrix.js";
import type { Labels } from "../formats/matrix-layout.js";
import type { ReadOptions } from "../formats/source.js";
import type { TableOptions } from "../formats/table.js";

const MAX_NUMBER_DIGITS = 1000;

const LABELS: Partial<Record<pb.Labels, Labels>> = {
  [pb.Labels.NONE]: "none",
  [pb.Labels.ROWS]: "rows",
  [pb.Labels.COLUMNS]: "columns",
  [pb.Labels.BOTH]: "both",
};

export function boardOf(board: pb.Board | undefined, options: ReadOptions): Board {
  if (!board) return new Board();
  const { width, height, infinite, leaper, blocked, costs, layout, encoding } = board;
  const map = layout.case === undefined ? undefined : readMap(layout.value, { ...options, encoding });
  return new Board({
    width,
    height,
    infinite,
    leaper: leaper && [leaper.a, leaper.b],
    blocked,
    costs: Object.entries(costs),
    map,
  });
}

export function graphOf({ graph }: Pick<pb.GetDistanceRequest, "graph">, options: ReadOptions): Graph {
  if (graph.case === undefined || graph.case === "board") return boardOf(graph.value, options);
  const { content, weighted, separator, decimalMark, encoding } = graph.value;
  const source = content.value ?? "";
  const table: TableOptions = {
    ...options,
    weighted,
    encoding,
    separator: separator || undefined,
    decimalMark: decimalMark || undefined,
  };
  return graph.case === "matrix"
    ? readMatrix(source, { ...table, labels: LABELS[graph.value.labels] })
    : readEdgeList(source, {
        ...table,
        directed: graph.value.directed,
        header: graph.value.header,
        rowNumbers: graph.value.rowNumbers,
      });
}

function decimal(text: string, field: string): bigint {
  if (text.length <= MAX_NUMBER_DIGITS && /^\d+$/.test(text)) return BigInt(text);
  const expected = `a whole number of at most ${MAX_NUMBER_DIGITS} decimal digits`;
  throw new InputError("BAD_NUMBER", `the ${field} is ${quote(text)}; expected ${expected}`, {
    field,
    value: text.slice(0, 60),
    expected,
  });
}

export function modulusOf({ modulus }: { modulus: string }): bigint | undefined {
  return modulus === "" ? undefined : decimal(modulus, "modulus");
}

export function lengthOf({ moves }: Pick<pb.CountWalksRequest, "moves">): bigint {
  if (moves.case !== undefined) return moves.case === "length" ? moves.value : decimal(moves.value, "long_length");
  throw new InputError("BAD_NUMBER", "the length is missing; expected the number of moves in each walk", {
    field: "length",
  });
}

/** A field that is left out reads as 0, which stands for the default. */
export function timeLimitOf({ timeLimitSeconds }: { timeLimitSeconds: number }): number | undefined {
  return timeLimitSeconds === 0 ? undefined : timeLimitSeconds;
}

export function tourOptionsOf(choices: Omit<pb.TourChoices, "$typeName">, options: ReadOptions): TourOptions {
  const { closed, source, seed } = choices;
  return { ...options, closed, source: source || undefined, seed, timeLimitSeconds: timeLimitOf(choices) };
}

/** A caller's own route, checked move by move. It is closed if it is a whole tour whose ends are a move apart. */
export function routeOf(board: Board, message: pb.Route): { route: Route; closed: boolean } {
  const field = "route";
  if (message.x.length !== message.y.length) {
    throw new InputError(
      "BAD_ROUTE",
      `the route has ${message.x.length} x and ${message.y.length} y; expected as many of each`,
      { field },
    );
  }
  const length = message.x.length || message.names.length;
  const x: number[] = [];
  const y: number[] = [];
  for (let index = 0; index < length; index++) {
    const square = board.locate(
      message.x.length > 0 ? { x: message.x[index], y: message.y[index] } : message.names[index],
      field,
    );
    if (index > 0 && !board.leaper.isMove(square.x - x[index - 1], square.y - y[index - 1])) {
      const value = `${board.nameOf(x[index - 1], y[index - 1])} to ${board.nameOf(square.x, square.y)}`;
      throw new InputError("BAD_ROUTE", `step ${index} of the route, from ${value}, is not one of the piece's moves`, {
        field,
        value,
      });
    }
    x.push(square.x);
    y.push(square.y);
  }
  const route = new Route(length, function* (size) {
    for (let start = 0; start < length; start += size)
      yield board.batchAt(x.slice(start, start + size), y.slice(start, start + size));
  });
  const isWhole = !board.infinite && length === board.countFree();
  return { route, closed: isWhole && board.leaper.isMove(x[0] - x[length - 1], y[0] - y[length - 1]) };
}
