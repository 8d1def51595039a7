import { readFileSync } from "node:fs";
import type { RunningServer } from "../../support/puzzled.js";

function statusMegabytes(server: RunningServer, field: string): number {
  const status = readFileSync(`/proc/${server.process.pid}/status`, "utf8");
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
}

/** A server's resident memory now, as Linux reports it. */
export function residentMegabytes(server: RunningServer): number {
  return statusMegabytes(server, "VmRSS");
}

/** The most that it has had. */
export function peakMegabytes(server: RunningServer): number {
  return statusMegabytes(server, "VmHWM");
}
