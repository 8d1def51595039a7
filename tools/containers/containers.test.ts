import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Status } from "@puzzled/api/csp";
import { GatewayService, Health } from "@puzzled/api/gateway";
import { JigsawService } from "@puzzled/api/jigsaw";
import { KnightService } from "@puzzled/api/knight";
import { connect } from "@puzzled/rpc/client";
import { GenericContainer, Network, Wait } from "testcontainers";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { generatePuzzle, run, scratchFolder, succeed } from "../e2e/support.js";
import { findProgram, needs } from "../integration/support.js";
import { PUZZLED, ROOT } from "../support/puzzled.js";
import { receive } from "../support/reconstruction.js";

const folder = scratchFolder();
const IMAGE = `puzzled-test-${process.pid}`;
const LONG = { timeout: 400_000 };
const SLOWLY = { timeout: 60_000, interval: 250 };
const PARTS = ["gateway", "jigsaw", "csp", "knight"];
let building = null;

/** Builds the whole image and each part's, from the contexts that `npm run image` gathers. */
async function buildImages() {
  const { NODE_BASE_IMAGE } = process.env;
  const contexts = [[IMAGE, "build/image"], ...PARTS.map((part) => [`${IMAGE}-${part}`, `build/images/${part}`])];
  for (const [name, path] of contexts) {
    await GenericContainer.fromDockerfile(join(ROOT, path))
      .withBuildArgs(NODE_BASE_IMAGE ? { NODE_BASE_IMAGE } : {})
      .build(name, { deleteOnExit: false });
  }
}

function needsImage(context) {
  needs(context, "a Docker engine", spawnSync("docker", ["info"]).status === 0 ? "docker" : "");
  building ??= buildImages();
  return building;
}

afterAll(
  () => building && run("docker", ["image", "rm", "--force", IMAGE, ...PARTS.map((part) => `${IMAGE}-${part}`)]),
);

function clientsAt(address) {
  const { client, close } = connect(address);
  onTestFinished(close);
  const gateway = client(GatewayService);
  const replicas = async (service) =>
    (await gateway.getStatus({})).services.find(({ name }) => name === service).replicas;
  const serving = async (service) => (await replicas(service)).filter(({ health }) => health === Health.SERVING).length;
  return { gateway, jigsaw: client(JigsawService), knight: client(KnightService), replicas, serving };
}

test("containers on a private network survive a replica that is stopped mid-stream", LONG, async (context) => {
  await needsImage(context);
  const network = await new Network().start();
  const containers = [];
  onTestFinished(async () => {
    await Promise.all(containers.map((container) => container.stop({ timeout: 0 })));
    await network.stop();
  });
  async function start(part, ...flags) {
    const container = new GenericContainer(`${IMAGE}-${part}`)
      .withNetwork(network)
      .withNetworkAliases(part)
      .withCommand(["serve", part, ...flags]);
    if (part === "gateway") container.withExposedPorts(50051);
    const started = await container.withWaitStrategy(Wait.forLogMessage(/"listening"/)).start();
    containers.push(started);
    return started;
  }
  const parts = ["jigsaw", "csp", "knight"];
  const gatewayContainer = await start("gateway", ...parts.flatMap((part) => [`--${part}`, `dns:///${part}:50051`]));
  const { gateway, jigsaw, knight, replicas, serving } = clientsAt(
    `${gatewayContainer.getHost()}:${gatewayContainer.getMappedPort(50051)}`,
  );

  // The replicas start after the gateway, so it must find them as it runs.
  await Promise.all([...parts, ...parts].map((part) => start(part)));
  await expect.poll(() => Promise.all(parts.map(serving)), SLOWLY).toEqual([2, 2, 2]);
  expect((await run("docker", ["logs", gatewayContainer.getId()])).stderr).toContain("with no authentication");
  expect((await gatewayContainer.exec(["node", "-p", "process.getuid()"])).output.trim()).toBe("65532");
  expect((await knight.getDistance({ source: "A1", target: "H8" })).distance).toBe(6);
  const race = await gateway.race({ problem: { kind: { case: "queens", value: { size: 50 } } } });
  expect([race.result.status, new Set(race.entrants.map(({ replica }) => replica)).size]).toEqual([Status.FOUND, 2]);

  // The stream is larger than all the buffers on its way, so the replica is still sending when it is stopped.
  const puzzle = await generatePuzzle(folder, "1600x1250");
  const received = await receive(jigsaw, puzzle, async () => {
    const { address } = (await replicas("jigsaw")).find(({ activeCalls }) => activeCalls === 1);
    const victim = containers.findIndex((container) =>
      address.startsWith(`${container.getIpAddress(network.getName())}:`),
    );
    await containers.splice(victim, 1)[0].stop({ timeout: 0 });
  });
  expect(received).toMatchObject({ once: 2_000_000, placements: 2_000_000, isComplete: true });
  await expect.poll(async () => (await replicas("jigsaw")).map(({ totalCalls }) => totalCalls), SLOWLY).toEqual([1n]);
});

test("a call that would pass its container's memory is refused", LONG, async (context) => {
  await needsImage(context);
  const container = await new GenericContainer(IMAGE)
    .withCommand(["serve", "jigsaw"])
    .withResourcesQuota({ memory: 0.5 })
    .withExposedPorts(50051)
    .withWaitStrategy(Wait.forLogMessage(/"listening"/))
    .start();
  onTestFinished(() => container.stop({ timeout: 0 }));
  const { jigsaw } = clientsAt(`${container.getHost()}:${container.getMappedPort(50051)}`);
  const solve = (width) =>
    jigsaw
      .reconstruct({ puzzle: { source: { case: "recipe", value: { width, height: width } } } })
      [Symbol.asyncIterator]()
      .next();
  await expect(solve(5000)).rejects.toMatchObject({ reason: "LIMIT_EXCEEDED", facts: { limit: "--max-memory-bytes" } });
  expect((await solve(10)).value.event.value.width).toBe(10);
});

test("the Compose file scales a service, keeps jobs, and guards its Host", LONG, async (context) => {
  await needsImage(context);
  const standalone = findProgram("docker-compose");
  if (!standalone)
    needs(context, "Docker Compose", spawnSync("docker", ["compose", "version"]).status === 0 ? "docker" : "");
  const env = {
    PUZZLED_IMAGE_PREFIX: IMAGE,
    PUZZLED_STORE_PASSWORD: "secret",
    PUZZLED_PORT: "0",
    PUZZLED_HTTP_PORT: "0",
  };
  const project = ["--file", join(ROOT, "tools/deploy/compose.yaml"), "--project-name", IMAGE];
  const compose = (...args) =>
    succeed(standalone ?? "docker", [...(standalone ? [] : ["compose"]), ...project, ...args], { env });
  onTestFinished(() => compose("down", "--volumes", "--timeout", "0"));
  await compose("up", "--no-build", "--detach", "--wait", "--scale", "jigsaw=3");
  const address = (await compose("port", "gateway", "50051")).trim();
  const { jigsaw, serving } = clientsAt(address);
  await expect.poll(() => Promise.all(["jigsaw", "csp", "knight"].map(serving)), SLOWLY).toEqual([3, 1, 1]);
  expect(await receive(jigsaw, await generatePuzzle(folder, "64x64"))).toMatchObject({ once: 4096, isComplete: true });

  // Tiles need the picture library's native code, and jobs the store's.
  const command = (...args) => succeed(process.execPath, [PUZZLED, ...args, "--server", address], { cwd: folder });
  await command("jigsaw", "solve", "puzzle-64x64.txt", "--out", "picture.png");
  const id = (await command("jigsaw", "solve", "picture.png", "--tile", "16", "--detach")).trim();
  expect((await command("job", "watch", id, "--placements", "-")).trim().split("\n")).toHaveLength(1 + 16);

  const http = (await compose("port", "gateway", "8080")).trim();
  const foreign = ["-H", "Host: rebound.example.com", "-H", "Origin: http://rebound.example.com"];
  const refusal = await succeed(needs(context, "curl"), ["-s", "--noproxy", "*", ...foreign, `http://${http}/`]);
  expect(JSON.parse(refusal).reason).toBe("FOREIGN_HOST");
  const shared = await compose("--file", join(ROOT, "tools/deploy/compose.shared-store.yaml"), "config", "--services");
  expect(shared.trim().split("\n").toSorted()).toEqual([...PARTS, "postgres", "seaweedfs"].toSorted());
});

test.for([
  ["knight", "knight-graph"],
  ["jigsaw", "jigsaw"],
  ["csp", "csp-core"],
  ["gateway", "gateway"],
])("the image of %s holds no other part's code", ([part, own]) => {
  const dist = join(ROOT, "build/images", part, "app/dist");
  const scripts = readdirSync(dist).filter((name) => name.endsWith("js"));
  const code = scripts.map((name) => readFileSync(join(dist, name), "utf8")).join("");
  // esbuild names the source above each module.
  expect(
    ["knight-graph", "jigsaw", "csp-core", "gateway"].filter((name) => code.includes(`// packages/${name}/src/`)),
  ).toEqual([own]);
});
