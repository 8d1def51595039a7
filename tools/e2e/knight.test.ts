import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { outcomeOf, PUZZLED, puzzled, scratchFolder, serve } from "./support.js";

const cwd = scratchFolder();
writeFileSync(join(cwd, "map.txt"), "....\n.#9.\n....\n");
writeFileSync(join(cwd, "roads.csv"), ";Rome;new york;Oslo\r\nOslo;2,5;9;\r\nNew York;;;\r\nRome;;4;\r\n");
writeFileSync(join(cwd, "edges.txt"), "a b\nb c\n");
writeFileSync(join(cwd, "ragged.csv"), "0,1,0\n1,0\n0,1,0\n");

const server = await serve(["knight"]);
afterAll(() => server.stop());

describe.each([
  ["locally", []],
  ["with --server", ["--server", server.address]],
])("puzzled knight, %s", (_, where) => {
  const knight = (line: string, input?: string) => puzzled(["knight", ...line.split(" "), ...where], { cwd, input });

  it.each([
    ["distance a1 h8", "6"],
    ["distance 0,0 -3,4 --board infinite --json", '{"reachable":true,"distance":3}'],
    ["distance A1 800000000,400000000 --board 1e9x1e9 --blocked 400000000,200000000", "400000002"],
    ["distance A1 C2 --map map.txt", "9"],
    ["distance c a --edges edges.txt", "2"],
    ["path A1 E3", "A1 C2 E3"],
    [
      "path -2,-1 2,1 --board infinite --json",
      '{"reachable":true,"distance":2,"moves":2,"route":["-2,-1","0,0","2,1"]}',
    ],
    ["path A1 H8 --count", "108"],
    ["path A1 D4 --all", "A1 C2 D4\nA1 B3 D4"],
    ["path A1 D2 --map map.txt --show", "3  . 1 . .\n2  . # . 2\n1  0 . . .\n   A B C D"],
    ["walks A1 H8 --length 28", "21450813362014160244"],
    ["walks A1 H8 --length 1e6 --modulus 10^20", "18369899248450507012"],
    ["distances Oslo --matrix roads.csv --weighted", "vertex,distance\nOslo,0\nNew York,6.5\nRome,2.5"],
    ["distances A1 --board 3x1 --leaper 0,2 --json", '{"distances":{"A1":0,"B1":null,"C1":1}}'],
    ["diameter --board 1000x1000", "667"],
    ["matrix --board 2x1 --leaper 0,1 --with-labels --power 3", ",A1,B1\nA1,0,1\nB1,1,0"],
  ])("%s", async (line, answer) => {
    expect(await knight(line)).toEqual({ status: 0, stdout: `${answer}\n`, stderr: "" });
  });

  it("quotes a label that holds a space", async () => {
    const { stdout } = await puzzled(
      ["knight", "path", "oslo", "New York", "--matrix", "roads.csv", "--weighted", ...where],
      { cwd },
    );
    expect(stdout).toBe('Oslo Rome "New York"\n');
  });

  it("reads pairs, and its own matrix, from standard input", async () => {
    expect((await knight("distance --pairs - --board 3x3", "A1,C2\n0,0 1,1\n")).stdout).toBe("1\nunreachable\n");
    const { stdout: csv } = await knight("matrix");
    expect((await knight("walks A1 H8 --length 10 --matrix -", csv)).stdout).toBe("198364\n");
  });

  it("streams a tour that is many messages long, and draws it", async () => {
    const { status, stdout } = await knight("tour --closed --board 200x300 --from C7 --svg tour.svg");
    const squares = stdout.trimEnd().split(" ");
    expect([status, squares[0], squares.length, new Set(squares).size]).toEqual([0, "C7", 60_000, 60_000]);
    expect(readFileSync(join(cwd, "tour.svg"), "utf8")).toMatch(/^<svg .*60000 squares.*<\/svg>\n$/s);
  });

  it.each([
    ["distance A1 B2 --board 3x3", "unreachable\n", "no path"],
    ["path A1 B2 --board 3x3", "", "no path"],
    ["tour --closed --board 5x5", "", "colour"],
    ["tour --leaper 1,4 --time-limit 0.05", "", "in time"],
  ])("%s has no answer", async (line, stdout, cause) => {
    expect(await knight(line)).toEqual({ status: 1, stdout, stderr: expect.stringContaining(cause) });
  });

  it.each([
    ["distance A1 I9", '"I9" is off the 8x8 board'],
    ["walks A1 H8 --length 1000000000000", "the limit is 10000000 (--max-digits)"],
    ["distance 1 2 --matrix ragged.csv", "line 2: the row has 2 cells; expected 3"],
    ["distance A1 H8 --board 8x8 --matrix ragged.csv", "cannot be used with"],
  ])("%s is bad input", async (line, cause) => {
    expect(await knight(line)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });

  it("leaves a file as it was when it fails", async () => {
    writeFileSync(join(cwd, "kept.svg"), "before");
    expect((await knight("tour --board 4x4 --svg kept.svg")).status).toBe(1);
    expect((await knight("matrix --board 1000x1000 --out kept.svg")).status).toBe(2);
    expect(readFileSync(join(cwd, "kept.svg"), "utf8")).toBe("before");
  });

  it("ends an endless listing quietly when its reader goes", async () => {
    const child = spawn(process.execPath, [
      PUZZLED,
      "knight",
      "path",
      "A1",
      "499,499",
      "--all",
      "--board",
      "500x500",
      ...where,
    ]);
    child.stdout.once("data", () => child.stdout.destroy());
    expect(await outcomeOf(child)).toMatchObject({ status: 0, stderr: "" });
  });
});
