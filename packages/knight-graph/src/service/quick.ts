// Which requests are sure to be cheap, judged from their sizes alone.
import type {
  CountWalksRequest,
  FindTourRequest,
  GetDistanceMapRequest,
  GetDistanceRequest,
  GetMatrixRequest,
  GetPictureRequest,
  KnightService,
} from "@puzzled/api/knight";
import type { ServiceDefinition } from "@puzzled/rpc/service";
import { parseSquare } from "../engine/board/square.js";

type GraphChoice = GetDistanceRequest["graph"];
type Journey = Pick<GetDistanceRequest, "graph" | "source" | "target">;

/** Squares, or characters of a file. So few fit in one part of a stream, which a slow reader then cannot hold up. */
const SMALL = 16_000;
const SHORT_JOURNEY = 10_000;

/** A file's length, unless gzip hides it. */
function lengthOf(content: string | Uint8Array | undefined = ""): number {
  return typeof content !== "string" && content[0] === 0x1f ? Infinity : content.length;
}

/** At least the number of squares, or of vertices and edges. */
function sizeOf(graph: GraphChoice): number {
  if (graph.case === undefined) return 64;
  if (graph.case !== "board") return lengthOf(graph.value.content.value);
  const { infinite, layout, width = 8, height = 8 } = graph.value;
  if (infinite) return Infinity;
  return layout.case === undefined ? width * height : lengthOf(layout.value);
}

function hasMap(graph: GraphChoice): boolean {
  return graph.case === "board" && graph.value.layout.case !== undefined;
}

/** The ordinary knight on an empty board, which has formulas. */
function isPlain(graph: GraphChoice): boolean {
  if (graph.case !== "board") return graph.case === undefined;
  const { leaper, blocked, costs } = graph.value;
  const isKnight = !leaper || leaper.a * leaper.b === 2;
  return isKnight && !hasMap(graph) && blocked.length === 0 && Object.keys(costs).length === 0;
}

/** The squares across and up between the two ends. A bad name counts as near, since its error is quick. */
function spanOf({ source, target }: Journey): number {
  const [start, end] = [parseSquare(source), parseSquare(target)];
  return start && end ? Math.abs(end.x - start.x) + Math.abs(end.y - start.y) : 0;
}

function path(request: Journey): boolean {
  return sizeOf(request.graph) <= SMALL || (isPlain(request.graph) && spanOf(request) <= SHORT_JOURNEY);
}

/** A map may have squares that cost nothing, among which paths are counted one by one. */
function pathCount(request: Journey): boolean {
  const { graph } = request;
  if (sizeOf(graph) > SMALL) return isPlain(graph) && spanOf(request) <= 400;
  const map = graph.case === "board" ? graph.value.layout.value : undefined;
  return !(typeof map === "string" ? map.includes("0") : map?.includes("0".charCodeAt(0)));
}

function walks({ graph, moves, modulus }: Pick<CountWalksRequest, "graph" | "moves" | "modulus">): boolean {
  if (moves.case === "longLength" || modulus.length > 40) return false;
  const length = Number(moves.value ?? 0);
  // A matrix's cells may be huge, and so may the counts, unless a modulus keeps them short.
  if (graph.case === "matrix" || graph.case === "edgeList")
    return sizeOf(graph) * length ** (modulus ? 1 : 2) <= 10 * SMALL;
  if (sizeOf(graph) <= 144 && (modulus !== "" || length <= 10_000)) return true;
  if (isPlain(graph) && graph.case === "board" && graph.value.infinite) return length <= 1000;
  return (sizeOf(graph) <= SMALL && sizeOf(graph) * length <= 5 * SMALL) || (isPlain(graph) && length <= 30);
}

function distanceMap({ graph, window }: Pick<GetDistanceMapRequest, "graph" | "window">): boolean {
  return sizeOf(graph) <= SMALL || (isPlain(graph) && window !== undefined && window.width * window.height <= SMALL);
}

function tour({ graph }: Pick<FindTourRequest, "graph">): boolean {
  return isPlain(graph) && sizeOf(graph) <= SMALL;
}

function matrix({ graph, power = 1n, modulus }: Pick<GetMatrixRequest, "graph" | "power" | "modulus">): boolean {
  const isBoard = graph.case === undefined || graph.case === "board";
  return isBoard && modulus.length <= 40 && sizeOf(graph) ** 2 * Math.max(1, Number(power)) <= 5 * SMALL;
}

function picture({ board, subject }: Pick<GetPictureRequest, "board" | "subject">): boolean {
  const graph: GraphChoice = board ? { case: "board", value: board } : { case: undefined };
  return sizeOf(graph) <= SMALL / 8 && (subject.case !== "tour" || isPlain(graph));
}

export const isQuick: ServiceDefinition<typeof KnightService>["isQuick"] = {
  getDistance: ({ graph }) => isPlain(graph) || sizeOf(graph) <= 10 * SMALL,
  batchGetDistances: ({ graph, pairs }) =>
    isPlain(graph) ? pairs.length <= SMALL / 2 : sizeOf(graph) * (1 + pairs.length) <= 10 * SMALL,
  getPath: path,
  streamPath: path,
  countShortestPaths: pathCount,
  countWalks: walks,
  streamWalkCount: walks,
  getDistanceMap: distanceMap,
  streamDistanceMap: distanceMap,
  getDiameter: ({ graph }) => isPlain(graph) || sizeOf(graph) <= 400,
  findTour: tour,
  streamTour: tour,
  getMatrix: matrix,
  streamMatrix: matrix,
  getPicture: picture,
  streamPicture: picture,
};
