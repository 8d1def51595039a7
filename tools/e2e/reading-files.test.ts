import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { puzzled, serve } from "./support.js";

async function refusal(command, ...flags) {
  const { status, stderr } = await puzzled([...command.split(" "), "/dev/zero", ...flags]);
  expect(status).toBe(2);
  return stderr;
}

test.each(["knight distance 1 2 --matrix", "csp color"])("%s stops reading at the default limit", async (command) => {
  expect(await refusal(command)).toContain(`the limit is ${2 ** 28} (--max-file-bytes)`);
});

test.each([
  "knight distance 1 2 --matrix",
  "knight distance 1 2 --edges",
  "knight distance A1 B3 --map",
  "knight distance --pairs",
  "csp color",
  "csp solve",
  "csp queens 4 --check",
])("%s stops reading at the limit that is set", async (command) => {
  expect(await refusal(command, "--max-file-bytes", "1000")).toContain("the limit is 1000 (--max-file-bytes)");
});

test("a sudoku has a limit of its own", async () => {
  expect(await refusal("csp sudoku", "--max-sudoku-bytes", "1000")).toContain("the limit is 1000 (--max-sudoku-bytes)");
});

test("pairs and a map cannot both be read from standard input", async () => {
  const { status, stderr } = await puzzled(["knight", "distance", "--pairs", "-", "--map", "-"], { input: "A1 B3\n" });
  expect([status, stderr]).toEqual([2, expect.stringContaining("only one of the two files")]);
});

test("a file of sudokus is solved puzzle by puzzle, and one with no solution keeps its place", async () => {
  const input = "id,puzzle\n1,1.....3..4.....2\n2,11..............\n3,1.....3..4.....2\n";
  const { status, stdout, stderr } = await puzzled(["csp", "sudoku", "-", "--json"], { input });
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).status),
  ).toEqual(["found", "impossible", "found"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("sudoku 2, on line 3")]);
});

test("a label's control characters are spelled out, and read back", async () => {
  const { stdout } = await puzzled(["knight", "matrix", "--edges", "-"], { input: "a\x1b[31m,=1+1\n" });
  expect(stdout).toBe(",a\\u001b[31m,'=1+1\na\\u001b[31m,0,1\n'=1+1,1,0\n");
  expect((await puzzled(["knight", "distance", "=1+1", "a\x1b[31m", "--matrix", "-"], { input: stdout })).stdout).toBe(
    "1\n",
  );
});

test.each(["distance", "path"])("when %s finds no such vertex, it says how the file was read", async (command) => {
  const { status, stderr } = await puzzled(["knight", command, "1", "4", "--edges", "-"], {
    input: "from to\n2 1 2\n7 3 4\n",
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/no vertex "4".*line 1: .*--row-numbers/s)]);
});

test("a server takes an encoding, passes on warnings, and refuses gzip that outgrows its memory", async () => {
  const server = await serve(["--max-memory-bytes", "64MB"]);
  onTestFinished(() => server.stop("SIGKILL"));
  const ask = (command, input) => puzzled([...command.split(" "), "--server", server.address], { input });
  const polish = Buffer.from("a,\xa3\xf3d\x9f\n", "latin1");
  expect((await ask("knight path a Łódź --edges - --encoding windows-1250", polish)).stdout).toBe("a Łódź\n");
  expect((await ask("knight distance 1 2 --edges -", "3 2\n1 2\n2 3\n")).stderr).toMatch(
    /^warning: line 1: .*counts.* --header /,
  );
  const bomb = Buffer.concat(Array(140).fill(gzipSync(Buffer.alloc(2 ** 20, "\n"))));
  for (const command of ["knight diameter --edges -", "csp color -"]) {
    expect((await ask(command, bomb)).stderr).toContain("(--max-memory-bytes)");
  }
  expect((await ask("gateway batch -", bomb)).stderr).toMatch(
    /more than 134217728 bytes of text, the most that is read whole/,
  );
});
