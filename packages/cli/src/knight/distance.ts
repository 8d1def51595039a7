import { knightService } from "@puzzled/knight-graph/service";
import { InputError, quote } from "@puzzled/runtime";
import { decodeText, textLines } from "@puzzled/text";
import { connect, limitsOf, noAnswer, print, readInput, write } from "../shared/index.js";
import { type GraphOptions, graphOf } from "./graph-options.js";

interface DistanceOptions extends GraphOptions {
  pairs?: string;
}

interface Pair {
  source: string;
  target: string;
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
  const { reachable, distance } = await client.getDistance({ graph, source, target });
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
  const pairs = readPairs(path, limitsOf(knightService.limits, options).maxFileBytes);
  const graph = graphOf(options);
  const client = await connect(knightService, options);
  const found: (number | null)[] = [];
  for (let start = 0; start < pairs.length; start += PAIRS_PER_CALL) {
    const { distances } = await client.batchGetDistances({ graph, pairs: pairs.slice(start, start + PAIRS_PER_CALL) });
    for (const distance of distances) found.push(distance < 0 ? null : distance);
  }
  write(
    options.json
      ? `${JSON.stringify({ distances: found })}\n`
      : found.map((distance) => `${distance ?? "unreachable"}\n`).join(""),
  );
}

/** One pair a line. A square may hold a comma and a label a space, so the first separator that gives two parts wins. */
function readPairs(path: string, maxBytes: number): Pair[] {
  const pairs: Pair[] = [];
  for (const { text, number } of textLines(decodeText(readInput(path, maxBytes), { maxBytes }))) {
    if (/^\s*#/.test(text) || (pairs.length === 0 && /^\W*(source|from)\W+(target|to)\W*$/i.test(text))) continue;
    const quoted = /^\s*"(.*)"[\s,;]+"(.*)"\s*$/.exec(text)?.slice(1);
    const splits = [/[\t;]/, ",", /\s+/].map((separator) =>
      text
        .trim()
        .split(separator)
        .map((part) => part.trim())
        .filter((part) => part !== ""),
    );
    const [source, target] = quoted ?? splits.find((parts) => parts.length === 2) ?? [];
    if (source === undefined) {
      throw new InputError("BAD_PAIR", `found ${quote(text)}; expected two vertices, such as "A1 H8"`, {
        line: number,
      });
    }
    pairs.push({ source, target });
  }
  if (pairs.length === 0) throw new InputError("EMPTY_FILE", 'the file has no pairs; expected lines such as "A1 H8"');
  return pairs;
}
