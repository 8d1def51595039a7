import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, describe, expect, it } from "vitest";
import { outcomeOf, PUZZLED, puzzled, scratchFolder, serve } from "./support.js";

const cwd = scratchFolder();
const read = (name) => readFileSync(join(cwd, name));
const save = (name, content) => writeFileSync(join(cwd, name), content);
const local = (line, input?) => puzzled(["jigsaw", ...line.split(" ")], { cwd, input });
const start = (line) => spawn(process.execPath, [PUZZLED, "jigsaw", ...line.split(" ")], { cwd });

const IMAGE = Buffer.concat([
  Buffer.from("P5\n200 100\n255\n"),
  Buffer.from(Array.from({ length: 20_000 }, (_, pixel) => pixel % 251)),
]);
save("image.pgm", IMAGE);
await local("generate --image image.pgm --word-length 20 --out large.txt");
await local("generate --size 64x64 --codes 40 --out hopeless.txt");
const SMALL = (await local("generate --size 4x3 --out -")).stdout;
save("small.txt", SMALL);

const server = await serve();
afterAll(() => server.stop());

describe.each([
  ["here", ""],
  ["through the gateway", ` --server ${server.address}`],
])("jigsaw commands %s", (_, where) => {
  const jigsaw = (line, input?) => local(line + where, input);

  it("rebuild a damaged puzzle, report on it and score it", async () => {
    await jigsaw("generate --size 128x100 --lost 2% --strays 0.01 --misread 5% --out damaged.txt --answer answer.csv");
    expect(await jigsaw("solve damaged.txt")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/line 12673: .*--damaged/),
    });
    const solved = await jigsaw("solve damaged.txt --damaged --placements found.csv --json");
    const { status, placed, damage } = JSON.parse(solved.stdout);
    expect([solved.status, status, placed + damage.emptyCells.length]).toEqual([0, "partial", 12_800]);
    expect(damage.leftoverPieces).toHaveLength(12_672 - placed);
    expect(damage.leftoverPieces.every(({ piece, line }) => line === piece + 2)).toBe(true);
    const checked = await jigsaw("check damaged.txt found.csv --damaged --answer answer.csv --json");
    expect(JSON.parse(checked.stdout)).toMatchObject({
      valid: true,
      damage: { differingSeams: damage.differingSeams.length },
      score: { right: placed, wrong: 0, truePieces: 12_544 },
    });
    expect(placed).toBeGreaterThan(12_500);
  });

  it("read a large file whose last line is a comment", async () => {
    save("noted.txt", `${read("large.txt")}# the end\n`);
    expect(await jigsaw("solve noted.txt")).toMatchObject({ status: 0, stdout: expect.stringContaining("complete") });
  });

  it("cut an image and give it back pixel for pixel, with placements that pass the check", async () => {
    await jigsaw("generate --image image.pgm --word-length 20 --out again.txt.gz");
    expect(gunzipSync(read("again.txt.gz")).equals(read("large.txt"))).toBe(true);
    const solved = await jigsaw("solve large.txt --out back.pgm --placements back.csv --json");
    expect(solved).toMatchObject({ status: 0, stderr: "" });
    expect(JSON.parse(solved.stdout)).toMatchObject({
      status: "complete",
      placed: 20_000,
      uniqueness: "unique",
      seed: 0,
    });
    expect(read("back.pgm").equals(IMAGE)).toBe(true);
    expect(await jigsaw("check again.txt.gz back.csv")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^valid/),
    });
  });

  it("keep standard output for the placements, and draw from standard input", async () => {
    const { status, stdout } = await jigsaw("solve - --placements - --out small.svg", SMALL);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^piece,x,y,turns,grey\n0,0,0,0,\d+\n(\d+,\d,\d,\d,\d+\n){11}$/);
    expect((await jigsaw("draw small.txt")).stdout).toBe(read("small.svg").toString());
    expect((await jigsaw("draw small.txt --loose")).stdout).toContain("loose pieces");
  });

  it("name the line of a wrong placement", async () => {
    const { status, stdout } = await jigsaw("check small.txt - --json", "piece,x,y,turns\n0,0,0,1\n");
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      valid: false,
      faults: [{ kind: "border", line: 2, cell: { x: 0, y: 0 } }],
    });
  });

  it("keep the partial picture of a damaged puzzle", async () => {
    const lines = read("large.txt").toString().split("\n");
    const damaged = lines.with(499, lines[499].replace(/[+-]/g, "+")).join("\n");
    const { status, stdout, stderr } = await jigsaw("solve - --out partial.pgm --json", damaged);
    expect([status, JSON.parse(stdout).status]).toEqual([1, "no-assembly"]);
    expect(stderr).toContain("line 500");
    expect(read("partial.pgm").filter((grey, at) => grey !== IMAGE[at])).toEqual(Buffer.of(0));
  });

  it("stop at the time limit", async () => {
    const { status, stdout } = await jigsaw("solve hopeless.txt --time-limit 0.2 --json");
    expect([status, JSON.parse(stdout).status]).toEqual([1, "stopped"]);
  });

  it("solve an edge-matching board once they know its size", async () => {
    const board = "2 0 0 1\n0 0 3 1\n0 2 4 0\n4 3 0 0\n";
    expect(await jigsaw("solve -", board)).toMatchObject({ status: 2, stderr: expect.stringContaining("--size") });
    expect(await jigsaw("solve - --size 2x2", board)).toMatchObject({ status: 0 });
  });

  it("refuse a broken file, and leave the output as it was", async () => {
    save("kept.png", "before");
    const outcome = await jigsaw("solve - --out kept.png", SMALL.replace("+", "x"));
    expect(outcome).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(/^error: line 2: .*"x".*\n$/) });
    expect((await jigsaw("generate --size 99x99 --word-length 4 --out kept.png")).status).toBe(2);
    expect(read("kept.png").toString()).toBe("before");
    expect(readdirSync(cwd).filter((name) => name.endsWith(".part"))).toEqual([]);
  });

  it("end quietly when the pipe closes", async () => {
    const child = start(`solve large.txt --placements -${where}`);
    child.stdout.destroy();
    expect(await outcomeOf(child)).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("jigsaw commands", () => {
  it.each([
    ["solve small.txt --out picture.jpg", ".png"],
    ["solve missing.txt", "missing.txt"],
    ["solve small.txt --out nowhere/picture.png", "nowhere"],
    ["solve small.txt --json --placements -", "standard output"],
    ["solve small.txt --placements small.txt", "overwrite"],
    ["solve large.txt --out large.svg", "--max-drawn-pieces"],
    ["solve small.txt --max-pieces 11", "--max-pieces"],
    ["generate --out new.txt", "--size"],
    ["generate --size 3 --out new.txt", "64x48"],
    ["check - -", "standard input"],
  ])("refuse %s", async (line, hint) => {
    expect(await local(line)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(hint) });
  });

  it("keep what is placed when a search is interrupted", async () => {
    const child = start("solve hopeless.txt --placements - --out interrupted.pgm");
    const outcome = outcomeOf(child);
    for (let text = ""; !text.includes("\n0,0,0"); ) text += await once(child.stdout, "data");
    child.kill("SIGINT");
    expect(await outcome).toMatchObject({ status: 130, stderr: expect.stringMatching(/^stopped/) });
    expect(read("interrupted.pgm").length).toBeGreaterThan(64 * 64);
  });
});
