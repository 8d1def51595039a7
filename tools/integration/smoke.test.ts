// A short run of the built command on another Node than the tests', named by PUZZLED_SMOKE_NODE. Default: the same one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder, succeed } from "../e2e/support.js";
import { makeCertificate } from "../support/certificate.js";
import { PUZZLED } from "../support/puzzled.js";
import { needs } from "./support.js";

const NODE = process.env.PUZZLED_SMOKE_NODE ?? process.execPath;
const folder = scratchFolder();
// This variable would take the place of the system's authorities.
const run = (args, env = {}) =>
  succeed(NODE, [PUZZLED, ...args], { cwd: folder, env: { GRPC_DEFAULT_SSL_ROOTS_FILE_PATH: "", ...env } });

async function serve(...args) {
  const child = spawn(NODE, [PUZZLED, "serve", ...args, "--port", "0"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [line] = await once(createInterface(child.stdout), "line");
  return { child, address: line.split(/\s+/)[1] };
}

test("each solver answers locally", async () => {
  expect(await run(["knight", "distance", "A1", "H8"])).toBe("6\n");
  expect(JSON.parse(await run(["csp", "queens", "30", "--json"])).values).toHaveLength(30);
});

test("a jigsaw streams over TLS to IP addresses, trusting the system's authorities", async (context) => {
  needs(context, "openssl");
  const { cert, key } = await makeCertificate(folder);
  const tls = ["--tls-cert", cert, "--tls-key", key];
  const service = await serve("jigsaw", ...tls);
  const gateway = await serve("gateway", "--http-port", "0", "--jigsaw", service.address, "--backend-ca", cert, ...tls);
  await run(["jigsaw", "generate", "--size", "200x200", "--out", "puzzle.txt"]);
  await run(["jigsaw", "solve", "puzzle.txt", "--out", "local.pgm"]);
  const remote = ["jigsaw", "solve", "puzzle.txt", "--out", "remote.pgm", "--tls", "--server"];
  await run([...remote, gateway.address], { SSL_CERT_FILE: cert });
  expect(readFileSync(join(folder, "remote.pgm")).equals(readFileSync(join(folder, "local.pgm")))).toBe(true);

  await expect(run([...remote, gateway.address])).rejects.toThrow(/self.signed/);
  const otherName = gateway.address.replace("127.0.0.1", "localhost");
  await expect(run([...remote, otherName], { SSL_CERT_FILE: cert })).rejects.toThrow(/does not match/);
  gateway.child.kill("SIGTERM");
  expect((await once(gateway.child, "exit"))[0]).toBe(0);
});
