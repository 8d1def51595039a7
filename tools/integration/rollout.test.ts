import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { startGateway } from "../../packages/gateway/src/test-support/cluster.js";
import { ROOT, serve } from "../support/puzzled.js";

const DNS_CACHE_MS = 30_000;
const { drainSeconds } = parse(readFileSync(join(ROOT, "tools/deploy/chart/values.yaml"), "utf8"));

async function startPod(host, port) {
  const pod = await serve(["knight", "--host", host, "--port", port, "--drain-seconds", String(drainSeconds)]);
  onTestFinished(() => pod.stop("SIGKILL"));
  return pod;
}

// The worst case: the only pod is told to end just after DNS has cached its address, and its successor's is not in the answer.
test("with the chart's drain time, a rollout behind a DNS cache fails no call", async () => {
  const old = await startPod("127.0.0.2", "0");
  const port = old.address.split(":")[1];
  const successor = await startPod("127.0.0.3", port);
  let cachedUntil = Number.POSITIVE_INFINITY;
  const lookup = async () => [Date.now() < cachedUntil ? "127.0.0.2" : "127.0.0.3"];
  const { knight } = await startGateway({ knight: `dns:///knight.test:${port}` }, { lookup });
  const distance = async () => (await knight.getDistance({ source: "A1", target: "H8" })).distance;
  await expect.poll(distance, { timeout: 30_000 }).toBe(6);

  cachedUntil = Date.now() + DNS_CACHE_MS;
  const exit = old.stop();
  for (; old.process.exitCode === null; await sleep(50)) expect(await distance()).toBe(6);
  expect([await exit, await distance()]).toEqual([0, 6]);
  await expect.poll(() => successor.logs.some(({ code }) => code === "OK")).toBe(true);
});
