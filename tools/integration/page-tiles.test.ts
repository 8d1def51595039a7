import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { expect } from "vitest";
import { photograph } from "../../packages/jigsaw/src/test-support/photograph.js";
import { scratchFolder } from "../e2e/support.js";
import { downloaded, eventually, figure, pageTests, runShown, shownCommands, status } from "./page-support.js";

const test = pageTests();
const cwd = scratchFolder();
const { width, height, samples } = photograph(288, 192);
const data = Buffer.from(samples);

function pick(page, buffer) {
  return page.getByLabel("Puzzle file or photograph").setInputFiles({ name: "photo.png", mimeType: "", buffer });
}

async function onScreen(page) {
  const url = await page.getByRole("img", { name: "24 by 16 tiles" }).evaluate((canvas) => canvas.toDataURL());
  return PNG.sync.read(Buffer.from(url.split(",")[1], "base64")).data;
}

test("a photograph is shuffled, and comes back together in colour", async ({ open }) => {
  const page = await open("jigsaw");
  await pick(page, PNG.sync.write(Object.assign(new PNG(), { width, height, data })));
  await status(page, "Rebuilt");
  expect(await figure(page, "Placed")).toBe("384 of 384");
  expect(await figure(page, "Neighbours kept")).toBe("100%");
  expect((await onScreen(page)).equals(data)).toBe(true);
  expect(PNG.sync.read(await downloaded(page, "Download the picture")).data.equals(data)).toBe(true);
  expect(String(await downloaded(page, "Download the placements"))).toMatch(
    /^piece,x,y,turns,confidence.*\n0,\d+,\d+,0,/,
  );

  const [name] = /request-\w+\.json/.exec(await shownCommands(page));
  writeFileSync(join(cwd, name), await downloaded(page, name));
  expect((await runShown(page, cwd)).at(-1)).toMatchObject({ summary: { placed: 384 } });

  const shuffled = await downloaded(page, "Download the puzzle");
  expect(PNG.sync.read(shuffled).data.equals(data)).toBe(false);
  await page.getByLabel("The picture is shuffled already").check();
  await pick(page, shuffled);
  await eventually(() => page.getByRole("alert").innerText()).toMatch(/28 does not divide .* 288×192/);
  await page.getByLabel("Tile size in pixels").fill("12");
  await status(page, "Rebuilt");
  expect((await onScreen(page)).equals(data)).toBe(true);
});
