import { GatewayService } from "@puzzled/rpc/gateway";
import type { Client } from "@puzzled/rpc/service";
import type { Command } from "commander";
import { addExamples, addServerOptions, type CommonOptions, wholeNumber } from "../shared/index.js";
import { remoteClient } from "../shared/remote.js";
import { batch } from "./batch.js";
import { status } from "./status.js";

const DEFAULT_SERVER = "127.0.0.1:50051";

function gatewayOf(options: CommonOptions): Client<typeof GatewayService> {
  return remoteClient(GatewayService, options.server ?? DEFAULT_SERVER, options);
}

function finish(command: Command, ...examples: string[]): void {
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
    group
      .command("batch")
      .description("run many requests at once, and print each result as a line of JSON when it finishes")
      .argument("<file>", "the items, one JSON object a line; - for standard input")
      .option(
        "--concurrency <n>",
        "the most items at once in each service (default: 4 a replica)",
        wholeNumber(1, 2 ** 32 - 1),
      )
      .action((path: string, options: CommonOptions & { concurrency?: number }) =>
        batch(gatewayOf(options), path, options.concurrency),
      ),
    `echo '{"knightGetDistance": {"source": "A1", "target": "H8"}}' | puzzled gateway batch -`,
  );
}
