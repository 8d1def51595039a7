import type { JSX } from "preact";
import { whole } from "../../ui/format.js";
import type { Point, RegionMap } from "../map.js";

const PALETTE = ["#f2c57c", "#7fb7be", "#46628a", "#e9e3d3", "#9dbf84", "#b592c4"];
const GOLDEN_ANGLE = 137.508;
/** Of a larger graph, the clashes and an even sample of the edges are drawn. */
const MAX_EDGES = 3000;
const MAX_VERTICES = 2000;

function paint(color: number): string {
  return PALETTE[color] ?? `hsl(${(color * GOLDEN_ANGLE) % 360} 50% ${50 + 10 * (color % 3)}%)`;
}

function sampled<T>(edges: T[]): T[] {
  if (edges.length <= MAX_EDGES) return edges;
  return Array.from({ length: MAX_EDGES }, (_, at) => edges[Math.floor((at * edges.length) / MAX_EDGES)]);
}

function strokes(lines: readonly (readonly [Point, Point])[]): string {
  return lines.map(([from, to]) => `M${from}L${to}`).join("");
}

export function MapBoard({ colors, map }: { colors: Int32Array; map: RegionMap }): JSX.Element {
  const clashes = map.borders.filter(({ regions: [a, b] }) => colors[a] === colors[b]);
  return (
    <svg role="img" aria-label={`A map of ${colors.length} regions`} viewBox="0 0 1 1">
      {map.regions.map((corners, region) => (
        <polygon key={region} class="region" points={corners.join(" ")} fill={paint(colors[region])} />
      ))}
      <path class="edges clash" d={strokes(clashes.map(({ ends }) => ends))} />
    </svg>
  );
}

export function leftOutOfGraph(vertices: number, edges: number): string | undefined {
  const parts = [
    edges > MAX_EDGES && `${whole(MAX_EDGES)} of the ${whole(edges)} edges`,
    vertices > MAX_VERTICES &&
      `${whole(Math.ceil(vertices / Math.ceil(vertices / MAX_VERTICES)))} of the ${whole(vertices)} vertices`,
  ].filter(Boolean);
  return parts.length > 0 ? `The picture shows ${parts.join(" and ")}. The search takes them all.` : undefined;
}

/** The vertices lie round a circle, clockwise from the top. */
export function GraphBoard({ colors, edges }: { colors: Int32Array; edges: [number, number][] }): JSX.Element {
  const count = colors.length;
  const at = (vertex: number): Point => [
    Math.sin((2 * Math.PI * vertex) / count),
    -Math.cos((2 * Math.PI * vertex) / count),
  ];
  const lines = (some: [number, number][]): string => strokes(sampled(some).map(([a, b]) => [at(a), at(b)]));
  const radius = Math.max(0.02, Math.min(0.1, 2.6 / count));
  const stride = Math.ceil(count / MAX_VERTICES);
  const vertices = Array.from({ length: Math.ceil(count / stride) }, (_, index) => index * stride);
  return (
    <svg role="img" aria-label={`A graph of ${count} vertices`} viewBox="-1.12 -1.12 2.24 2.24">
      <path class="edges" d={lines(edges)} opacity={Math.max(0.15, Math.min(1, 200 / edges.length))} />
      <path class="edges clash" d={lines(edges.filter(([a, b]) => colors[a] === colors[b]))} />
      {vertices.map((vertex) => (
        <circle
          key={vertex}
          class="vertex"
          cx={at(vertex)[0]}
          cy={at(vertex)[1]}
          r={radius}
          fill={paint(colors[vertex])}
        />
      ))}
    </svg>
  );
}
