import { expect, test } from "vitest";
import { puzzled } from "./support.js";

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
