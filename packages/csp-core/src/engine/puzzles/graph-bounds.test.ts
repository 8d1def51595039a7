import { Random } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { SimpleGraph } from "./graph.js";
import { greedyClique, greedyColoring } from "./graph-bounds.js";

test("on random graphs, each edge is kept once, the clique is one, and the colouring is proper", () => {
  const random = new Random(3);
  for (let round = 0; round < 200; round++) {
    const vertexCount = 1 + random.below(12);
    const pairs = Array.from({ length: random.below(80) }, () => [
      random.below(vertexCount),
      random.below(vertexCount),
    ]);
    const joined = (a: number, b: number) =>
      a !== b && pairs.some(([u, v]) => (u === a && v === b) || (u === b && v === a));
    const graph = new SimpleGraph({ vertexCount, edges: pairs.flat() });
    const [clique, colors] = [greedyClique(graph), greedyColoring(graph)];
    const vertices = [...colors.keys()];

    expect(vertices.map((a) => [...graph.neighbours(a).toSorted()])).toEqual(
      vertices.map((a) => vertices.filter((b) => joined(a, b))),
    );
    expect(graph.selfLoops).toBe(pairs.filter(([u, v]) => u === v).length);
    expect(clique.every((a, i) => clique.slice(0, i).every((b) => joined(a, b)))).toBe(true);
    expect(clique.length).toBeGreaterThanOrEqual(graph.edges.length > 0 ? 2 : 1);
    expect(pairs.some(([u, v]) => u !== v && colors[u] === colors[v])).toBe(false);
  }
});
