import type { CountWalksRequest, GetDistanceMapRequest, GetMatrixRequest, KnightService } from "@puzzled/api/knight";
import { type Handlers, MAX_REPLY_BYTES } from "@puzzled/rpc/service";
import { InputError } from "@puzzled/runtime";
import type { KnightLimits } from "../engine/limits.js";
import { countShortestPaths } from "../engine/paths/count-paths.js";
import { diameter } from "../engine/paths/diameter.js";
import { distance, distances } from "../engine/paths/distance.js";
import { type DistanceMap, distanceMap } from "../engine/paths/distance-map.js";
import { allShortestPaths, shortestPath } from "../engine/paths/shortest-path.js";
import { findTour } from "../engine/tours/find-tour.js";
import { countWalks } from "../engine/walks/count-walks.js";
import { decimalPieces } from "../engine/walks/decimal.js";
import { matrixCsv } from "../formats/matrix-csv.js";
import { type CallOptions, streaming, unary } from "./call.js";
import { pictureOf } from "./picture.js";
import {
  checkFits,
  distanceParts,
  finite,
  lengthOfAll,
  pathFields,
  type RouteFields,
  routeParts,
  textParts,
  tourFields,
  UNREACHABLE,
  wholeRoute,
  wholeText,
} from "./replies.js";
import { graphOf, lengthOf, modulusOf, timeLimitOf, tourOptionsOf } from "./requests.js";

/** The fields that the single and the streaming form of a request share. */
type Fields<T> = Omit<T, "$typeName">;

const MAX_PAIRS = 400_000;
const MAX_LISTED_MOVES = 50_000;
const MAX_PATH_COUNT_DIGITS = 4_000_000;
/** A name of one character, with its tag and its length. */
const LEAST_BYTES_PER_VERTEX = 3;
/** The memory that a single reply takes while it is built. */
const HELD_BYTES_PER_VERTEX = 100;
const HELD_BYTES_PER_DISTANCE = 32;
const BYTES_OF_PATHS_PER_PART = MAX_REPLY_BYTES / 16;

function fixedLimit(actual: number, limit: number, what: string, field?: string): void {
  if (actual <= limit) return;
  throw new InputError("LIMIT_EXCEEDED", `${what} is ${actual}, and the limit is ${limit}`, {
    field,
    value: actual,
    expected: `at most ${limit}`,
  });
}

function walkDigits(request: Fields<CountWalksRequest>, options: CallOptions): Iterable<string> {
  const count = countWalks(graphOf(request, options), request.source, request.target, lengthOf(request), {
    ...options,
    modulus: modulusOf(request),
  });
  return decimalPieces(count, options);
}

function mapOf(request: Fields<GetDistanceMapRequest>, options: CallOptions): DistanceMap {
  return distanceMap(graphOf(request, options), request.source, { ...options, window: request.window });
}

function csvLines(request: Fields<GetMatrixRequest>, options: CallOptions): Iterable<string> {
  const { power, withLabels, separator } = request;
  return matrixCsv(graphOf(request, options), {
    ...options,
    power,
    withLabels,
    separator: separator || undefined,
    modulus: modulusOf(request),
  });
}

export const handlers: Handlers<typeof KnightService, KnightLimits> = {
  getDistance: unary((request, options) => {
    const found = distance(graphOf(request, options), request.source, request.target, options);
    return { reachable: found !== Infinity, distance: finite(found) };
  }),

  batchGetDistances: unary((request, options) => {
    fixedLimit(request.pairs.length, MAX_PAIRS, "the number of pairs", "pairs");
    const pairs = request.pairs.map(({ source, target }) => [source, target] as const);
    return {
      distances: distances(graphOf(request, options), pairs, options).map((found) => finite(found) ?? UNREACHABLE),
    };
  }),

  getPath: unary((request, options) => {
    const path = shortestPath(graphOf(request, options), request.source, request.target, options);
    checkFits(LEAST_BYTES_PER_VERTEX * (path?.route.length ?? 0), "StreamPath");
    options.reserve?.(HELD_BYTES_PER_VERTEX * (path?.route.length ?? 0));
    return { ...pathFields(path), route: path && wholeRoute(path.route) };
  }),

  streamPath: streaming(function* (request, options) {
    const path = shortestPath(graphOf(request, options), request.source, request.target, options);
    for (const route of path ? routeParts(path.route, request.omitNames) : [undefined])
      yield { ...pathFields(path), route };
  }),

  countShortestPaths: unary((request, given) => {
    const maxDigits = Math.min(given.limits.maxDigits, MAX_PATH_COUNT_DIGITS);
    const options = { ...given, limits: { ...given.limits, maxDigits } };
    const found = countShortestPaths(graphOf(request, options), request.source, request.target, options);
    return { count: [...decimalPieces(found.count, options)].join(""), distance: finite(found.distance) };
  }),

  streamShortestPaths: streaming(function* (request, options) {
    let part = { distance: 0, routes: [] as RouteFields[] };
    let [bytes, listed] = [0, 0n];
    for (const path of allShortestPaths(graphOf(request, options), request.source, request.target, options)) {
      fixedLimit(path.route.length - 1, MAX_LISTED_MOVES, "the number of moves in each path");
      const route = wholeRoute(path.route, request.omitNames);
      part.distance = path.distance;
      part.routes.push(route);
      if (++listed === request.maxPaths) break;
      bytes += 12 * path.route.length + lengthOfAll(route.names);
      if (bytes < BYTES_OF_PATHS_PER_PART) continue;
      yield part;
      [part, bytes] = [{ distance: 0, routes: [] }, 0];
    }
    if (part.routes.length > 0) yield part;
  }),

  countWalks: unary((request, options) => ({ count: wholeText(walkDigits(request, options), "StreamWalkCount") })),

  streamWalkCount: streaming(function* (request, options) {
    for (const digits of textParts(walkDigits(request, options))) yield { digits };
  }),

  getDistanceMap: unary((request, options) => {
    const map = mapOf(request, options);
    checkFits(Float64Array.BYTES_PER_ELEMENT * map.size, "StreamDistanceMap");
    options.reserve?.(HELD_BYTES_PER_DISTANCE * map.size);
    const parts = [...distanceParts(map)];
    return {
      window: map.window,
      distances: parts.flatMap((part) => part.distances),
      names: parts.flatMap((part) => part.names),
    };
  }),

  streamDistanceMap: streaming(function* (request, options) {
    const map = mapOf(request, options);
    for (const part of distanceParts(map)) yield { window: map.window, ...part };
  }),

  getDiameter: unary((request, options) => {
    const choices = { ...options, reachableOnly: request.reachableOnly, timeLimitSeconds: timeLimitOf(request) };
    const found = diameter(graphOf(request, options), choices);
    return {
      diameter: finite(found.diameter),
      pair: { source: found.source, target: found.target },
      proved: found.proved,
    };
  }),

  findTour: unary((request, options) => {
    const tour = findTour(graphOf(request, options), tourOptionsOf(request, options));
    if (tour.status !== "found") return tourFields(tour, request.seed);
    checkFits(LEAST_BYTES_PER_VERTEX * tour.route.length, "StreamTour");
    options.reserve?.(HELD_BYTES_PER_VERTEX * tour.route.length);
    return { ...tourFields(tour, request.seed), route: wholeRoute(tour.route) };
  }),

  streamTour: streaming(function* (request, options) {
    const tour = findTour(graphOf(request, options), tourOptionsOf(request, options));
    const routes = tour.status === "found" ? routeParts(tour.route, request.omitNames) : [undefined];
    for (const route of routes) yield { ...tourFields(tour, request.seed), route };
  }),

  getMatrix: unary((request, options) => ({ csv: wholeText(csvLines(request, options), "StreamMatrix") })),

  streamMatrix: streaming(function* (request, options) {
    for (const csv of textParts(csvLines(request, options))) yield { csv };
  }),

  getPicture: unary(async (request, options) => {
    const { pieces, explanation } = await pictureOf(request, options);
    return { content: wholeText(pieces, "StreamPicture"), explanation };
  }),

  streamPicture: streaming(async function* (request, options) {
    const { pieces, explanation } = await pictureOf(request, options);
    for (const content of textParts(pieces)) yield { content, explanation };
  }),
};
