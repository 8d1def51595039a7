import type { DescService } from "@bufbuild/protobuf";
import { chosenLimits, limitsOf } from "@puzzled/rpc/flags";
import { type Client, createLocalClient, type ServiceDefinition } from "@puzzled/rpc/service";
import type { LimitTable } from "@puzzled/runtime";
import { stopOnInterrupt } from "./exit.js";
import type { CommonOptions } from "./options.js";

export { chosenLimits, limitsOf };

/**
 * The service that a command talks to: the one at `--server`, or else its handlers in this process.
 * With `keepBestOnInterrupt`, Ctrl-C ends a local search as its time limit would, and the command
 * goes on to print the best result. Otherwise Ctrl-C ends the process.
 */
export async function connect<S extends DescService, T extends LimitTable>(
  service: ServiceDefinition<S, T>,
  options: CommonOptions,
  { keepBestOnInterrupt = false } = {},
): Promise<Client<S>> {
  if (options.server !== undefined) {
    const { remoteClient } = await import("./remote.js");
    return remoteClient(service.descriptor, options.server, options);
  }
  return createLocalClient(service, {
    limits: chosenLimits(options),
    threads: options.threads,
    stop: keepBestOnInterrupt ? stopOnInterrupt() : undefined,
  });
}
