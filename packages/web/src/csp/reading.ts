/** The server's own reading of a pasted sudoku or graph. The page parses no file itself. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ListedSudoku, ProblemSchema } from "@puzzled/api/csp";
import { csp } from "../api/clients.js";
import { noteWaiting } from "../api/waiting.js";

export interface Reading {
  sudokus: ListedSudoku[];
  edges: [number, number][];
}

export async function readProblem(
  problem: MessageInitShape<typeof ProblemSchema>,
  state: { waiting: boolean },
  signal: AbortSignal,
): Promise<Reading> {
  const reading: Reading = { sudokus: [], edges: [] };
  for await (const { sudokus, graph } of noteWaiting(state, signal, (options) =>
    csp.readProblem({ problem }, options),
  )) {
    reading.sudokus = reading.sudokus.concat(sudokus);
    for (let at = 0; graph && at < graph.edges.length; at += 2)
      reading.edges.push([graph.edges[at], graph.edges[at + 1]]);
  }
  return reading;
}
