import { CspService } from "@puzzled/rpc/csp";
import type { ServiceDefinition } from "@puzzled/rpc/service";
import { CSP_LIMITS } from "../limits.js";

export { valuesByName } from "../model/by-name.js";
export { ALGORITHM_CODES, ENDING_CODES, nameOf, STATUS_CODES } from "./enums.js";

export const cspService: ServiceDefinition<typeof CspService, typeof CSP_LIMITS> = {
  name: "csp",
  descriptor: CspService,
  limits: CSP_LIMITS,
  worker: new URL("./csp-service.worker.js", import.meta.url),
  loadHandlers: async () => (await import("./handlers.js")).handlers,
  streamingForms: { solve: "SolveStream" },
};
