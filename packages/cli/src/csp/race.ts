import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Result } from "@puzzled/api/csp";
import { GatewayService, type RaceRequestSchema, type RaceStreamResponse } from "@puzzled/api/gateway";
import { ALGORITHM_CODES, nameOf } from "@puzzled/csp-core/service";
import { InputError, PuzzledError } from "@puzzled/runtime";
import { note, progress } from "../shared/index.js";
import { remoteClient } from "../shared/remote.js";
import type { Assembly } from "./assembly.js";
import type { CspOptions } from "./options.js";
import { warnAll } from "./report.js";

/** Has the gateway race on the problem, and says who won. With no algorithm named, each entrant gets another. */
export async function race(
  request: MessageInitShape<typeof RaceRequestSchema>,
  options: CspOptions,
  assembly: Assembly,
): Promise<Result> {
  if (options.server === undefined)
    throw new InputError("BAD_OPTION", "--race needs --server, the address of a gateway");
  progress("racing");
  return followRace(remoteClient(GatewayService, options.server, options).raceStream({ race: request }), assembly);
}

export async function followRace(responses: AsyncIterable<RaceStreamResponse>, assembly: Assembly): Promise<Result> {
  for await (const { event } of responses) {
    if (event.case === "header") assembly.layout = assembly.layout.concat(event.value.variables);
    if (event.case === "chunk") assembly.addChunk(event.value);
    if (event.case === "solution") assembly.finish([]); // Its chunks are no part of the result.
    if (event.case !== "race" || !event.value.result) continue;
    const { result, variables, warnings, winner, entrants } = event.value;
    assembly.layout = assembly.layout.concat(variables);
    warnAll(warnings);
    const algorithm = nameOf(ALGORITHM_CODES, result.algorithm);
    note(`the best of ${entrants.length} was ${algorithm} with seed ${result.seed}, on ${entrants[winner].replica}`);
    return result;
  }
  throw new PuzzledError("DATA_LOSS", "NO_RESULT", "the gateway ended the race without a result");
}
