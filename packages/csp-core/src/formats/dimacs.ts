import { InputError, quote } from "@puzzled/runtime";
import { isComment, type Line, skipProse, textLines } from "@puzzled/text";
import { SimpleGraph } from "../engine/puzzles/graph.js";
import { BYTES, type MemoryAccount } from "../engine/spec/memory-account.js";
import { textOf } from "./text-file.js";

const HEADER = /^p\s+(?:(?:edges?|col|graph)\s+)?(\d+)\s+(\d+)$/i;
const EDGE = /^e\s+(\d+)\s+(\d+)(\s+-?\d+(?:\.\d+)?)?$/i;
const VERTEX_WEIGHT = /^n\s+\d+\s+-?[\d.]+$/i;
/** Besides comments, the format has lines that describe geometry and generators, which say nothing about the edges. */
const IGNORED = /^(?:c|[dvx]\s)/i;
/** A p, e or n line with a number in it, or a line of only numbers. Anything else above the p line is a title. */
const COULD_BE_DATA = /^\s*(?:p\W+(?:\w+\W+)?\d|p\s+(?:edges?|col|cnf)\b|[en]\W*\d|\d+[\s,;]+\d+[\d\s,;]*$)/i;

/** Reads a graph in the DIMACS format: `p edge VERTICES EDGES`, then `e U V` for each edge, with vertices counted from 1. */
export function readDimacsFile(
  file: Uint8Array | string,
  memory: MemoryAccount,
  encoding?: string,
): { graph: SimpleGraph; warnings: string[] } {
  const whole = textOf(file, memory, encoding);
  const lines = skipProse(textLines(whole), ({ text }) => COULD_BE_DATA.test(text));
  const { vertexCount, edgeCount, line: headerLine } = readHeader(lines.next().value, whole, memory);
  const ends: number[] = [];
  let firstLoop: number | undefined;
  let hasWeights = false;

  for (const line of lines) {
    memory.charge(8 * BYTES.entry);
    const text = line.text.trim();
    const edge = EDGE.exec(text);
    if (edge !== null) {
      const [u, v] = [readVertex(edge[1], vertexCount, line), readVertex(edge[2], vertexCount, line)];
      ends.push(u, v);
      if (u === v) firstLoop ??= line.number;
      hasWeights ||= edge[3] !== undefined;
    } else if (VERTEX_WEIGHT.test(text)) {
      hasWeights = true;
    } else if (!IGNORED.test(text)) {
      throw badLine(
        line,
        HEADER.test(text) ? "only one p line" : 'an edge such as "e 1 2", or a comment that starts with c',
      );
    }
  }

  const graph = new SimpleGraph({ vertexCount, edges: ends });
  const warnings: string[] = [];
  const listed = ends.length / 2;
  // Published files count their lines, their distinct edges, or both directions of each edge.
  if (![listed, graph.edges.length / 2, 2 * listed].includes(edgeCount)) {
    const mismatch = `the p line promises ${edgeCount} edges, but the file lists ${listed}`;
    if (listed < edgeCount) {
      throw new InputError("BAD_DIMACS", `${mismatch}; it may have been cut short`, {
        line: headerLine,
        value: listed,
        expected: edgeCount,
      });
    }
    warnings.push(`${mismatch}; all of them are used`);
  } else if (listed < edgeCount) {
    warnings.push(
      `the p line promises ${edgeCount} edges, and the file lists ${listed}; it is taken to count each edge twice`,
    );
  }
  if (firstLoop !== undefined) warnings.push(`line ${firstLoop}: ${selfLoopWarning(graph)}`);
  if (hasWeights)
    warnings.push("the file's weights are ignored: each vertex gets one colour, which differs from its neighbours'");
  return { graph, warnings };
}

export function selfLoopWarning({ selfLoops }: SimpleGraph): string {
  return `skipped ${selfLoops === 1 ? "a self-loop" : `${selfLoops} self-loops`}, since no vertex can differ from itself`;
}

function readHeader(
  line: Line | undefined,
  whole: string,
  memory: MemoryAccount,
): { vertexCount: number; edgeCount: number; line: number } {
  const expected = 'a line such as "p edge 5 7", with the numbers of vertices and edges';
  if (line === undefined) {
    for (const other of textLines(whole))
      if (!isComment(other.text) && !IGNORED.test(other.text.trim())) throw badLine(other, expected);
    throw new InputError("EMPTY_FILE", `the file is empty, or holds only comments; expected ${expected}`, { expected });
  }
  const header = HEADER.exec(line.text.trim());
  if (header === null)
    throw badLine(line, EDGE.test(line.text.trim()) ? `${expected}, before the first edge` : expected);
  const vertexCount = Number(header[1]);
  if (vertexCount === 0) throw badLine(line, "at least one vertex");
  memory.checkVariables(vertexCount, { line: line.number });
  memory.charge(vertexCount * 8 * BYTES.entry);
  return { vertexCount, edgeCount: Number(header[2]), line: line.number };
}

function readVertex(digits: string, vertexCount: number, line: Line): number {
  const vertex = Number(digits);
  if (vertex >= 1 && vertex <= vertexCount) return vertex - 1;
  const expected = `a vertex from 1 to ${vertexCount}`;
  throw new InputError("BAD_DIMACS", `found the vertex ${vertex}; expected ${expected}`, {
    line: line.number,
    value: vertex,
    expected,
  });
}

function badLine(line: Line, expected: string): InputError {
  const value = quote(line.text.trim());
  return new InputError("BAD_DIMACS", `found ${value}; expected ${expected}`, { line: line.number, value, expected });
}
