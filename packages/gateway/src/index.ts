export { createGateway, type Gateway, type GatewayOptions, SERVICE_NAMES, type ServiceName } from "./gateway.js";
export { type GatewayHostOptions, gatewayFlags } from "./host/settings.js";
export { serveWithFront } from "./host/start.js";
export { type HttpOptions, httpListener } from "./http/listener.js";
export { GATEWAY_LIMITS } from "./limits.js";
export { parseTargets, type Target } from "./replicas/targets.js";
