import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { expect } from "vitest";
import { puzzled, scratchFolder } from "../e2e/support.js";
import {
  busyWorkers,
  downloaded,
  eventually,
  figure,
  HOSTILE,
  pageTests,
  runShown,
  shownCommands,
  status,
} from "./page-support.js";

const test = pageTests();
const cwd = scratchFolder();

async function generated(...flags) {
  expect((await puzzled(["jigsaw", "generate", ...flags, "--out", "made.txt"], { cwd })).status).toBe(0);
  return readFileSync(join(cwd, "made.txt"), "utf8");
}

function pick(page, name, content) {
  return page
    .getByLabel("Puzzle file or photograph")
    .setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
}

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

test("a damaged file is refused with a pointer to the switch, and rebuilt once that is on", async ({ open }) => {
  const page = await open("jigsaw");
  await pick(page, "damaged.txt", await generated("--size", "12x10", "--lost", "5%", "--misread", "10%"));
  await page.getByText("use “Pieces may be lost, stray or misread”").waitFor();
  await page.getByLabel("Pieces may be lost, stray or misread").check();
  await status(page, /Rebuilt with gaps/);
  expect(await figure(page, "Placed")).toBe("114 of 120");
  expect(String(await downloaded(page, "Download the report")).match(/^empty cell/gm)).toHaveLength(6);
});

/** The canvas, decoded. */
async function onScreen(page) {
  const url = await page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  return PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
}

test("a small sample plays to its end with its contours, and its command repeats it", async ({ open }) => {
  const page = await open("jigsaw", { reducedMotion: "no-preference" });
  await page.getByLabel("Pocket").check();
  const pieces = page.getByRole("img", { name: "9 by 6" }).locator("polygon");
  await pieces.first().waitFor();
  await status(page, "No other assembly exists");
  const outlines = await pieces.evaluateAll((all) => all.map((each) => each.getAttribute("points")));
  expect(outlines).toHaveLength(54);
  const drawing = (await downloaded(page, "Download the contours")).toString();
  expect(outlines).toEqual([...drawing.matchAll(/points="(.*?)"/g)].map(([, points]) => points));
  expect((await runShown(page)).at(-1)).toMatchObject({ summary: { outcome: "OUTCOME_COMPLETE", placed: 54 } });
});

test("a million pieces reach the canvas exactly as the service renders them", async ({ open }) => {
  const page = await open("jigsaw");
  await page.getByLabel("Million").check();
  await eventually(() => figure(page, "Placed")).toBe("1,048,576 of 1,048,576");
  await status(page, "Complete");
  expect(await figure(page, "Pieces a second")).toMatch(/^[\d.]+[KM]$/);
  const rendered = PNG.sync.read(await downloaded(page, "Download the picture"));
  expect(rendered.width).toBe(1024);
  expect((await onScreen(page)).data.equals(rendered.data)).toBe(true);
});

test("a dropped photograph is cut with repeated codes, and comes back the same", async ({ open }) => {
  const photo = new PNG({ width: 60, height: 40 });
  for (let at = 0; at < 60 * 40; at++)
    photo.data.fill((at ** 3 % 2399) % 256, 4 * at, 4 * at + 3).fill(255, 4 * at + 3, 4 * at + 4);
  const page = await open("jigsaw");
  await page.getByLabel("How often codes repeat").fill("2");
  await drop(page, "no extension", PNG.sync.write(photo));
  await page.getByLabel("Contour pieces").check();
  await eventually(() => figure(page, "Placed")).toBe("2,400 of 2,400");
  await status(page, "Complete");
  expect((await onScreen(page)).data.equals(photo.data)).toBe(true);

  await page.getByText("colours turn to grey").waitFor();
  const [name] = /request-\w+\.json/.exec(await shownCommands(page));
  const request = await downloaded(page, name);
  expect(JSON.parse(request).puzzle.recipe.codes).toBe(392);
  writeFileSync(join(cwd, name), request);
  expect((await runShown(page, cwd)).at(-1)).toMatchObject({ summary: { placed: 2400 } });

  await page.getByLabel("32", { exact: true }).check();
  await eventually(() => figure(page, "Placed")).toBe("672 of 672");
  expect(await shownCommands(page)).not.toContain(name);
});

test("a gzipped file's placements pass the checker, and its name stays a name", async ({ open }) => {
  const file = gzipSync(await generated("--size", "7x5", "--codes", "30"));
  writeFileSync(join(cwd, HOSTILE), file);
  const page = await open("jigsaw");
  await pick(page, HOSTILE, file);
  await eventually(() => figure(page, "Placed")).toBe("35 of 35");
  await status(page, "Complete");
  writeFileSync(join(cwd, "placements.csv"), await downloaded(page, "Download the placements"));
  expect((await puzzled(["jigsaw", "check", "made.txt", "placements.csv"], { cwd })).status).toBe(0);

  await page.getByText(HOSTILE, { exact: true }).waitFor();
  expect((await runShown(page, cwd)).at(-1)).toMatchObject({ summary: { placed: 35 } });
  expect(existsSync(join(cwd, "hacked"))).toBe(false);
  expect(await page.evaluate("window.hacked")).toBeUndefined();
});

test("black pieces still show their contours", async ({ open }) => {
  const page = await open("jigsaw");
  await pick(page, "night.txt", "2 1 4\n==== =+-= ==== ==== 0\n==== ==== ==== =-+= 0\n");
  const piece = page.getByRole("img", { name: "2 by 1" }).locator("polygon").first();
  expect(await piece.evaluate((polygon) => getComputedStyle(polygon).stroke)).toContain("255, 255, 255");
});

test("an edge-matching file with no header takes its size from the form", async ({ open }) => {
  const page = await open("jigsaw");
  await pick(page, "edges.txt", "0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4\n");
  await page.getByRole("alert").getByText("“Size, if the file has no header”").waitFor();
  await page.getByLabel("Size, if the file has no header").fill("2x2");
  await page.keyboard.press("Enter");
  await eventually(() => shownCommands(page)).toContain("width=2&height=2");
  await status(page, "Complete");
  expect(await page.getByRole("img", { name: "2 by 2" }).locator("polygon").count()).toBe(16);

  await pick(page, "ordinary.txt", await generated("--size", "3x3"));
  await eventually(() => figure(page, "Placed")).toBe("9 of 9");
});

test("bad files are explained in place, and the page goes on working", async ({ open }) => {
  const lines = (await generated("--size", "6x6")).split("\n");
  const page = await open("jigsaw");

  const misspelt = lines.with(4, `<b>${lines[4].slice(3)}`).join("\n");
  writeFileSync(join(cwd, "bad.txt"), misspelt);
  await pick(page, "bad.txt", misspelt);
  const shown = await page.getByRole("alert").innerText();
  const [refusal] = await runShown(page, cwd);
  expect(refusal.message).toMatch(/^line 5: /);
  expect(shown.split(/\n+/)).toEqual([refusal.message, `INVALID_ARGUMENT · ${refusal.reason}`]);

  await pick(page, "cut short.png", PNG.sync.write(new PNG({ width: 9, height: 9 })).subarray(0, 20));
  await page.getByRole("alert").getByText("cannot read cut short.png as a picture").waitFor();

  const inner = lines.findIndex((line, at) => at > 0 && !line.includes("=".repeat(10)));
  await pick(page, "damaged.txt", lines.with(inner, `+++++-----${lines[inner].slice(10)}`).join("\n"));
  await status(page, new RegExp(`No assembly.*line ${inner + 1}\\b`));
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("a file that was mended on disk is asked for again", async ({ open }) => {
  const whole = await generated("--size", "3x3");
  const path = join(cwd, "mended.txt");
  writeFileSync(path, `${whole}oops\n`);
  utimesSync(path, 1e9, 1e9);
  const page = await open("jigsaw");
  await page.getByLabel("Puzzle file or photograph").setInputFiles(path);
  await page.getByRole("alert").getByText("line 11").waitFor();
  writeFileSync(path, whole);
  await page.getByRole("button", { name: "Solve" }).click();
  await page
    .getByRole("alert")
    .getByText("mended.txt has changed or moved since it was chosen. Drop it again.")
    .waitFor();
});

test("a sample returns after a bad picture, comes with its file, and outlives no failed download", async ({ open }) => {
  const page = await open("jigsaw");
  await page.getByLabel("Pocket").check();
  await eventually(() => figure(page, "Placed")).toBe("54 of 54");
  await pick(page, "broken.gif", "GIF89a");
  await page.getByRole("alert").waitFor();
  await page.getByLabel("Pocket").click();
  await status(page, "Complete");
  writeFileSync(join(cwd, "sample.txt"), await downloaded(page, "Download the puzzle"));
  writeFileSync(join(cwd, "sample.csv"), await downloaded(page, "Download the placements"));
  expect((await puzzled(["jigsaw", "check", "sample.txt", "sample.csv"], { cwd })).status).toBe(0);

  await page.route("**/Render", (route) => route.abort());
  await page.getByRole("button", { name: "Download the picture" }).click();
  await page.getByRole("alert").waitFor();
  await page.getByLabel("Tabletop").check();
  await eventually(() => figure(page, "Placed")).toBe("660 of 660");
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("Cancel frees the worker", async ({ open, server }) => {
  const page = await open("jigsaw");
  await page.getByLabel("Mural").check();
  await page.getByLabel("How often codes repeat").press("End");
  await eventually(() => shownCommands(page)).toMatch(/"width":400.*"codes":475/);
  await status(page, "Solving");
  expect(await busyWorkers(server)).toBeGreaterThan(0);
  const logged = server.logs.length;
  await page.getByRole("button", { name: "Cancel" }).click();
  await status(page, "Cancelled");
  await eventually(() => busyWorkers(server)).toBe(0);
  // The time limit would free it too, but that call would end as OK.
  await eventually(async () => JSON.stringify(server.logs.slice(logged))).toContain("CANCELLED");
});
