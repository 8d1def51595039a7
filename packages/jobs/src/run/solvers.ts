import type { Call } from "@puzzled/rpc/server";
import type { PuzzledError } from "@puzzled/runtime";
import type { Service } from "../store/record.js";

/** What jobs need of the gateway. */
export interface Solvers {
  /** Makes one call, with no failover. It reads the requests anew for each replica that it offers them to. */
  invoke(call: Call): AsyncIterable<Uint8Array>;
  /** Whether any replica could take a call. */
  isServing(service: Service): boolean;
  /** The error of a direct call to this service, if the gateway was started without it. */
  notConfigured(service: string): PuzzledError | undefined;
  /** How many more calls would start at once. */
  freeWorkers(service: Service): number;
}
