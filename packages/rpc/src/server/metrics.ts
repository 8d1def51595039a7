import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Backlog } from "./backlog.js";
import type { Slots } from "./slots.js";

/** From a millisecond's query to a ten-minute search. */
const LATENCY_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600];
/** A replica takes callers' names from its gateway, and each name costs a set of series. Later ones count as "other". */
const MAX_CALLERS = 1000;

type Labels = Record<string, string>;

/**
 * The `service` label is `knight` in some metrics and `puzzled.knight.v1.KnightService` in others. Every series that has it
 * also has `component`, which is `knight` in all.
 */
export function serviceLabels(service: string): { service: string; component: string } {
  return { service, component: service.split(".")[1] ?? service };
}

/** One server's Prometheus metrics. */
export class Metrics {
  readonly registry = new Registry();
  /** Calls that have ended since the last scrape, by series. */
  private readonly callCounts: { labels: Labels; pending: number }[] = [];
  private readonly calls: Counter = new Counter({
    name: "puzzled_calls_total",
    help: "Calls that have ended.",
    labelNames: ["service", "component", "method", "code", "caller"],
    registers: [this.registry],
    collect: () => {
      for (const count of this.callCounts) {
        this.calls.inc(count.labels, count.pending);
        count.pending = 0;
      }
    },
  });
  private readonly latency = this.histogram("puzzled_call_duration_seconds", "Time from a call's start to its end.", [
    "service",
    "component",
    "method",
  ]);
  private readonly waits = this.histogram(
    "puzzled_queue_wait_seconds",
    "Time in the queue, of the calls that had to wait.",
    ["service", "component"],
  );
  private readonly readings = new Map<string, [Labels, () => number][]>();
  private readonly callers = new Set<string>();

  /** The way to record calls of one method with one outcome. Keep it, since finding a series costs more than adding to it. */
  callRecorder(service: string, method: string, code: string, caller: string): (seconds: number) => void {
    const labels = { ...serviceLabels(service), method };
    const count = { labels: { ...labels, code, caller }, pending: 0 };
    this.callCounts.push(count);
    return (seconds) => {
      count.pending++;
      this.latency.observe(labels, seconds);
    };
  }

  /** The caller's name in metrics. */
  callerLabel(caller: string): string {
    if (this.callers.size < MAX_CALLERS) this.callers.add(caller);
    return this.callers.has(caller) ? caller : "other";
  }

  observeWait(service: string, seconds: number): void {
    this.waits.observe(serviceLabels(service), seconds);
  }

  private histogram(name: string, help: string, labelNames: string[]): Histogram {
    return new Histogram({ name, help, labelNames, buckets: LATENCY_BUCKETS, registers: [this.registry] });
  }

  counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  /** Adds a series to a gauge. `read` is called at each scrape. */
  watch(name: string, help: string, own: Labels, read: () => number): void {
    const labels = own.service ? { ...own, ...serviceLabels(own.service) } : own;
    const series = this.readings.get(name) ?? [];
    if (series.push([labels, read]) > 1) return;
    this.readings.set(name, series);
    new Gauge({
      name,
      help,
      labelNames: Object.keys(labels),
      registers: [this.registry],
      collect() {
        for (const [itsLabels, readIt] of series) this.set(itsLabels, readIt());
      },
    });
  }

  watchLane(service: string, lane: string, slots: Slots, backlog?: Backlog): void {
    const labels = { service, lane };
    this.watch("puzzled_workers", "Worker threads that may run at once.", labels, () => slots.size);
    this.watch("puzzled_busy_workers", "Worker threads that hold a call.", labels, () => slots.running + slots.parked);
    this.watch("puzzled_parked_workers", "Those of them that wait for a slow client.", labels, () => slots.parked);
    this.watch(
      "puzzled_queue_depth",
      "Calls that wait for a worker, with this replica's share of those in gateways.",
      labels,
      () => slots.queued + (backlog?.calls ?? 0),
    );
    this.watch(
      "puzzled_queue_oldest_wait_seconds",
      "How long the oldest call in this process's queue has waited.",
      labels,
      () => slots.queue.oldestWaitSeconds,
    );
  }
}
