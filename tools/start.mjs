// `npm start`: serves everything, streams a sample puzzle through the gateway, and keeps serving.
// Arguments go to `puzzled serve`.
import { spawn, spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const PUZZLED = fileURLToPath(new URL("../dist/puzzled.cjs", import.meta.url));
const PICTURE = "sample.png";

/** @param {string} address */
function rebuildSample(address) {
  const generate = [PUZZLED, "jigsaw", "generate", "--size", "256x256", "--out", "-"];
  const { stdout: puzzle } = spawnSync(process.execPath, generate, { maxBuffer: 2 ** 26 });
  const solve = [PUZZLED, "jigsaw", "solve", "-", "--server", address, "--out", PICTURE];
  const { status } = spawnSync(process.execPath, solve, { input: puzzle, stdio: ["pipe", "inherit", "inherit"] });
  console.log(
    status === 0 ? `Streamed a 256×256 sample through the gateway into ${resolve(PICTURE)}` : "The sample failed.",
  );
}

const server = spawn(process.execPath, [PUZZLED, "serve", ...process.argv.slice(2)], {
  env: { PUZZLED_LOG_LEVEL: "warn", ...process.env },
  stdio: ["ignore", "pipe", "inherit"],
});
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) process.on(signal, () => server.kill(signal));
server.on("close", (status) => process.exit(status ?? 1));

for await (const line of createInterface(server.stdout)) {
  const [kind, address] = line.split(/\s+/);
  if (kind === "gRPC") rebuildSample(address);
  if (kind === "gRPC") console.log(`Serving gRPC on ${address}. Ctrl-C stops it.`);
  else console.log(kind === "HTTP" ? `Watch it work at ${address}` : line);
}
