import { JigsawService } from "@puzzled/api/jigsaw";
import { JobService } from "@puzzled/api/jobs";
import { connect } from "@puzzled/rpc/client";
import { collect } from "@puzzled/rpc/testing";
import { PNG } from "pngjs";
import { expect, onTestFinished } from "vitest";
import { photograph } from "../../packages/jigsaw/src/test-support/photograph.js";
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

test("a jigsaw job's placements are saved with the caller's ids", async ({ open, server }) => {
  const connection = connect(server.address);
  onTestFinished(connection.close);
  const pieces = [{ sides: ["==", "==", "==", "=="], grey: 7, id: "box 4, piece 1" }];
  const puzzle = { source: { case: "pieceList", value: { width: 1, height: 1, pieces } } };
  const { job } = await connection.client(JobService).submit({ task: { case: "jigsaw", value: { puzzle } } });
  const page = await open(`jobs/${job.id}`);
  await status(page, "Complete");
  expect(String(await downloaded(page, "Download the placements"))).toBe(
    'piece,x,y,turns,grey,id\n0,0,0,0,7,"box 4, piece 1"\n',
  );
});

test.for([false, true])(
  "a tile job's picture grows on the screen (a file a tile: %s)",
  async (separateTiles, { open, server }) => {
    const connection = connect(server.address);
    onTestFinished(connection.close);
    const { width, height, samples } = photograph(96, 72);
    const image = PNG.sync.write(Object.assign(new PNG(), { width, height, data: Buffer.from(samples) }));
    const parts = await collect(connection.client(JigsawService).generateTiles({ image, tileSize: 12, separateTiles }));
    const named = (name) => parts.flatMap(({ part }) => (part.case === name ? [part.value] : []));
    const content = separateTiles
      ? { case: "tileList", value: { tiles: named("tile") } }
      : { case: "picture", value: Buffer.concat(named("picture")) };
    const value = { source: { content }, options: { tileSize: 12, width: 8, height: 6 } };
    const { job } = await connection.client(JobService).submit({ task: { case: "tiles", value } });

    const page = await open(`jobs/${job.id}`, { reducedMotion: "no-preference" });
    const canvas = await page.getByRole("img", { name: "The tiles placed so far" }).elementHandle();
    await page.getByRole("img", { name: "The rebuilt tiles" }).waitFor();
    // The canvas keeps its last frame, which may lack the last few tiles.
    const { data } = PNG.sync.read(
      Buffer.from((await canvas.evaluate((it) => it.toDataURL())).split(",")[1], "base64"),
    );
    const drawn = [...data.keys()].filter((at) => data[at | 3] > 0);
    expect(drawn.length).toBeGreaterThan(0);
    expect(drawn.filter((at) => data[at] !== samples[at])).toEqual([]);
  },
);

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
