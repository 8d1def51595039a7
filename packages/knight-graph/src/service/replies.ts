// From the engine's answers to messages, each within what a gRPC client takes by default.

import { TourStatus } from "@puzzled/api/knight";
import { MAX_REPLY_BYTES } from "@puzzled/rpc/service";
import { InputError } from "@puzzled/runtime";
import type { DistanceMap } from "../engine/paths/distance-map.js";
import type { Path } from "../engine/paths/shortest-path.js";
import type { Route } from "../engine/route.js";
import type { Tour } from "../engine/tours/find-tour.js";

export interface RouteFields {
  names: string[];
  x: number[];
  y: number[];
}

export const UNREACHABLE = -1;
const BLOCKED = -2;
const VERTICES_PER_PART = 2 ** 14;
/** At three bytes a character, still well within a message. */
const CHARACTERS_PER_PART = 2 ** 18;

/** Refuses, before it is built, a single reply that is sure to be too large. */
export function checkFits(leastBytes: number, streamingForm: string): void {
  if (leastBytes <= MAX_REPLY_BYTES) return;
  const message = `the reply would pass the limit of ${MAX_REPLY_BYTES} bytes for one message; call ${streamingForm}, which sends it in parts`;
  throw new InputError("LIMIT_EXCEEDED", message, { expected: streamingForm });
}

export function finite(value: number): number | undefined {
  return value === Infinity ? undefined : value;
}

export function lengthOfAll(names: readonly string[]): number {
  return names.reduce((total, { length }) => total + length, 0);
}

/** A route in parts. Long labels make the parts shorter. */
export function* routeParts(
  route: Route,
  omitNames: boolean,
  size: number = VERTICES_PER_PART,
): Generator<RouteFields> {
  const fits = (coordinate: number): boolean => coordinate === (coordinate | 0);
  for (const batch of route.batches(size)) {
    const hasCoordinates = batch.x.length > 0 && batch.x.every(fits) && batch.y.every(fits);
    if (hasCoordinates) yield { names: omitNames ? [] : batch.names(), x: batch.x, y: batch.y };
    else
      for (const names of size === route.length ? [batch.names()] : shortRuns(batch.names()))
        yield { names, x: [], y: [] };
  }
}

export function wholeRoute(route: Route, omitNames = false): RouteFields {
  const [whole] = routeParts(route, omitNames, route.length);
  return whole;
}

function* shortRuns(names: string[]): Generator<string[]> {
  if (names.length === 1 || lengthOfAll(names) <= 4 * CHARACTERS_PER_PART) {
    yield names;
    return;
  }
  yield* shortRuns(names.slice(0, names.length >> 1));
  yield* shortRuns(names.slice(names.length >> 1));
}

export function pathFields(path: Path | undefined): { reachable: boolean; distance?: number; moves?: bigint } {
  return path
    ? { reachable: true, distance: path.distance, moves: BigInt(path.route.length - 1) }
    : { reachable: false };
}

interface TourFields {
  status: TourStatus;
  seed: number;
  reason?: string;
  explanation?: string;
  closed?: boolean;
  vertexCount?: bigint;
}

export function tourFields(tour: Tour, seed: number): TourFields {
  switch (tour.status) {
    case "found":
      return { status: TourStatus.FOUND, seed, closed: tour.closed, vertexCount: BigInt(tour.route.length) };
    case "impossible":
      return { status: TourStatus.IMPOSSIBLE, seed, reason: tour.reason, explanation: tour.explanation };
    case "stopped":
      return { status: TourStatus.STOPPED, seed, explanation: tour.explanation };
  }
}

export function* distanceParts(map: DistanceMap): Generator<{ distances: number[]; names: string[] }> {
  const valuesFrom = (start: number, length: number): number[] => {
    const values = new Array<number>(length);
    for (let index = 0; index < length; index++) {
      const distance = map.at(start + index);
      values[index] = Number.isNaN(distance) ? BLOCKED : (finite(distance) ?? UNREACHABLE);
    }
    return values;
  };
  for (let start = 0; start < map.size; ) {
    const length = Math.min(VERTICES_PER_PART, map.size - start);
    if (map.window) {
      yield { distances: valuesFrom(start, length), names: [] };
      start += length;
      continue;
    }
    for (const names of shortRuns(Array.from({ length }, (_, index) => map.nameAt(start + index)))) {
      yield { distances: valuesFrom(start, names.length), names };
      start += names.length;
    }
  }
}

/** Regroups text into parts of about one size, never splitting a character. */
export function* textParts(pieces: Iterable<string>): Generator<string> {
  let pending = "";
  for (const piece of pieces) {
    pending += piece;
    while (pending.length > CHARACTERS_PER_PART) {
      const end = CHARACTERS_PER_PART - ((pending.codePointAt(CHARACTERS_PER_PART - 1) ?? 0) > 0xffff ? 1 : 0);
      yield pending.slice(0, end);
      pending = pending.slice(end);
    }
  }
  yield pending;
}

export function wholeText(pieces: Iterable<string>, streamingForm: string): string {
  let text = "";
  for (const piece of pieces) {
    text += piece;
    checkFits(text.length, streamingForm);
  }
  return text;
}
