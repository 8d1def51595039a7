/** The pieces' real contours, which the service draws. */
import { jigsaw } from "../api/clients.js";
import type { Assembly } from "./assembly.js";
import type { PuzzleCall } from "./call.js";

/** The side of a cell in the service's drawings. */
export const CELL = 100;

/** A placed piece: one polygon, or four coloured triangles in an edge-matching puzzle. */
export interface Outline {
  transform: string | undefined;
  polygons: { points: string; fill: string }[];
}

/** An SVG document of the pieces placed so far, of which there must be at least one. */
export async function drawAssembly(call: PuzzleCall, assembly: Assembly, signal: AbortSignal): Promise<string> {
  const request = { placements: assembly.placements(), puzzle: await call.puzzle() };
  let drawing = "";
  for await (const { svg } of jigsaw.draw(request, { signal })) drawing += svg;
  return drawing;
}

/** The pieces of a drawing, in the order of its placements. Only their geometry and colours reach the page. */
export function outlinesOf(drawing: string): Outline[] {
  const pieces = new DOMParser()
    .parseFromString(drawing, "image/svg+xml")
    .querySelectorAll("svg > g > :is(polygon, g)");
  return Array.from(pieces, (piece) => ({
    transform: piece.getAttribute("transform") ?? undefined,
    polygons: Array.from(piece.matches("g") ? piece.querySelectorAll<Element>("polygon") : [piece], (polygon) => ({
      points: polygon.getAttribute("points") ?? "",
      fill: polygon.getAttribute("fill") ?? "none",
    })),
  }));
}
