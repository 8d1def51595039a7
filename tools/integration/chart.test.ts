import { spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { puzzled, run, scratchFolder, succeed } from "../e2e/support.js";
import { ROOT } from "../support/puzzled.js";
import { needs } from "./support.js";

const folder = scratchFolder();
const CHART = join(ROOT, "tools/deploy/chart");
const PARTS = ["csp", "gateway", "jigsaw", "knight"];

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  server.close();
  return port;
}

function startProgram(program, flags) {
  const child = spawn(
    program,
    Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    { stdio: "ignore" },
  );
  const closed = once(child, "close");
  onTestFinished(() => child.kill("SIGKILL") && closed);
}

function save(name, text) {
  writeFileSync(join(folder, name), text, { mode: 0o600 });
  return join(folder, name);
}

/** Starts etcd and a Kubernetes API server on loopback, and returns the environment that reaches it. */
async function startCluster(context) {
  const [etcd, apiServer] = ["etcd", "kube-apiserver"].map((name) => needs(context, name));
  const [storePort, peerPort, apiPort] = await Promise.all([freePort(), freePort(), freePort()]);
  const store = `http://127.0.0.1:${storePort}`;
  const peer = `http://127.0.0.1:${peerPort}`;
  startProgram(etcd, {
    "data-dir": join(folder, "etcd"),
    "listen-client-urls": store,
    "advertise-client-urls": store,
    "listen-peer-urls": peer,
    "initial-advertise-peer-urls": peer,
    "initial-cluster": `default=${peer}`,
    "unsafe-no-fsync": true,
  });
  const key = save(
    "key.pem",
    generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" }),
  );
  startProgram(apiServer, {
    "etcd-servers": store,
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "secure-port": apiPort,
    "endpoint-reconciler-type": "none",
    "cert-dir": join(folder, "certificates"),
    "token-auth-file": save("tokens.csv", "test,test,test,system:masters\n"),
    "service-account-issuer": "test",
    "service-account-key-file": key,
    "service-account-signing-key-file": key,
    "service-cluster-ip-range": "10.96.0.0/24",
  });
  const config = {
    clusters: [{ name: "test", cluster: { server: `https://127.0.0.1:${apiPort}`, "insecure-skip-tls-verify": true } }],
    users: [{ name: "test", user: { token: "test" } }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    "current-context": "test",
  };
  return { KUBECONFIG: save("config.json", JSON.stringify(config)), HOME: folder };
}

test("a real API server accepts the chart", { timeout: 400_000 }, async (context) => {
  const [helm, kubectl] = ["helm", "kubectl"].map((name) => needs(context, name));
  const env = await startCluster(context);
  await expect
    .poll(async () => (await run(kubectl, ["get", "--raw", "/readyz"], { env })).stdout, {
      timeout: 200_000,
      interval: 1000,
    })
    .toBe("ok");
  await succeed(kubectl, ["label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted"], { env });
  const validate = (input) =>
    run(kubectl, ["apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-f", "-"], { env, input });

  const everything = [
    "auth.tokenSecret=t",
    "tls.gatewaySecret=g",
    "tls.requireClientCertificates=true",
    "tls.internalSecret=i",
    "otlpEndpoint=http://collector:4318",
    "jobs.databaseSecret=d,jobs.bucket=s3://jobs,jobs.bucketSecret=b,jobs.dataClaim=c",
    "ingress.enabled=true,ingress.tlsSecret=i,ingress.http.host=a.example.com,ingress.grpc.host=b.example.com",
    "serviceAccount.create=true,gatewayCallers[0].podSelector.matchLabels.team=a",
    "csp.autoscaling.targetQueueDepth=2,csp.autoscaling.targetJobQueueDepth=4",
  ];
  const values = [
    "--set",
    [...everything, "knight.autoscaling.enabled=false", "jigsaw.env.PUZZLED_MAX_PIECES=50000000"].join(","),
  ];
  const plain = await succeed(helm, ["template", "demo", CHART], { env });
  expect(await validate(plain)).toMatchObject({ status: 0, stderr: "" });
  expect(await validate(await succeed(helm, ["template", "demo", CHART, ...values], { env }))).toMatchObject({
    status: 0,
    stderr: "",
  });
  expect((await validate(plain.replace("readinessProbe", "readynessProbe"))).stderr).toContain("readynessProbe");

  await succeed(helm, ["install", "demo", CHART, ...values], { env });
  const list = async (kind) =>
    JSON.parse(await succeed(kubectl, ["get", kind, "-l", "app.kubernetes.io/name=puzzled", "-o", "json"], { env }))
      .items;
  const partsOf = (items) => items.map(({ metadata }) => metadata.name.replace("demo-puzzled-", ""));
  const deployments = await list("deployments");
  expect(partsOf(deployments)).toEqual(PARTS);
  expect(partsOf((await list("services")).filter(({ spec }) => spec.clusterIP === "None"))).toEqual(PARTS);
  expect(partsOf(await list("poddisruptionbudgets"))).toEqual(PARTS);
  expect(partsOf(await list("hpa"))).toEqual(["csp", "gateway", "jigsaw"]);

  expect(partsOf(await list("ingresses"))).toEqual(["grpc", "http"]);
  expect(partsOf(await list("networkpolicies"))).toEqual(PARTS);

  const settings = deployments.flatMap(({ spec }) => spec.template.spec.containers[0].env);
  expect(settings).toContainEqual({ name: "PUZZLED_MAX_PIECES", value: "50000000" });
  const known = (await puzzled(["serve", "--help"])).stdout.match(/PUZZLED_\w+/g);
  expect(known).toEqual(expect.arrayContaining(settings.map(({ name }) => name)));
});
