import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ReadProblemRequest, ReadProblemResponseSchema } from "@puzzled/api/csp";
import { finish } from "../engine/finish.js";
import { sudokuShape } from "../engine/puzzles/sudoku.js";
import { MemoryAccount } from "../engine/spec/memory-account.js";
import { chooseSudoku } from "../formats/sudoku.js";
import { graphOf, readerFor, sudokusOf } from "./problem.js";
import type { Context } from "./run.js";

/** Even, so that no edge is split between two messages. */
const NUMBERS_PER_MESSAGE = 400_000;

export async function* readProblem(
  { problem }: ReadProblemRequest,
  context: Context,
): AsyncGenerator<MessageInitShape<typeof ReadProblemResponseSchema>> {
  const memory = new MemoryAccount(context);
  if (problem?.kind.case === "sudoku") {
    const { puzzle } = problem.kind.value;
    const { sudokus, warnings } = sudokusOf(problem.kind.value, memory, problem.encoding);
    const all = (puzzle ? [chooseSudoku(sudokus, puzzle)] : sudokus).map((sudoku) => ({
      ...sudoku,
      boxWidth: sudokuShape(sudoku).boxWidth,
    }));
    const count = Math.ceil(NUMBERS_PER_MESSAGE / all[0].cells.length);
    for (let start = 0; start < all.length; start += count)
      yield { sudokus: all.slice(start, start + count), warnings: warnings.splice(0) };
  } else if (problem?.kind.case === "coloring") {
    const { graph, warnings } = graphOf(problem.kind.value, memory, problem.encoding);
    for (let start = 0; start === 0 || start < graph.edges.length; start += NUMBERS_PER_MESSAGE) {
      const edges = Array.from(graph.edges.subarray(start, start + NUMBERS_PER_MESSAGE));
      yield { graph: { vertexCount: graph.vertexCount, edges }, warnings: warnings.splice(0) };
    }
  } else {
    yield { warnings: finish((await readerFor(problem))(memory)).warnings };
  }
}
