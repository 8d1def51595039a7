import { knightService } from "@puzzled/knight-graph/service";
import { connect, noAnswer, print, warnOf, write } from "../shared/index.js";
import { noPath } from "./distance.js";
import { graphOf } from "./graph-options.js";
import { draw, type PictureOptions } from "./pictures.js";
import { lineOf, namesOf, RoutePrinter } from "./routes.js";

interface PathOptions extends PictureOptions {
  count?: boolean;
  all?: boolean;
  maxPaths?: number;
}

export async function path(source: string, target: string, options: PathOptions): Promise<void> {
  const request = { graph: graphOf(options), source, target };
  const client = await connect(knightService, options);
  if (!(await draw(client, request.graph, { case: "path", value: { source, target } }, options))) return;
  if (options.count) {
    const { count, distance } = warnOf(await client.countShortestPaths(request));
    return print(options.json ? JSON.stringify({ count, distance }) : count);
  }
  let isReachable = false;
  if (options.all) {
    const maxPaths = BigInt(options.maxPaths ?? 0);
    for await (const part of client.streamShortestPaths({ ...request, maxPaths, omitNames: true })) {
      const { distance, routes } = warnOf(part);
      const lines = routes.map((route) =>
        options.json ? JSON.stringify({ distance, route: namesOf(route, options) }) : lineOf(route, options),
      );
      write(`${lines.join("\n")}\n`);
      isReachable = true;
    }
    // A stream of no paths has no message to carry warnings.
    if (!isReachable) warnOf(await client.getDistance(request));
  } else {
    const printer = new RoutePrinter(options);
    for await (const part of client.streamPath({ ...request, omitNames: true })) {
      const { reachable, distance, moves, route } = warnOf(part);
      if (route) printer.add(route, { reachable, distance, moves: Number(moves) });
      else if (options.json) print(JSON.stringify({ reachable }));
      isReachable = reachable;
    }
    printer.end();
  }
  if (!isReachable) noAnswer(`unreachable: ${noPath(source, target)}`);
}
