import { now } from "@puzzled/runtime";

/** A gateway reports about once a second, so one that is silent for this long has gone. */
const REPORT_LIFETIME_MS = 3000;
const MAX_GATEWAYS = 1000;

/**
 * This replica's share of the calls that wait in gateways, as their health checks report it. It counts toward the replica's
 * queue depth, so that an autoscaler which reads only the replicas sees all the waiting work.
 */
export class Backlog {
  private readonly reports = new Map<string, { calls: number; at: number }>();

  get calls(): number {
    for (const [gateway, { at }] of this.reports) if (now() - at > REPORT_LIFETIME_MS) this.reports.delete(gateway);
    return [...this.reports.values()].reduce((sum, { calls }) => sum + calls, 0);
  }

  report(gateway: string, calls: number): void {
    this.reports.delete(gateway);
    if (calls > 0 && Number.isFinite(calls)) this.reports.set(gateway, { calls, at: now() });
    if (this.reports.size > MAX_GATEWAYS) this.reports.delete(this.reports.keys().next().value as string);
  }
}
