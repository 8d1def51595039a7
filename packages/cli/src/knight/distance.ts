import { knightService, readPairs } from "@puzzled/knight-graph/service";
import { InputError, quote } from "@puzzled/runtime";
import { connect, limitsOf, noAnswer, print, readInput, warn, warnOf, write } from "../shared/index.js";
import { type GraphOptions, graphOf } from "./graph-options.js";

interface DistanceOptions extends GraphOptions {
  pairs?: string;
}

const PAIRS_PER_CALL = 400_000;

export async function distance(
  source: string | undefined,
  target: string | undefined,
  options: DistanceOptions,
): Promise<void> {
  if (options.pairs !== undefined && source === undefined) return distancesOfPairs(options.pairs, options);
  if (options.pairs !== undefined || source === undefined || target === undefined) {
    throw new InputError("USAGE", "expected either two vertices, such as A1 H8, or --pairs and a file of them");
  }
  const graph = graphOf(options);
  const client = await connect(knightService, options);
  const { reachable, distance } = warnOf(await client.getDistance({ graph, source, target }));
  print(options.json ? JSON.stringify({ reachable, distance }) : String(distance ?? "unreachable"));
  if (!reachable) noAnswer(noPath(source, target));
}

export function noPath(source: string, target: string): string {
  return `no path leads from ${quote(source.trim())} to ${quote(target.trim())}`;
}

async function distancesOfPairs(path: string, options: DistanceOptions): Promise<void> {
  if (path === "-" && [options.map, options.matrix, options.edges].includes("-")) {
    throw new InputError("USAGE", "only one of the two files can come from standard input");
  }
  const limits = limitsOf(knightService.limits, options);
  const pairs = readPairs(readInput(path, limits.maxFileBytes), {
    limits,
    encoding: options.encoding,
    squares: (options.matrix ?? options.edges) === undefined,
    onWarning: warn,
  }).map(([source, target]) => ({ source, target }));
  const graph = graphOf(options);
  const client = await connect(knightService, options);
  const found: (number | null)[] = [];
  for (let start = 0; start < pairs.length; start += PAIRS_PER_CALL) {
    const { distances } = warnOf(
      await client.batchGetDistances({ graph, pairs: pairs.slice(start, start + PAIRS_PER_CALL) }),
    );
    for (const distance of distances) found.push(distance < 0 ? null : distance);
  }
  write(
    options.json
      ? `${JSON.stringify({ distances: found })}\n`
      : found.map((distance) => `${distance ?? "unreachable"}\n`).join(""),
  );
}
