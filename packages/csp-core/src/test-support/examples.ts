import type { Graph } from "../engine/puzzles/graph.js";
import type { ModelSpec } from "../engine/spec/spec.js";

/** Mycielski's graph that needs `colors` colours, though it has no triangle. With 6 it is myciel5. */
export function mycielski(colors: number): Graph {
  let vertexCount = 2;
  const edges = [0, 1];
  for (let needed = 2; needed < colors; needed++, vertexCount = 2 * vertexCount + 1) {
    for (let i = 0, end = edges.length; i < end; i += 2)
      edges.push(edges[i], edges[i + 1] + vertexCount, edges[i + 1], edges[i] + vertexCount);
    for (let vertex = 0; vertex < vertexCount; vertex++) edges.push(vertex + vertexCount, 2 * vertexCount);
  }
  return { vertexCount, edges };
}

export function toDimacs({ vertexCount, edges }: Graph): string {
  const lines = Array.from({ length: edges.length / 2 }, (_, i) => `e ${edges[2 * i] + 1} ${edges[2 * i + 1] + 1}\n`);
  return `p edge ${vertexCount} ${lines.length}\n${lines.join("")}`;
}

/** A full sudoku grid, made by shifting the first row. */
export function filledSudoku(boxWidth: number, boxHeight: number): number[] {
  const side = boxWidth * boxHeight;
  return Array.from({ length: side * side }, (_, i) => {
    const row = Math.floor(i / side);
    return ((boxWidth * (row % boxHeight) + Math.floor(row / boxHeight) + i) % side) + 1;
  });
}

/** The best load takes items 1 and 3, and is worth 90. */
export const KNAPSACK: ModelSpec = {
  constants: [
    { name: "weight", values: [5, 4, 6, 3] },
    { name: "worth", values: [10, 40, 30, 50] },
  ],
  variables: [
    { name: "take", shape: [4], min: 0, max: 1 },
    { name: "load", expression: "sum(weight[i] * take[i] for i in 0..3)" },
  ],
  constraints: [{ name: "capacity", expression: "load <= 10" }],
  maximize: "sum(worth[i] * take[i] for i in 0..3)",
};
