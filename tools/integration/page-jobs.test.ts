import { JobService } from "@puzzled/api/jobs";
import { connect } from "@puzzled/rpc/client";
import { expect, onTestFinished } from "vitest";
import { hardColoring } from "../support/jobs.js";
import { downloaded, eventually, figure, HOSTILE, pageTests, status } from "./page-support.js";

const test = pageTests();

test("a job's address opens its replay in any tab, until it is deleted", async ({ open }) => {
  const first = await open("jobs");
  await first.getByRole("button", { name: "Submit a sample" }).click();
  await status(first, "Complete");

  const page = await open(new URL(first.url()).hash.slice(1));
  await status(page, "Complete");
  expect(await figure(page, "Placed")).toBe("196,608 of 196,608");
  expect(String(await downloaded(page, "Download the placements")).split("\n")).toHaveLength(196_608 + 2);
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete" }).click();
  await first.getByText("There are no jobs here").waitFor();
});

test("a running search shows its solutions and its labels as text, and can be cancelled", async ({ open, server }) => {
  const connection = connect(server.address);
  onTestFinished(connection.close);
  await connection.client(JobService).submit({ ...hardColoring(1000), labels: { note: HOSTILE } });
  const page = await open("jobs");
  await page.getByRole("link", { name: HOSTILE }).click();
  await status(page, "Running");
  await eventually(() => page.getByRole("log").innerText()).toMatch(/Found a solution of \d+/);
  await page.getByRole("button", { name: "Cancel" }).click();
  await status(page, "Cancelled");
  expect(await page.evaluate("window.hacked")).toBeUndefined();
});
