import type { StreamDistanceMapResponse } from "@puzzled/api/knight";
import { knightService } from "@puzzled/knight-graph/service";
import { printable, quote } from "@puzzled/runtime";
import { csvField } from "@puzzled/text";
import { connect, noAnswer, print, warn, warnOf, write } from "../shared/index.js";
import { type GraphOptions, graphOf, isInfinite } from "./graph-options.js";
import { draw, type PictureOptions } from "./pictures.js";
import { namesOf } from "./routes.js";

interface DiameterOptions extends GraphOptions {
  reachableOnly?: boolean;
}

const BLOCKED = -2;

/** The names of a part's vertices, when `before` came ahead of it. */
function namesIn(
  { window, names, distances }: StreamDistanceMapResponse,
  before: number,
  options: GraphOptions,
): string[] {
  if (!window) return names;
  const x = distances.map((_, index) => window.x + ((before + index) % window.width));
  const y = distances.map((_, index) => window.y + Math.floor((before + index) / window.width));
  return namesOf({ names, x, y }, options);
}

/** Prints a line of CSV for each free square or vertex, or one JSON object keyed by them. */
export async function distances(source: string, options: PictureOptions): Promise<void> {
  const graph = graphOf(options);
  const client = await connect(knightService, options);
  if (!(await draw(client, graph, { case: "distancesFrom", value: source }, options))) return;
  let [before, printed] = [0, 0];
  for await (const part of client.streamDistanceMap({ graph, source, window: options.window })) {
    warnOf(part);
    const names = namesIn(part, before, options);
    const field = (name: string): string =>
      !part.window ? csvField(printable(name)) : isInfinite(options) ? `"${name}"` : name;
    let text = before > 0 ? "" : options.json ? '{"distances":{' : "vertex,distance\n";
    for (const [index, distance] of part.distances.entries()) {
      if (distance === BLOCKED) continue;
      if (options.json)
        text += `${printed++ > 0 ? "," : ""}${JSON.stringify(names[index])}:${distance < 0 ? null : distance}`;
      else text += `${field(names[index])},${distance < 0 ? "unreachable" : distance}\n`;
    }
    write(text);
    before += names.length;
  }
  if (options.json) print("}}");
}

export async function diameter(options: DiameterOptions): Promise<void> {
  const request = {
    graph: graphOf(options),
    reachableOnly: options.reachableOnly,
    timeLimitSeconds: options.timeLimit,
  };
  const client = await connect(knightService, options);
  const { diameter, pair, proved } = warnOf(await client.getDiameter(request));
  const { source = "", target = "" } = pair ?? {};
  print(
    options.json
      ? JSON.stringify({ diameter: diameter ?? null, source, target, proved })
      : String(diameter ?? "unreachable"),
  );
  if (diameter === undefined)
    noAnswer(`no path leads from ${quote(source)} to ${quote(target)}; --reachable-only passes over such pairs`);
  else if (!proved) warn("time ran out, so this is the greatest distance found so far; the diameter may be greater");
}
