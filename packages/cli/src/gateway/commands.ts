import { GatewayService } from "@puzzled/api/gateway";
import type { Client } from "@puzzled/rpc/service";
import type { Command } from "commander";
import {
  addDetachOptions,
  addExamples,
  addSearchOptions,
  addServerOptions,
  type CommonOptions,
  readInput,
  wholeNumber,
} from "../shared/index.js";
import { remoteClient } from "../shared/remote.js";
import { batch } from "./batch.js";
import { status } from "./status.js";

const DEFAULT_SERVER = "127.0.0.1:50051";

function gatewayOf(options: CommonOptions): Client<typeof GatewayService> {
  return remoteClient(GatewayService, options.server ?? DEFAULT_SERVER, options);
}

function finish(command: Command, ...examples: string[]): void {
  if (command.name() !== "status") addDetachOptions(command);
  addExamples(addServerOptions(command, `the gateway (default: ${DEFAULT_SERVER})`), ...examples);
}

export function addCommands(group: Command): void {
  finish(
    group
      .command("status")
      .description("list each service's replicas and their health")
      .option("--json", "print the answer as JSON")
      .action((options: CommonOptions) => status(gatewayOf(options), options)),
    "puzzled gateway status --server localhost:50051",
  );
  finish(
    addSearchOptions(group.command("batch"), "encoding")
      .description("run many requests at once, and print each result as a line of JSON when it finishes")
      .argument("<file>", "the items, one JSON object a line; - for standard input")
      .option(
        "--concurrency <n>",
        "the most items at once in each service (default: 4 a replica)",
        wholeNumber(1, 2 ** 32 - 1),
      )
      .action((path: string, options: CommonOptions & { concurrency?: number }) =>
        batch(gatewayOf(options), path, { server: DEFAULT_SERVER, ...options }),
      ),
    `echo '{"knightGetDistance": {"source": "A1", "target": "H8"}}' | puzzled gateway batch -`,
  );
  const race = group
    .command("race")
    .description("solve a constraint model on several replicas at once; for a ready-made puzzle, see csp --race")
    .argument("<model.json>", "the model, or - for standard input")
    .option("--entrants <n>", "how many searches (default: one a replica, and at least 2)", wholeNumber(1, 2 ** 32 - 1))
    .action(async (path: string, options: CommonOptions & { entrants?: number }) => {
      const { solveProblem } = await import("../csp/solve.js");
      const problem = { kind: { case: "modelFile", value: readInput(path) }, encoding: options.encoding } as const;
      await solveProblem(problem, { server: DEFAULT_SERVER, ...options, race: options.entrants ?? true });
    });
  finish(
    addSearchOptions(race, "json", "seed", "threads", "steps", "timeLimit", "encoding"),
    "puzzled gateway race roster.json --entrants 4 --time-limit 10",
  );
}
