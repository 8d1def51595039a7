import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cpuQuota } from "./resources.js";

test.each([
  [{ "cpu.max": "150000 100000\n" }, 1.5],
  [{ "cpu.max": "max 100000\n" }, Number.NaN],
  [{ "cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n" }, 3],
  [{}, Number.NaN],
])("the CPU quota of %j is %d", (files, quota) => {
  const folder = mkdtempSync(join(tmpdir(), "puzzled-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "cpu"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  expect(cpuQuota(folder)).toBe(quota);
});
