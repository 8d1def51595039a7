import { threadId } from "node:worker_threads";
import { type Order, Probe } from "@puzzled/api/gen/testing/probe";
import { checkLimit, defineLimits, InputError } from "@puzzled/runtime";
import type { CallContext, Handlers, ServiceDefinition } from "../service/index.js";

const LIMITS = defineLimits({
  maxCount: { default: 1_000_000, unit: "replies", description: "the replies of one call" },
});

let produced = 0;

function obey({ action, count, size }: Order, { stop, reserve, limits }: CallContext<{ maxCount: number }>): void {
  checkLimit(limits, "maxCount", count, "the count", { field: "count" });
  if (action.startsWith("reserve")) reserve(size);
  if (action.endsWith("wait")) while (!stop.requested);
  if (action === "hang") for (;;);
  if (action === "crash") process.exit(1);
  if (action === "bug") throw new TypeError("a bug");
  if (action === "refuse")
    throw new InputError("BAD_PROBE", `no \ud800 ${"é".repeat(size)}`, { field: "action", line: 7, value: "x" });
}

export const handlers: Handlers<typeof Probe, { maxCount: number }> = {
  one(order, context) {
    obey(order, context);
    if (order.action === "produced") return { number: produced };
    return { number: threadId, data: order.action === "" ? new Uint8Array(order.size) : undefined };
  },
  *download(order, context) {
    for (produced = 0; produced < order.count; ) yield { number: produced++, data: new Uint8Array(order.size) };
    obey(order, context);
  },
  async upload(orders, context) {
    let number = 0;
    for await (const order of orders) {
      obey(order, context);
      number += order.data.length;
    }
    return { number };
  },
  async *echo(orders) {
    for await (const { data } of orders) yield { data };
  },
};

export const probeService: ServiceDefinition<typeof Probe, typeof LIMITS> = {
  name: "knight",
  descriptor: Probe,
  limits: LIMITS,
  worker: new URL("./probe.worker.js", import.meta.url),
  loadHandlers: async () => handlers,
  isQuick: { one: ({ action }) => action === "quick" },
  streamingForms: { one: "Download" },
};
