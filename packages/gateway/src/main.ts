import { runPart } from "@puzzled/rpc/host";
import { type GatewayHostOptions, gatewayFlags } from "./host/settings.js";
import { serveWithFront } from "./host/start.js";
import { GATEWAY_LIMITS } from "./limits.js";

void runPart<GatewayHostOptions>({
  part: "gateway",
  limits: GATEWAY_LIMITS,
  flags: gatewayFlags(),
  serve: (options) => serveWithFront({ name: "puzzled-gateway", services: [], hasGateway: true }, options),
});
