import type { Solvers } from "@puzzled/jobs";
import type { Invoke } from "@puzzled/rpc/server";
import type { Forwarder } from "./routing/forwarder.js";

/** The gateway as jobs see it. `invokeOwn` answers GatewayService. */
export function solversOf(forwarders: Forwarder[], invokeOwn: Invoke): Solvers {
  const serving = (service: string): Forwarder[] =>
    forwarders.filter(({ pool }) => (service === "batch" || pool.name === service) && pool.healthy.length > 0);
  return {
    invoke(call) {
      const forwarder = forwarders.find(({ pool }) => pool.service === call.method.parent);
      return forwarder?.invoke(call, { failover: false, replay: () => call.requests }) ?? invokeOwn(call);
    },
    isServing: (service) => serving(service).length > 0,
    // A batch may need any service, so another starts only while all have room.
    freeWorkers(service) {
      const free = serving(service).map(({ freeWorkers }) => freeWorkers);
      return free.length > 0 ? Math.min(...free) : 0;
    },
  };
}
