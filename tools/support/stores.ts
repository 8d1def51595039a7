// Throw-away PostgreSQL and SeaweedFS servers on loopback, for the shared job store's tests and benchmarks.
import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { findProgram } from "./programs.js";

const DEBIAN_POSTGRES = "/usr/lib/postgresql";
const START_SECONDS = 100;

/** Ports that were free a moment ago. They lie below the range that the system hands out, so none is taken by chance. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = [];
  while (servers.length < count) {
    const server = createServer().listen(20_000 + Math.floor(Math.random() * 12_000), "127.0.0.1");
    if (await once(server, "listening").catch(() => undefined)) servers.push(server);
  }
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function untilReady(name: string, child: ChildProcess, isReady: () => Promise<unknown>): Promise<void> {
  for (const giveUpAt = Date.now() + 1000 * START_SECONDS; !(await isReady().catch(() => false)); await sleep(100))
    if (child.exitCode !== null || Date.now() > giveUpAt) throw new Error(`${name} did not start`);
}

/** Returns the way to stop a process, which is also stopped if this one exits first. */
function stopper(child: ChildProcess, signal: NodeJS.Signals): () => Promise<void> {
  const kill = (): boolean => child.kill(signal);
  process.once("exit", kill);
  const exited = once(child, "exit");
  return async () => {
    process.off("exit", kill);
    kill();
    await exited;
  };
}

/** The folder of PostgreSQL's programs. Debian keeps them off the PATH. */
export function findPostgres(): string | undefined {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const candidates = [
    findProgram("initdb"),
    ...versions.map((version) => join(DEBIAN_POSTGRES, version, "bin/initdb")),
  ];
  const initdb = candidates.find((path) => path && existsSync(path));
  return initdb && dirname(realpathSync(initdb));
}

export interface Postgres {
  /** Makes an empty database, and returns its URL. */
  createDatabase(): Promise<string>;
  /** Runs psql on a database. */
  psql(url: string, ...args: string[]): Promise<string>;
  /** Stops at once with no checkpoint, as a crash would. */
  crash(): Promise<void>;
  start(): Promise<void>;
  close(): Promise<void>;
}

export async function startPostgres(programs: string): Promise<Postgres> {
  const folder = mkdtempSync(join(tmpdir(), "puzzled-postgres-"));
  // PostgreSQL refuses to run as root.
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "postgres"]));
  const user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  const run = async (name: string, ...args: string[]): Promise<string> =>
    (await promisify(execFile)(join(programs, name), args, options)).stdout;
  await run("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");

  const [port] = await freePorts(1);
  const urlOf = (database: string): string => `postgres://postgres@127.0.0.1:${port}/${database}`;
  const psql = (url: string, ...args: string[]): Promise<string> =>
    run("psql", url, "-qAtX", "-v", "ON_ERROR_STOP=1", ...args);
  let stop = async (): Promise<void> => {};
  async function start(): Promise<void> {
    const args = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", folder];
    const child = spawn(join(programs, "postgres"), args, { ...options, stdio: "ignore" });
    stop = stopper(child, "SIGQUIT");
    await untilReady("PostgreSQL", child, () => psql(urlOf("postgres"), "-c", "SELECT 1"));
  }
  await start();
  return {
    async createDatabase() {
      const name = `jobs_${randomBytes(6).toString("hex")}`;
      await psql(urlOf("postgres"), "-c", `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    psql,
    crash: () => stop(),
    start,
    close: () => stop().then(() => rmSync(folder, { recursive: true, force: true })),
  };
}

export interface ObjectStore {
  /** The URL of a new, empty prefix in its bucket. */
  newPrefix(): string;
  /** Its keys, as a gateway takes them. */
  env: NodeJS.ProcessEnv;
  close(): Promise<void>;
}

export async function startSeaweed(weed: string): Promise<ObjectStore> {
  const folder = mkdtempSync(join(tmpdir(), "puzzled-seaweed-"));
  const credentials = { accessKey: "puzzled", secretKey: randomBytes(16).toString("hex") };
  const identities = [{ name: "puzzled", credentials: [credentials], actions: ["Admin", "Read", "List", "Write"] }];
  writeFileSync(join(folder, "s3.json"), JSON.stringify({ identities }));
  const parts = ["s3", "master", "volume", "filer"];
  const ports = await freePorts(2 * parts.length);
  const args = [
    ...["server", "-dir=.", "-ip=127.0.0.1", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"],
    ...["-master.telemetry=false", "-master.volumeSizeLimitMB=1024", "-volume.max=64"],
    ...parts.flatMap((part, index) => [
      `-${part}.port=${ports[2 * index]}`,
      `-${part}.port.grpc=${ports[2 * index + 1]}`,
    ]),
  ];
  const child = spawn(weed, args, { cwd: folder, stdio: "ignore" });
  const stop = stopper(child, "SIGKILL");
  const endpoint = `http://127.0.0.1:${ports[0]}`;
  await untilReady("SeaweedFS", child, async () => (await fetch(`${endpoint}/healthz`)).ok);
  return {
    newPrefix: () => `${endpoint}/jobs/${randomBytes(6).toString("hex")}`,
    env: { AWS_ACCESS_KEY_ID: credentials.accessKey, AWS_SECRET_ACCESS_KEY: credentials.secretKey },
    close: () => stop().then(() => rmSync(folder, { recursive: true, force: true })),
  };
}
