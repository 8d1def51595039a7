import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Slots } from "./slots.js";

/** From a millisecond's query to a ten-minute search. */
const LATENCY_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600];

type Labels = Record<string, string>;

/** One server's Prometheus metrics. */
export class Metrics {
  readonly registry = new Registry();
  readonly calls = this.counter("puzzled_calls_total", "Calls that have ended.", ["service", "method", "code"]);
  readonly latency = new Histogram({
    name: "puzzled_call_duration_seconds",
    help: "Time from a call's start to its end.",
    labelNames: ["service", "method"],
    buckets: LATENCY_BUCKETS,
    registers: [this.registry],
  });
  private readonly readings = new Map<string, [Labels, () => number][]>();

  counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  /** Adds a series to a gauge. `read` is called at each scrape. */
  watch(name: string, help: string, labels: Labels, read: () => number): void {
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

  watchLane(service: string, lane: string, slots: Slots): void {
    const labels = { service, lane };
    this.watch("puzzled_workers", "Worker threads that may run at once.", labels, () => slots.size);
    this.watch("puzzled_busy_workers", "Worker threads that hold a call.", labels, () => slots.running + slots.parked);
    this.watch("puzzled_parked_workers", "Those of them that wait for a slow client.", labels, () => slots.parked);
    this.watch("puzzled_queue_depth", "Calls that are waiting for a worker.", labels, () => slots.queued);
  }
}
