import type { CheckTilesResponse } from "@puzzled/api/jigsaw";
import { jigsawService } from "@puzzled/jigsaw/service";
import { type CommonOptions, connect, print, readInput } from "../../shared/index.js";

/** Rounded down, so that 100% means all. */
function percent(share: number): string {
  return `${(Math.floor(1000 * share) / 10).toFixed(1)}%`;
}

function describe(result: CheckTilesResponse): string {
  const { tiles, placed, neighbours, neighboursKept, score, perfect, confident, confidentRight } = result;
  return [
    `${percent(score)} of true neighbours kept (${neighboursKept} of ${neighbours})${perfect ? ": perfect" : ""}`,
    ...(placed < tiles
      ? [`${placed} of ${tiles} tiles placed, and ${percent(result.scoreOfPlaced)} of the neighbours among them kept`]
      : []),
    ...(confident > 0 ? [`${confidentRight} of the ${confident} tiles with a confidence above 0.99 are right`] : []),
  ].join("\n");
}

export async function checkTiles(answerPath: string, placementsPath: string, options: CommonOptions): Promise<void> {
  const [answer, placements] = [answerPath, placementsPath].map(
    (path) => ({ form: { case: "file", value: readInput(path) } }) as const,
  );
  const result = await (await connect(jigsawService, options)).checkTiles({ answer, placements });
  const { $typeName: _, ...plain } = result;
  print(options.json ? JSON.stringify(plain) : describe(result));
}
