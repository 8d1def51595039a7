// Direct calls that share real replicas: the queue, callers, and searches that outlive a replica.
import { CspService, Ending, Status } from "@puzzled/api/csp";
import { connect } from "@puzzled/rpc/client";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "./support.js";

const SLOWLY = { timeout: 60_000 };
const QUEENS = { problem: { kind: { case: "queens", value: { size: 8 } } } };
/** Solutions come at once, but no proof of the optimum ever does: it is a low-autocorrelation sequence. */
const model = {
  variables: [{ name: "s", shape: [40], values: [-1, 1] }],
  minimize: "sum(sum(s[i] * s[i + k] for i in 0..39 - k) ^ 2 for k in 1..39)",
};
const ENDLESS = {
  problem: { kind: { case: "modelFile", value: Buffer.from(JSON.stringify(model)) } },
  options: { timeLimitSeconds: 100, threads: 1 },
};

async function start(...args) {
  const server = await serve([...args, "--admin-port", "0", "--drain-seconds", "0", "--grace-seconds", "0"]);
  onTestFinished(() => server.stop("SIGKILL"));
  const metrics = async () => (await fetch(`${server.adminUrl}/metrics`)).text();
  async function metric(name) {
    return Number(new RegExp(`^puzzled_${name}\\{service="csp".* (\\S+)$`, "m").exec(await metrics())?.[1]);
  }
  function client(token) {
    const connection = connect(server.address, { token });
    onTestFinished(connection.close);
    return connection.client(CspService);
  }
  return { ...server, metrics, metric, client };
}

test("a backlog waits in the gateway, lets another caller by, and goes to a new replica", async () => {
  const [first, absent] = await Promise.all([start("csp", "--workers", "1", "--max-queued-calls", "2"), start("csp")]);
  await absent.stop("SIGKILL");
  const gateway = await start("gateway", "--csp", `${first.address},${absent.address}`, "--token", "batch: a,web: b");
  const [batch, web] = ["a", "b"].map(gateway.client);
  await expect.poll(() => gateway.metric("healthy_replicas"), SLOWLY).toBe(1);
  batch.solve(ENDLESS).catch(() => {});
  await expect.poll(() => first.metric("busy_workers"), SLOWLY).toBe(1);

  let waits = 0;
  const queued = [0, 1].map(() => batch.solve(QUEENS, { onWaiting: () => waits++ }));
  await expect.poll(async () => [waits, await gateway.metric("gateway_queue_depth")], SLOWLY).toEqual([2, 2]);
  await expect.poll(() => first.metric("queue_depth"), SLOWLY).toBe(2);
  await expect.poll(() => gateway.metric("gateway_queue_oldest_wait_seconds"), SLOWLY).toBeGreaterThan(0);
  await expect(batch.solve(QUEENS, { metadata: { "puzzled-caller": "web" } })).rejects.toMatchObject({
    reason: "BUSY",
  });
  expect((await web.solve(QUEENS)).result.status).toBe(Status.FOUND);

  await start("csp", "--port", absent.address.split(":")[1]);
  expect((await Promise.all(queued)).map(({ result }) => result.status)).toEqual([Status.FOUND, Status.FOUND]);
  expect(await gateway.metric("queue_wait_seconds_count")).toBe(2);
  for (const server of [gateway, first]) {
    expect(await server.metrics()).toMatch(/^puzzled_calls_total\{.*code="OK",caller="web"\} 1$/m);
    expect(server.logs).toContainEqual(expect.objectContaining({ caller: "web", code: "OK" }));
  }
});

test("a search outlives a killed replica, and returns its best when the last one shuts down", async () => {
  const replicas = await Promise.all([start("csp"), start("csp")]);
  const gateway = await start("gateway", "--csp", replicas.map(({ address }) => address).join(","));
  await expect.poll(() => gateway.metric("healthy_replicas"), SLOWLY).toBe(2);
  async function disturb() {
    const victim = (await replicas[0].metric("busy_workers")) > 0 ? 0 : 1;
    await replicas[victim].stop("SIGKILL");
    await expect.poll(() => replicas[1 - victim].metric("busy_workers"), SLOWLY).toBe(1);
    await replicas[1 - victim].stop();
  }
  const events = [];
  let disturbing = null;
  for await (const { event } of gateway.client().solveStream(ENDLESS)) {
    events.push(event);
    if (event.case === "solution") disturbing ??= disturb();
  }
  await disturbing;
  const costs = events.filter((event) => event.case === "solution").map(({ value }) => value.verdict.cost);
  expect(costs.filter((cost, index) => cost >= costs[index - 1])).toEqual([]);
  expect(events.filter((event) => event.case === "header")).toHaveLength(1);
  const result = events.at(-1).value;
  expect([result.status, result.ending, result.values.length]).toEqual([Status.FOUND, Ending.STOPPED, 40]);
  expect(result.verdict.cost).toBeLessThanOrEqual(costs.at(-1));
});
