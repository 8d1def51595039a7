import { readFileSync } from "node:fs";
import type { RunningServer } from "../../support/puzzled.js";

/** A server's resident memory now, as Linux reports it. */
export function residentMegabytes(server: RunningServer): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.process.pid}/status`, "utf8"))?.[1]) / 1024;
}
