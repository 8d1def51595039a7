import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The built command, to be run by Node. */
export const PUZZLED = resolve(process.env.PUZZLED_DIST ?? join(ROOT, "dist"), "puzzled.cjs");

export interface RunningServer {
  /** HOST:PORT of its gRPC port. */
  address: string;
  /** The base URL of its HTTP port, if it has one. */
  httpUrl: string;
  /** The base URL of its admin port, if it has one. */
  adminUrl: string;
  process: ChildProcess;
  /** What it has logged so far. */
  logs: Record<string, unknown>[];
  /** Sends `signal`, and resolves with the exit status. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Starts `puzzled serve ...args` on free loopback ports, unless `args` name others, and waits until it listens. */
export function serve(
  args: string[] = [],
  env: NodeJS.ProcessEnv = {},
  { keepLogs = true } = {},
): Promise<RunningServer> {
  const isOneService = ["csp", "jigsaw", "knight"].includes(args[0]);
  const ports = { PUZZLED_PORT: "0", ...(isOneService ? {} : { PUZZLED_HTTP_PORT: "0" }) };
  // Its jobs must not mix with those of a server that someone runs in this folder.
  const dataDir = join(tmpdir(), `puzzled-data-${randomUUID()}`);
  const child = spawn(process.execPath, [PUZZLED, "serve", ...args], {
    env: { ...process.env, ...ports, PUZZLED_DATA_DIR: dataDir, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const killChild = (): boolean => child.kill("SIGKILL");
  process.setMaxListeners(0).once("exit", killChild);
  const exited = once(child, "close").finally(() => {
    process.off("exit", killChild);
    rmSync(dataDir, { recursive: true, force: true });
  });
  const logs: Record<string, unknown>[] = [];
  const stop = async (signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> => {
    child.kill(signal);
    return (await exited)[0];
  };
  return new Promise((listening, failed) => {
    exited.then(() => failed(new Error(`the server ended: ${logs.map(({ msg }) => msg).join("\n")}`)), failed);
    const lines = createInterface(child.stderr).on("line", (line) => {
      const entry = line.startsWith("{") ? JSON.parse(line) : { msg: line };
      logs.push(entry);
      if (entry.msg !== "listening") return;
      listening({ address: entry.grpc, httpUrl: entry.http, adminUrl: entry.admin, process: child, logs, stop });
      if (keepLogs) return;
      lines.close();
      child.stderr.resume();
    });
  });
}
