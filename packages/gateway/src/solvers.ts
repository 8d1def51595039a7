import type { Solvers } from "@puzzled/jobs";
import type { Invoke } from "@puzzled/rpc/server";
import { noReplica } from "./routing/attempts.js";
import type { Forwarder } from "./routing/forwarder.js";

/** The gateway as jobs see it. `invokeOwn` answers GatewayService. */
export function solversOf(forwarders: Forwarder[], invokeOwn: Invoke): Solvers {
  const usedBy = (service: string): Forwarder[] =>
    forwarders.filter(({ pool }) => service === "batch" || pool.name === service);
  const serving = (service: string): Forwarder[] => usedBy(service).filter(({ pool }) => pool.healthy.length > 0);
  return {
    invoke(call) {
      const forwarder = forwarders.find(({ pool }) => pool.service === call.method.parent);
      return forwarder?.invoke(call, { failover: false, replay: () => call.requests }) ?? invokeOwn(call);
    },
    isServing: (service) => serving(service).length > 0,
    notConfigured(service) {
      const pools = usedBy(service).map(({ pool }) => pool);
      return pools.length > 0 && pools.every(({ isConfigured }) => !isConfigured) ? noReplica(pools[0]) : undefined;
    },
    // A batch may need any service, so another starts only while all have room.
    freeWorkers(service) {
      const free = serving(service).map(({ freeWorkers }) => freeWorkers);
      return free.length > 0 ? Math.min(...free) : 0;
    },
  };
}
