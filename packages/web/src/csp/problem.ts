/** Turns the settings into a problem for the service, and a board for the eye. */
import { fromJsonString, type MessageInitShape } from "@bufbuild/protobuf";
import type { ProblemSchema } from "@puzzled/api/csp";
import { ModelSchema } from "@puzzled/api/csp";
import { type RegionMap, regionMap } from "./map.js";
import type { Settings } from "./settings.js";

export type Problem = MessageInitShape<typeof ProblemSchema>;

export type Board =
  | { kind: "queens" }
  | { kind: "magic" }
  | { kind: "sudoku"; text: string }
  | { kind: "map"; map: RegionMap }
  | { kind: "graph"; edges: [number, number][] }
  | { kind: "model" };

export interface Posed {
  problem: Problem;
  /** The same problem in a form that reads better in a command, if there is one. */
  legible?: Problem;
  board: Board;
}

/** Only for the picture: it is the service that reads the file, and judges it. */
function edgesIn(dimacs: string): [number, number][] {
  const lines = dimacs.matchAll(/^[ \t]*e[ \t]+(\d+)[ \t]+(\d+)/gm);
  return Array.from(lines, ([, a, b]): [number, number] => [Number(a) - 1, Number(b) - 1]).filter(([a, b]) => a !== b);
}

function coloring({ graph, regions, dimacs, colors }: Settings): Posed {
  if (graph === "dimacs") {
    const board: Board = { kind: "graph", edges: edgesIn(dimacs) };
    return { problem: { kind: { case: "coloring", value: { text: dimacs, colors } } }, board };
  }
  const map = regionMap(regions);
  const edges = map.borders.flatMap((border) => border.regions);
  return {
    problem: { kind: { case: "coloring", value: { graph: { vertexCount: regions, edges }, colors } } },
    board: { kind: "map", map },
  };
}

/** A model goes as a file, so that it may have comments and its errors name their lines. */
function model(text: string): Posed {
  const posed: Posed = {
    problem: { kind: { case: "modelFile", value: new TextEncoder().encode(text) } },
    board: { kind: "model" },
  };
  try {
    return { ...posed, legible: { kind: { case: "model", value: fromJsonString(ModelSchema, text) } } };
  } catch {
    return posed;
  }
}

export function pose(settings: Settings): Posed {
  const { kind, queens, magicSide, sudoku: text } = settings;
  switch (kind) {
    case "queens":
      return { problem: { kind: { case: "queens", value: { size: queens } } }, board: { kind } };
    case "magic":
      return { problem: { kind: { case: "magicSquare", value: { size: magicSide } } }, board: { kind } };
    case "sudoku":
      return { problem: { kind: { case: "sudoku", value: { text } } }, board: { kind, text } };
    case "coloring":
      return coloring(settings);
    case "model":
      return model(settings.model);
  }
}
