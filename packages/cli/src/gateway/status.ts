import { toJsonString } from "@bufbuild/protobuf";
import { type GatewayService, GetStatusResponseSchema, Health } from "@puzzled/api/gateway";
import type { Client } from "@puzzled/rpc/service";
import { type CommonOptions, print } from "../shared/index.js";
import { printTable } from "../shared/table.js";

const HEALTH_WORDS: Record<Health, string> = {
  [Health.UNSPECIFIED]: "unchecked",
  [Health.SERVING]: "serving",
  [Health.NOT_SERVING]: "not serving",
  [Health.UNREACHABLE]: "unreachable",
};

export async function status(gateway: Client<typeof GatewayService>, options: CommonOptions): Promise<void> {
  const response = await gateway.getStatus({});
  if (options.json) return print(toJsonString(GetStatusResponseSchema, response, { alwaysEmitImplicit: true }));
  const rows = [["SERVICE", "REPLICA", "HEALTH", "ACTIVE", "CALLS"]];
  for (const { name, replicas } of response.services) {
    if (replicas.length === 0) rows.push([name, "-", "no replicas", "", ""]);
    for (const each of replicas)
      rows.push([name, each.address, HEALTH_WORDS[each.health], `${each.activeCalls}`, `${each.totalCalls}`]);
  }
  printTable(rows);
}
