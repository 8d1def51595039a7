/** The calls that answer a question. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import { type BoardSchema, KnightService, type Route, TourStatus } from "@puzzled/api/knight";
import { endpoint, knight } from "../api/clients.js";
import { type Command, curlCall } from "../api/curl.js";
import { noteWaiting, type StreamOptions } from "../api/waiting.js";
import { counted, sentence, whole } from "../ui/format.js";
import type { Standing } from "../ui/panels.js";
import { nameOf, type Question, type Square } from "./question.js";

/** How many of the other shortest paths are drawn. */
const MAX_ALTERNATIVES = 500n;
const MAX_SPELT_SQUARES = 10;

export interface Answer {
  standing: Standing;
  figures: Record<string, string | undefined>;
  /** The path or the tour. */
  route?: Square[];
  /** Whether a last move leads back to the route's start. */
  closed?: boolean;
  alternatives?: Square[][];
  /** Row by row from the bottom left: -1 where unreachable, and -2 where blocked. */
  distances?: number[];
}

/** The calls for one question. Those that may take long are streams, since only a stream tells that it waits for a worker. */
export class Calls {
  private readonly streams: { waiting: boolean }[] = [];

  constructor(readonly signal: AbortSignal) {}

  get waiting(): boolean {
    return this.streams.some(({ waiting }) => waiting);
  }

  async readAll<T>(call: (options: StreamOptions) => AsyncIterable<T>): Promise<T[]> {
    const stream = { waiting: false };
    this.streams.push(stream);
    const parts: T[] = [];
    for await (const part of noteWaiting(stream, this.signal, call)) parts.push(part);
    return parts;
  }
}

export interface Inquiry {
  commands: Command[];
  answer(calls: Calls): Promise<Answer>;
}

const { method } = KnightService;

function graphOf({ width, height, leaper, blocked }: Question): {
  case: "board";
  value: MessageInitShape<typeof BoardSchema>;
} {
  const isKnight = leaper.a === 1 && leaper.b === 2;
  return {
    case: "board",
    value: { width, height, leaper: isKnight ? undefined : leaper, blocked: blocked.map(nameOf) },
  };
}

function squaresOf(route: Route | undefined): Square[] {
  return route?.x.map((x, at) => ({ x, y: route.y[at] })) ?? [];
}

function spelt(names: string[]): string {
  const half = MAX_SPELT_SQUARES / 2;
  return (names.length > MAX_SPELT_SQUARES ? [...names.slice(0, half), "…", ...names.slice(-half)] : names).join(" → ");
}

function pathInquiry(question: Question, target: Square): Inquiry {
  const pair = { graph: graphOf(question), source: nameOf(question.source), target: nameOf(target) };
  const walks = { ...pair, moves: { case: "length", value: BigInt(question.walkLength) } } as const;
  const listing = { ...pair, omitNames: true, maxPaths: MAX_ALTERNATIVES };
  return {
    commands: [
      curlCall(endpoint(), method.getPath, pair, "path"),
      curlCall(endpoint(), method.countShortestPaths, pair, "count"),
      curlCall(endpoint(), method.countWalks, walks, "walks"),
    ],
    async answer(calls: Calls): Promise<Answer> {
      const { signal } = calls;
      const [path, shortest, walkCount, others] = await Promise.all([
        knight.getPath(pair, { signal }),
        knight.countShortestPaths(pair, { signal }),
        calls.readAll((options) => knight.streamWalkCount(walks, options)),
        calls.readAll((options) => knight.streamShortestPaths(listing, options)),
      ]);
      return {
        standing: path.route
          ? { tone: "good", title: "Path found", detail: spelt(path.route.names) }
          : { tone: "bad", title: "Unreachable", detail: `No path leads from ${pair.source} to ${pair.target}.` },
        figures: {
          "Fewest moves": path.reachable ? whole(path.moves) : undefined,
          "Shortest paths": whole(BigInt(shortest.count)),
          [`Walks of ${counted(question.walkLength, "move")}`]: whole(
            BigInt(walkCount.map(({ digits }) => digits).join("")),
          ),
        },
        route: path.route && squaresOf(path.route),
        alternatives: others.flatMap(({ routes }) => routes.map(squaresOf)),
      };
    },
  };
}

function heatInquiry(question: Question): Inquiry {
  const request = { graph: graphOf(question), source: nameOf(question.source) };
  return {
    commands: [curlCall(endpoint(), method.getDistanceMap, request)],
    async answer({ signal }: Calls): Promise<Answer> {
      const { distances } = await knight.getDistanceMap(request, { signal });
      return {
        standing: { tone: "good", title: "Mapped", detail: `The fewest moves from ${request.source} to each square.` },
        figures: {
          Farthest: counted(Math.max(0, ...distances), "move"),
          "Within reach": whole(distances.filter((distance) => distance >= 0).length),
          "Out of reach": whole(distances.filter((distance) => distance === -1).length),
        },
        distances,
      };
    },
  };
}

function tourInquiry(question: Question): Inquiry {
  const request = { graph: graphOf(question), source: nameOf(question.source), closed: question.closed };
  return {
    commands: [curlCall(endpoint(), method.findTour, request)],
    async answer(calls: Calls): Promise<Answer> {
      const parts = await calls.readAll((options) => knight.streamTour(request, options));
      const [{ status, explanation, closed, vertexCount }] = parts;
      if (status !== TourStatus.FOUND) {
        const standing: Standing =
          status === TourStatus.IMPOSSIBLE
            ? { tone: "bad", title: "No tour" }
            : { tone: "plain", title: "Not found in time" };
        return { standing: { ...standing, detail: sentence(explanation) }, figures: {} };
      }
      const route = parts.flatMap((part) => squaresOf(part.route));
      return {
        standing: {
          tone: "good",
          title: closed ? "Closed tour" : "Open tour",
          detail: "It visits every free square once.",
        },
        figures: { Squares: whole(vertexCount), Start: nameOf(route[0]), End: nameOf(route[route.length - 1]) },
        route,
        closed,
      };
    },
  };
}

const AWAITING_TARGET: Answer = {
  standing: { tone: "plain", title: "Where to?", detail: "Choose the square to reach." },
  figures: {},
};

export function inquiryFor(question: Question): Inquiry {
  if (question.mode === "heat") return heatInquiry(question);
  if (question.mode === "tour") return tourInquiry(question);
  return question.target
    ? pathInquiry(question, question.target)
    : { commands: [], answer: async () => AWAITING_TARGET };
}
