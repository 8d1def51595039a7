import { cspService } from "@puzzled/csp-core/service";
import { GATEWAY_LIMITS, SERVICE_NAMES, type ServiceName } from "@puzzled/gateway";
import { jigsawService } from "@puzzled/jigsaw/service";
import { knightService } from "@puzzled/knight-graph/service";
import { SERVER_LIMITS } from "@puzzled/rpc/server";
import type { AnyService } from "@puzzled/rpc/service";
import type { LimitTable } from "@puzzled/runtime";

export const SERVICES: Record<ServiceName, AnyService> = {
  jigsaw: jigsawService,
  csp: cspService,
  knight: knightService,
};

/** Every limit, by the part of the product that holds it. */
export const LIMIT_TABLES: Record<string, LimitTable> = {
  server: SERVER_LIMITS,
  gateway: GATEWAY_LIMITS,
  ...Object.fromEntries(SERVICE_NAMES.map((name) => [name, SERVICES[name].limits])),
};
