/** Turns the settings into a problem for the service, and says how to draw it. */
import { fromJsonString, type MessageInitShape } from "@bufbuild/protobuf";
import type { ProblemSchema } from "@puzzled/api/csp";
import { ModelSchema } from "@puzzled/api/csp";
import { type RegionMap, regionMap } from "./map.js";
import type { Reading } from "./reading.js";
import type { Settings } from "./settings.js";

export type Problem = MessageInitShape<typeof ProblemSchema>;

export type Diagram =
  | { kind: "queens" }
  | { kind: "magic" }
  | { kind: "sudoku"; given: number[]; boxWidth: number }
  | { kind: "map"; map: RegionMap }
  | { kind: "graph"; edges: [number, number][] }
  | { kind: "model" };

export interface Posed {
  problem: Problem;
  /** The same problem in a form that reads better in a command, if there is one. */
  legible?: Problem;
  diagram: Diagram;
  /** What the user should know about how the problem was taken. */
  note?: string;
}

/** Has the server read a problem. */
type Read = (problem: Problem) => Promise<Reading>;

async function sudoku({ sudoku: text, boxWidth, symbols }: Settings, read: Read): Promise<Posed> {
  const value = { text, boxWidth: Number(boxWidth), symbols };
  const { sudokus } = await read({ kind: { case: "sudoku", value } });
  const isCollection = sudokus.length > 1;
  return {
    problem: { kind: { case: "sudoku", value: { ...value, puzzle: isCollection ? 1 : 0 } } },
    diagram: { kind: "sudoku", given: sudokus[0].cells, boxWidth: sudokus[0].boxWidth },
    note: isCollection ? `the text holds ${sudokus.length} sudokus, and this is the first` : undefined,
  };
}

async function coloring({ graph, regions, dimacs, colors }: Settings, read: Read): Promise<Posed> {
  if (graph === "dimacs") {
    const problem: Problem = { kind: { case: "coloring", value: { text: dimacs, colors } } };
    return { problem, diagram: { kind: "graph", edges: (await read(problem)).edges } };
  }
  const map = regionMap(regions);
  const edges = map.borders.flatMap((border) => border.regions);
  return {
    problem: { kind: { case: "coloring", value: { graph: { vertexCount: regions, edges }, colors } } },
    diagram: { kind: "map", map },
  };
}

/** A model goes as a file, so that it may have comments and its errors name their lines. */
function model({ model: text, data }: Settings): Posed {
  const encode = (json: string): Uint8Array => new TextEncoder().encode(json);
  const modelData = data.trim() ? ({ case: "dataFile", value: encode(data) } as const) : undefined;
  const posed: Posed = {
    problem: { kind: { case: "modelFile", value: encode(text) }, modelData },
    diagram: { kind: "model" },
  };
  try {
    return { ...posed, legible: { kind: { case: "model", value: fromJsonString(ModelSchema, text) }, modelData } };
  } catch {
    return posed;
  }
}

export async function pose(settings: Settings, read: Read): Promise<Posed> {
  const { kind, queens, magicSide } = settings;
  switch (kind) {
    case "queens":
      return { problem: { kind: { case: "queens", value: { size: queens } } }, diagram: { kind } };
    case "magic":
      return { problem: { kind: { case: "magicSquare", value: { size: magicSide } } }, diagram: { kind } };
    case "sudoku":
      return sudoku(settings, read);
    case "coloring":
      return coloring(settings, read);
    case "model":
      return model(settings);
  }
}
