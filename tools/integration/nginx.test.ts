import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { JigsawService } from "@puzzled/api/jigsaw";
import { KnightService } from "@puzzled/api/knight";
import { connect } from "@puzzled/rpc/client";
import { expect, onTestFinished, test } from "vitest";
import { puzzled, scratchFolder, serve } from "../e2e/support.js";
import { ROOT } from "../support/puzzled.js";
import { receive } from "../support/reconstruction.js";
import { findProgram, needs } from "./support.js";

const folder = scratchFolder();

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Runs the shipped configuration, with only its addresses changed. */
async function startNginx(program, gateway) {
  const [grpcPort, httpPort] = await freePorts(2);
  const shipped = readFileSync(join(ROOT, "tools/deploy/nginx.conf"), "utf8")
    .replace("127.0.0.1:50051", gateway.address)
    .replace("127.0.0.1:8080", new URL(gateway.httpUrl).host)
    .replace("listen 9090 ", `listen 127.0.0.1:${grpcPort} `)
    .replace("listen 80;", `listen 127.0.0.1:${httpPort};`);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const whole = `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${paths.join(" ")}\n${shipped} }`;
  writeFileSync(join(folder, "nginx.conf"), whole);
  const nginx = spawn(program, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
  onTestFinished(() => void nginx.kill("SIGKILL"));
  const url = `http://127.0.0.1:${httpPort}`;
  await expect.poll(async () => (await fetch(`${url}/healthz`)).status, { timeout: 60_000 }).toBe(200);
  return { url, address: `127.0.0.1:${grpcPort}` };
}

test("the shipped nginx configuration passes large uploads, live streams and errors, as gRPC and as HTTP", async (context) => {
  const program = needs(context, "nginx", findProgram("nginx") ?? ["/usr/sbin/nginx"].find(existsSync));
  const gateway = await serve();
  onTestFinished(() => gateway.stop("SIGKILL"));
  const { url, address } = await startNginx(program, gateway);
  const puzzle = join(folder, "puzzle.txt");
  await puzzled(["jigsaw", "generate", "--size", "400x400", "--word-length", "20", "--out", puzzle]);

  const connection = connect(address);
  onTestFinished(connection.close);
  expect(await receive(connection.client(JigsawService), puzzle)).toMatchObject({ isComplete: true, once: 160_000 });
  await expect(connection.client(KnightService).getDistance({ source: "A1", target: "Z9" })).rejects.toMatchObject({
    reason: "SQUARE_OFF_BOARD",
  });

  const upload = await fetch(`${url}/v1/jigsaw/reconstruct`, {
    method: "POST",
    body: readFileSync(puzzle),
    headers: { origin: url },
  });
  expect(JSON.parse((await upload.text()).trim().split("\n").at(-1)).summary.placed).toBe(160_000);

  // This listing never ends in practice, so its header arrives only if nginx does not wait for more.
  const request = { problem: { magicSquare: { size: 40 } }, options: { timeLimitSeconds: 600, threads: 1 } };
  for (const encoding of ["identity", "gzip"]) {
    const controller = new AbortController();
    const stream = await fetch(`${url}/puzzled.csp.v1.CspService/ListSolutions`, {
      method: "POST",
      body: JSON.stringify(request),
      headers: { "accept-encoding": encoding },
      signal: controller.signal,
    });
    const lines = createInterface(Readable.fromWeb(stream.body)).on("error", () => {});
    expect(JSON.parse((await once(lines, "line"))[0])).toHaveProperty("header");
    controller.abort();
  }
  const cancelled = () => gateway.logs.filter(({ method, code }) => method === "ListSolutions" && code === "CANCELLED");
  await expect.poll(cancelled, { timeout: 60_000 }).toHaveLength(2);
});
