import type { Call } from "@puzzled/rpc/server";
import type { Service } from "../store/record.js";

/** What jobs need of the gateway. */
export interface Solvers {
  /** Makes one call, with no failover. `onStart` is told when it has stopped waiting and reached a replica. */
  invoke(call: Call, onStart?: () => void): AsyncIterable<Uint8Array>;
  /** Whether any replica could take a call. */
  isServing(service: Service): boolean;
  /** How many more calls would start at once. */
  freeWorkers(service: Service): number;
}
