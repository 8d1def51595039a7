// The promises of the last release, which tools/released records.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { RECORD, surfaceOf } from "../released/surface.js";
import { ROOT } from "../support/puzzled.js";
import { puzzled, serve } from "./support.js";

const cwd = join(ROOT, "tools/released/files");
const stored = (name) => readFileSync(join(cwd, name), "utf8");

test("every released command, flag, setting and export is still there", () => {
  const today = surfaceOf(ROOT);
  const lost = Object.entries(JSON.parse(readFileSync(RECORD, "utf8"))).flatMap(([holder, names]) =>
    names.split(" ").flatMap((name) => (today[holder]?.split(" ").includes(name) ? [] : [`${holder}: ${name}`])),
  );
  expect(lost).toEqual([]);
});

test("every released metric still has its labels", async () => {
  const server = await serve(["--admin-port", "0"]);
  onTestFinished(() => server.stop("SIGKILL"));
  await puzzled(["knight", "distance", "A1", "H8", "--server", server.address]);
  const metrics = await (await fetch(`${server.adminUrl}/metrics`)).text();
  for (const [name, ...labels] of stored("../metrics.txt")
    .trim()
    .split("\n")
    .map((line) => line.split(" "))) {
    const series = new RegExp(`^${name}[{ ].*`, "m").exec(metrics)?.[0] ?? "";
    for (const part of [name, ...labels.map((label) => `${label}=`)]) expect(series).toContain(part);
  }
  expect(metrics).toContain("# TYPE puzzled_retries_total counter");
});

test("a released puzzle file and its placements give the same answers", async () => {
  const solved = await puzzled(["jigsaw", "solve", "puzzle.txt", "--placements", "-"], { cwd });
  expect(solved.stdout).toBe(stored("placements.csv"));
  expect(await puzzled(["jigsaw", "check", "puzzle.txt", "placements.csv"], { cwd })).toMatchObject({ status: 0 });
});

test("a released model, with every kind of rule, has the same optimum", async () => {
  const { stdout } = await puzzled(["csp", "solve", "model.json", "--json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({
    status: "optimal",
    values: [1, 2, 3, 0, 3, 0, 1, 2, 0, 2, 3, 2, 3, 1, 2, 3, 1],
  });
});
