import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { run, scratchFolder, succeed } from "../e2e/support.js";
import { ROOT } from "../support/puzzled.js";
import { findProgram, needs } from "./support.js";

const folder = scratchFolder();
const LONG = { timeout: 600_000 };
/** As in a user's shell, with nothing of the npm script or the Nx task that runs this test. */
const env = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^(NX_|npm_(package|lifecycle|config_local_prefix))/.test(name))
    .map((name) => [name, undefined]),
);

const PROGRAM = `
import { type Client, connect, KnightService, PuzzledError } from "puzzled/client";
import { queens, solve as solveModel } from "puzzled/csp";
import { generatePuzzle, readPuzzle, solve } from "puzzled/jigsaw";
import { Board, countWalks } from "puzzled/knight";
import { Status } from "puzzled/proto/csp";

const connection = connect(process.argv[2]);
const knight: Client<typeof KnightService> = connection.client(KnightService);
const distance: number | undefined = (await knight.getDistance({ source: "A1", target: "H8" })).distance;
// @ts-expect-error The types must be real, and so know that there is no such field.
const refusal: unknown = await knight.getDistance({ sorce: "A1" }).catch((error) => error);
connection.close();
const { summary } = await solve(await readPuzzle(generatePuzzle({ picture: { width: 4, height: 4 } }).chunks()));
const { status } = await solveModel(queens(100), { threads: 2 });
const walks: bigint = await countWalks(new Board(), "A1", "H8", 10);
console.log(distance, refusal instanceof PuzzledError, summary.outcome, status, Status[Status.FOUND], String(walks));
`;

async function startServing(program, args, cwd) {
  const child = spawn(program, [...args, "--port", "0", "--http-port", "0"], {
    cwd,
    stdio: ["ignore", "pipe", "ignore"],
  });
  onTestFinished(() => child.kill("SIGINT") && once(child, "close"));
  let printed = "";
  child.stdout.on("data", (text) => {
    printed += text;
  });
  await expect.poll(() => printed, { timeout: 60_000 }).toMatch(/http:.*\n/);
  return { address: /127\.0\.0\.1:\d+/.exec(printed)[0], page: /http:\S+/.exec(printed)[0] };
}

async function runsTheMainJob(command, cwd) {
  const { address, page } = await startServing(command, ["serve"], cwd);
  await succeed(command, ["jigsaw", "generate", "--size", "64x64", "--out", "puzzle.txt"], { cwd });
  await succeed(command, ["jigsaw", "solve", "puzzle.txt", "--out", "local.png"], { cwd });
  await succeed(command, ["jigsaw", "solve", "puzzle.txt", "--out", "remote.png", "--server", address], { cwd });
  expect(readFileSync(join(cwd, "remote.png"))).toEqual(readFileSync(join(cwd, "local.png")));
  expect(await (await fetch(page)).text()).toContain("<title>");
  return address;
}

function emptyProject(name) {
  const cwd = join(folder, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  return cwd;
}

test("from a tarball: the command, the libraries with their types, and the protos", LONG, async () => {
  const cwd = emptyProject("tarball");
  await succeed("npm", ["pack", "--ignore-scripts", "--pack-destination", cwd], { cwd: ROOT, env });
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  await succeed("npm", ["install", "--prefer-offline", `./puzzled-${version}.tgz`], { cwd, env });
  const command = join(cwd, "node_modules/.bin/puzzled");
  const address = await runsTheMainJob(command, cwd);
  expect(existsSync(join(cwd, "node_modules/puzzled/proto/puzzled/jigsaw/v1/jigsaw.proto"))).toBe(true);

  writeFileSync(join(cwd, "main.ts"), PROGRAM);
  const types = ["--typeRoots", join(ROOT, "node_modules/@types"), "--types", "node"];
  await succeed(
    join(ROOT, "node_modules/.bin/tsc"),
    ["main.ts", "--strict", "--module", "nodenext", "--target", "es2022", ...types],
    { cwd },
  );
  expect(await succeed(process.execPath, ["main.js", address], { cwd })).toBe("6 true complete found FOUND 198364\n");

  if (!findProgram("minizinc") && !process.env.CI) return;
  writeFileSync(join(cwd, "puzzled.msc"), await succeed(command, ["csp", "minizinc-config"]));
  writeFileSync(
    join(cwd, "model.mzn"),
    'include "alldifferent.mzn"; array[1..2] of var 1..2: x; constraint alldifferent(x); solve maximize x[1];',
  );
  expect((await run("minizinc", ["--solver", "./puzzled.msc", "model.mzn"], { cwd })).stdout).toMatch(
    /\[2, 1\].*==========/s,
  );
});

test("from a git URL, globally", LONG, async (context) => {
  needs(context, "git");
  needs(context, "a git checkout", existsSync(join(ROOT, ".git")) ? ROOT : "");
  const cwd = emptyProject("git");
  await succeed(
    "npm",
    ["install", "--global", "--install-links", "--prefer-offline", "--prefix", cwd, `git+${pathToFileURL(ROOT)}`],
    { cwd, env },
  );
  await runsTheMainJob(join(cwd, "bin/puzzled"), cwd);
});

test("the start script streams a sample into a picture, and keeps serving", async () => {
  const cwd = emptyProject("start");
  const { page } = await startServing(process.execPath, [join(ROOT, "tools/start.mjs")], cwd);
  const picture = readFileSync(join(cwd, "sample.png"));
  expect([picture.readUInt32BE(16), picture.readUInt32BE(20)]).toEqual([256, 256]);
  expect((await fetch(page)).status).toBe(200);
});
