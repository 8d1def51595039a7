import { create, type DescService } from "@bufbuild/protobuf";
import { type LimitTable, resolveLimits, Stop } from "@puzzled/runtime";
import { type Client, clientOver } from "./client.js";
import type { ServiceDefinition } from "./definition.js";
import { MemoryBudget } from "./memory.js";
import { callHandler, type Init, mapStream } from "./methods.js";
import { availableCpus, availableMemory } from "./resources.js";

export interface LocalOptions {
  /** Limits that differ from their defaults. */
  limits?: Partial<Record<string, number>>;
  /** Ends the work early. Unlike a cancelled remote call, it still delivers its best result. */
  stop?: Stop;
  /** Default: the CPUs that this process may use. */
  threads?: number;
}

/** A client whose calls run on this thread, with no socket and no encoding. */
export async function createLocalClient<S extends DescService, T extends LimitTable>(
  service: ServiceDefinition<S, T>,
  options: LocalOptions = {},
): Promise<Client<S>> {
  const handlers = await service.loadHandlers();
  const limits = resolveLimits(service.limits, options.limits);
  return clientOver(service.descriptor, async function* (method, requests, { signal }) {
    const stop = options.stop?.within(Number.POSITIVE_INFINITY) ?? new Stop();
    const requestStop = (): void => stop.request();
    if (signal?.aborted) requestStop();
    signal?.addEventListener("abort", requestStop);
    const memory = new MemoryBudget(options.limits?.maxMemoryBytes ?? availableMemory()).open();
    const context = {
      stop,
      limits,
      isLocal: true,
      get threads(): number {
        return options.threads ?? availableCpus();
      },
      reserve: (bytes: number): void => memory.reserve(bytes),
    };
    try {
      const messages = mapStream(requests, (request) => create(method.input, request as Init));
      for await (const response of callHandler(handlers, method, messages, context)) {
        yield create(method.output, response as Init);
      }
    } finally {
      signal?.removeEventListener("abort", requestStop);
      stop.request();
    }
  });
}
