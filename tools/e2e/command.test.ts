import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PUZZLED, puzzled, run, scratchFolder } from "./support.js";

const folder = scratchFolder();

test("every --help has an example of its own command", async () => {
  async function visit(path) {
    const { status, stdout } = await puzzled([...path, "--help"]);
    expect({ path, status }).toEqual({ path, status: 0 });
    expect(stdout.split(/^Examples?:$/m)[1]).toContain(["puzzled", ...path].join(" "));
    const names = [...(stdout.split(/^Commands:$/m)[1]?.split(/^Example/m)[0] ?? "").matchAll(/^ {2}([a-z-]+)/gm)].map(
      ([, name]) => name,
    );
    const counts = await Promise.all(names.filter((name) => name !== "help").map((name) => visit([...path, name])));
    return counts.reduce((sum, count) => sum + count, 1);
  }
  expect(await visit([])).toBeGreaterThan(20);
});

test.each([
  [[], /Usage/],
  [["jigsaws"], /Did you mean jigsaw/],
  [["csp", "queens", "8", "--seed", "x"], /--seed.*whole number/],
  [["csp", "queens", "8", "--server", "nowhere"], /HOST:PORT/],
  [["csp", "queens", "8", "--race"], /--server/],
  [["jigsaw", "solve", "no-such-file"], /cannot read "no-such-file"/],
  [["jigsaw", "draw", "/dev/zero", "--out", "x.svg"], /reads whole/],
  [["csp", "sudoku", "/dev/zero"], /--max-sudoku-bytes/],
  [["jigsaw", "solve", "."], /folder/],
  [["jigsaw", "generate", "--size", "2x2", "--out", "no/such/folder.txt"], /cannot write/],
])("%j is bad usage", async (args, message) => {
  const { status, stdout, stderr } = await puzzled(args, { cwd: folder });
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("a server that drops the connection is out of reach", async () => {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const address = `127.0.0.1:${server.address().port}`;
  const outcome = await puzzled(["knight", "distance", "A1", "H8", "--server", address]);
  server.close();
  expect(outcome).toMatchObject({
    status: 3,
    stdout: "",
    stderr: expect.stringContaining(`${address} is out of reach`),
  });
});

test("an output file is replaced through its link, keeps its mode, and leaves no draft", async () => {
  const real = join(folder, "real.txt");
  writeFileSync(real, "old");
  chmodSync(real, 0o600);
  symlinkSync(real, join(folder, "link.txt"));
  expect((await puzzled(["jigsaw", "generate", "--size", "2x3", "--out", "link.txt"], { cwd: folder })).status).toBe(0);
  expect(readFileSync(real, "utf8")).toMatch(/^2 3 /);
  expect(statSync(real).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder).toSorted()).toEqual(["link.txt", "real.txt"]);
});

test("a closed pipe ends a command quietly", async () => {
  const script = 'set -o pipefail; "$0" "$1" jigsaw generate --size 500x500 --out - | head -n 1';
  expect(await run("bash", ["-c", script, process.execPath, PUZZLED])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^500 500/),
    stderr: "",
  });
});

test("Ctrl-C ends a command whose output nobody reads", async () => {
  const child = spawn(process.execPath, [PUZZLED, "csp", "queens", "200000", "--json"]);
  await once(child.stdout, "readable");
  const pressing = setInterval(() => child.kill("SIGINT"), 200);
  const [status, signal] = await once(child, "exit").finally(() => clearInterval(pressing));
  expect(signal ?? status).toBe("SIGINT");
});
