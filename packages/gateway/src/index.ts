export { createGateway, type Gateway, type GatewayOptions, type ServiceName } from "./gateway.js";
export { type HttpOptions, httpListener } from "./http/listener.js";
export { GATEWAY_LIMITS } from "./limits.js";
export { parseTargets, type Target } from "./replicas/targets.js";
