import { TourStatus } from "@puzzled/api/knight";
import { knightService } from "@puzzled/knight-graph/service";
import { connect, noAnswer, print, warnOf } from "../shared/index.js";
import { graphOf } from "./graph-options.js";
import { draw, type PictureOptions } from "./pictures.js";
import { RoutePrinter } from "./routes.js";

interface TourOptions extends PictureOptions {
  closed?: boolean;
  from?: string;
  start?: string;
}

export async function tour(options: TourOptions): Promise<void> {
  const choices = {
    closed: options.closed,
    source: options.from ?? options.start,
    seed: options.seed,
    timeLimitSeconds: options.timeLimit,
  };
  const graph = graphOf(options);
  const client = await connect(knightService, options);
  if (!(await draw(client, graph, { case: "tour", value: choices }, options))) return;
  const printer = new RoutePrinter(options);
  for await (const part of client.streamTour({ graph, ...choices, omitNames: true })) {
    warnOf(part);
    const { closed, seed, reason, explanation, route } = part;
    const status = TourStatus[part.status].toLowerCase();
    if (route) {
      printer.add(route, { status, closed, seed });
      continue;
    }
    if (options.json) print(JSON.stringify({ status, reason: reason || undefined, explanation, seed }));
    const kind = options.closed ? "closed tour" : "tour";
    noAnswer(
      part.status === TourStatus.IMPOSSIBLE ? `no ${kind} exists: ${explanation}` : `no ${kind}: ${explanation}`,
    );
  }
  printer.end();
}
