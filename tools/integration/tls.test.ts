import { once } from "node:events";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { puzzled, scratchFolder, serve, succeed } from "../e2e/support.js";
import { needs } from "./support.js";

const folder = scratchFolder();
const at = (name) => join(folder, name);
const SLOWLY = { timeout: 60_000, interval: 250 };

/** Makes an authority NAME-ca.pem, and NAME-cert.pem with NAME-key.pem for localhost. */
async function issue(openssl, name) {
  const create = (...args) =>
    succeed(openssl, ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", ...args], {
      cwd: folder,
    });
  await create("-subj", `/CN=${name}`, "-out", `${name}-ca.pem`, "-keyout", `${name}-ca-key.pem`);
  const signed = ["-CA", `${name}-ca.pem`, "-CAkey", `${name}-ca-key.pem`, "-addext", "subjectAltName=DNS:localhost"];
  await create("-subj", "/CN=localhost", ...signed, "-out", `${name}-cert.pem`, "-keyout", `${name}-key.pem`);
}

function install(name) {
  for (const part of ["ca", "cert", "key"]) copyFileSync(at(`${name}-${part}.pem`), at(`live-${part}.pem`));
}

async function start(args) {
  const server = await serve([
    ...args,
    "--tls-cert",
    at("live-cert.pem"),
    "--tls-key",
    at("live-key.pem"),
    "--tls-client-ca",
    at("live-ca.pem"),
  ]);
  onTestFinished(() => server.stop("SIGKILL"));
  return { ...server, port: server.address.split(":")[1] };
}

test("mutual TLS holds on every hop, and follows its files without a restart", async (context) => {
  const openssl = needs(context, "openssl");
  await Promise.all([issue(openssl, "old"), issue(openssl, "new")]);
  install("old");
  const knight = await start(["knight"]);
  const backend = ["ca", "cert", "key"].flatMap((part) => [`--backend-${part}`, at(`live-${part}.pem`)]);
  const gateway = await start([
    "gateway",
    "--knight",
    `dns:///localhost:${knight.port}`,
    ...backend,
    "--admin-port",
    "0",
  ]);

  const flagsOf = (trusted, shown) => [
    "--tls-ca",
    at(`${trusted}-ca.pem`),
    ...(shown ? ["--tls-cert", at(`${shown}-cert.pem`), "--tls-key", at(`${shown}-key.pem`)] : []),
  ];
  async function overGrpc({ port }, flags) {
    const { status, stdout } = await puzzled([
      "knight",
      "distance",
      "A1",
      "H8",
      "--server",
      `localhost:${port}`,
      ...flags,
    ]);
    return status === 0 ? Number(stdout) : "refused";
  }
  async function overHttps(trusted, shown) {
    const identity = shown && {
      cert: readFileSync(at(`${shown}-cert.pem`)),
      key: readFileSync(at(`${shown}-key.pem`)),
    };
    const options = {
      method: "POST",
      servername: "localhost",
      agent: false,
      ca: readFileSync(at(`${trusted}-ca.pem`)),
      ...identity,
    };
    const sent = request(`${gateway.httpUrl}/puzzled.knight.v1.KnightService/GetDistance`, options).end(
      '{"source": "A1", "target": "H8"}',
    );
    return once(sent, "response").then(
      async ([response]) => (await json(response)).distance,
      () => "refused",
    );
  }
  const everyWay = (trusted, shown) =>
    Promise.all([
      overGrpc(gateway, flagsOf(trusted, shown)),
      overGrpc(knight, flagsOf(trusted, shown)),
      overHttps(trusted, shown),
    ]);
  const refused = ["refused", "refused", "refused"];

  await expect.poll(() => everyWay("old", "old"), SLOWLY).toEqual([6, 6, 6]);
  expect(await everyWay("old", undefined)).toEqual(refused);
  expect(await everyWay("old", "new")).toEqual(refused);
  expect(await overGrpc(gateway, [])).toBe("refused");
  expect((await fetch(`${gateway.adminUrl}/readyz`)).status).toBe(200);

  writeFileSync(at("live-key.pem"), "half written");
  await expect.poll(() => gateway.logs.some(({ msg }) => /keeping the old/.test(msg)), SLOWLY).toBe(true);
  expect(await everyWay("old", "old")).toEqual([6, 6, 6]);

  install("new");
  await expect.poll(() => everyWay("new", "new"), SLOWLY).toEqual([6, 6, 6]);
  expect(await everyWay("new", "old")).toEqual(refused);

  // A replica that starts afresh makes the gateway shake hands again, with its new files.
  await knight.stop("SIGKILL");
  await start(["knight", "--port", knight.port]);
  await expect.poll(() => overGrpc(gateway, flagsOf("new", "new")), SLOWLY).toBe(6);
});
