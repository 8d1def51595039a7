import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { photograph } from "../../packages/jigsaw/src/test-support/photograph.js";
import { puzzled, scratchFolder, serve } from "./support.js";

const cwd = scratchFolder();
const { width, height, samples } = photograph(192, 128);
const data = Buffer.from(samples);
writeFileSync(join(cwd, "photo.png"), PNG.sync.write(Object.assign(new PNG(), { width, height, data })));
const read = (name) => readFileSync(join(cwd, name));

async function jigsaw(line, status = 0) {
  const outcome = await puzzled(["jigsaw", ...line.split(" ")], { cwd });
  expect(outcome.status, outcome.stderr).toBe(status);
  return outcome.stdout || outcome.stderr;
}

test("a photograph is shuffled, rebuilt and scored, here and through the gateway", async () => {
  await jigsaw("generate --image photo.png --tile 16 --out shuffled.png --answer answer.csv");
  expect(await jigsaw("solve shuffled.png --tile 16 --out out.png --placements out.csv")).toMatch(/^96 tiles .* 12×8/);
  expect(PNG.sync.read(read("out.png")).data.equals(data)).toBe(true);
  expect(String(read("out.csv"))).toMatch(/^piece,x,y,turns,confidence/);
  expect(await jigsaw("check answer.csv out.csv")).toMatch(/^100.0% .*\(172 of 172\): perfect/);
  expect(await jigsaw("check photo.png out.csv --answer answer.csv --tile 16")).toMatch(/^100.0% /);

  const server = await serve(["--data-dir", join(cwd, "jobs")]);
  try {
    const solve = `solve shuffled.png --tile 16 --server ${server.address}`;
    expect(await jigsaw(`${solve} --placements -`)).toBe(String(read("out.csv")));
    const id = (await jigsaw(`${solve} --detach`)).trim();
    const watch = ["job", "watch", id, "--server", server.address, "--placements", "-", "--out", "job.webp"];
    expect((await puzzled(watch, { cwd })).stdout).toBe(String(read("out.csv")));
    expect(read("job.webp").toString("latin1", 8, 12)).toBe("WEBP");
  } finally {
    await server.stop();
  }
});

test("a folder of turned tiles is rebuilt with one missing", async () => {
  await jigsaw("generate --image photo.png --tile 16 --turned --out tiles --answer tiles/answer.csv");
  rmSync(join(cwd, "tiles/07.png"));
  expect(JSON.parse(await jigsaw("solve tiles --turned --placements turned.csv --json"))).toMatchObject({ placed: 95 });
  expect(JSON.parse(await jigsaw("check tiles/answer.csv turned.csv --json")).scoreOfPlaced).toBe(1);
  expect(await jigsaw("generate --image photo.png --tile 64 --out tiles", 2)).toMatch(/holds other pictures/);
});

test("a tile whose name has no extension is known by its contents", async () => {
  await jigsaw("generate --image photo.png --tile 32 --out bare");
  renameSync(join(cwd, "bare/03.png"), join(cwd, "bare/03"));
  writeFileSync(join(cwd, "bare/NOTES"), "scanned on Monday");
  expect(JSON.parse(await jigsaw("solve bare --json"))).toMatchObject({ placed: 24 });
});

test.each([
  ["solve photo.png", /give --tile/],
  ["generate --image photo.png --tile 28 --out x.png", /28 does not divide .*--crop/],
  ["check photo.png out.csv", /against their answer/],
])("%s says what to do", async (line, message) => expect(await jigsaw(line, 2)).toMatch(message));
