import type { Problem } from "@puzzled/api/csp";
import { CspService } from "@puzzled/api/csp";
import type { ServiceDefinition } from "@puzzled/rpc/service";
import { CSP_LIMITS } from "../engine/limits.js";

export { valuesByName } from "../engine/model/by-name.js";
export { ALGORITHM_CODES, ENDING_CODES, nameOf, STATUS_CODES } from "./enums.js";

function isSmallBoard({ problem }: { problem?: Problem }): boolean {
  const kind = problem?.kind;
  return (kind?.case === "queens" || kind?.case === "magicSquare") && kind.value.size <= 100;
}

export const cspService: ServiceDefinition<typeof CspService, typeof CSP_LIMITS> = {
  name: "csp",
  descriptor: CspService,
  limits: CSP_LIMITS,
  worker: new URL("./csp-service.worker.js", import.meta.url),
  loadHandlers: async () => (await import("./handlers.js")).handlers,
  isQuick: { check: isSmallBoard, draw: isSmallBoard },
  streamingForms: { solve: "SolveStream" },
};
