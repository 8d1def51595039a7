import { expect } from "vitest";
import { serve } from "../e2e/support.js";
import { eventually, figure, pageTests, runShown, shownCommands, status } from "./page-support.js";

const test = pageTests();

test("replicas show their health, and a lost one is noticed", async ({ open, onTestFinished }) => {
  const replica = await serve(["knight"]);
  const server = await serve(["gateway", "--knight", replica.address]);
  onTestFinished(() => Promise.all([replica.stop("SIGKILL"), server.stop("SIGKILL")]));
  const page = await open("services", { server });
  const knight = page.getByRole("article", { name: "knight" });
  await status(knight, "1 of 1 replica serving");
  await status(page.getByRole("article", { name: "csp" }), "No replica is known");
  expect((await runShown(page))[0].services).toHaveLength(3);

  await replica.stop("SIGKILL");
  await knight
    .getByRole("listitem")
    .filter({ hasText: replica.address })
    .getByText("Unreachable", { exact: true })
    .waitFor();
  expect(await knight.innerText()).not.toContain("Resolution note");
  await page.getByRole("link", { name: "Knight" }).click();
  await page.getByRole("alert").getByText("UNAVAILABLE · NO_REPLICA").waitFor();

  await server.stop("SIGKILL");
  await page.getByRole("button", { name: "Solve" }).click();
  await page.getByRole("alert").getByText("The connection to the server failed").waitFor();
});

test("the page loads without a token, asks for one, and never shows it", async ({ open, onTestFinished }) => {
  const server = await serve([], { PUZZLED_TOKEN: "open-sesame" });
  onTestFinished(() => server.stop("SIGKILL"));
  const page = await open("knight", { server });
  const dialog = page.getByRole("dialog");
  await dialog.getByText("needs a token").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("alert").getByText("TOKEN_MISSING").waitFor();

  await page.getByRole("button", { name: "Solve" }).click();
  await dialog.getByRole("textbox").fill("wrong");
  await page.keyboard.press("Enter");
  await dialog.getByText("not one that this server accepts").waitFor();
  await page.keyboard.type("open-sesame\n");
  await eventually(() => figure(page, "Shortest paths")).toBe("108");
  expect(await shownCommands(page)).not.toContain("open-sesame");
  expect((await runShown(page, undefined, { PUZZLED_TOKEN: "open-sesame" }))[1]).toMatchObject({ count: "108" });

  await page.getByRole("link", { name: "Jigsaw" }).click();
  const buffer = Buffer.from("1 1 3\n=== === === === 7\n");
  await page.getByLabel("Puzzle file or photograph").setInputFiles({ name: "one.txt", mimeType: "text/plain", buffer });
  await eventually(() => figure(page, "Placed")).toBe("1 of 1");
});

test("the Services view stops at a refused token, and offers to take another", async ({ open, onTestFinished }) => {
  const server = await serve([], { PUZZLED_TOKEN: "open-sesame" });
  onTestFinished(() => server.stop("SIGKILL"));
  const page = await open("services", { server });
  await page.getByRole("button", { name: "Not now" }).click();
  await page.getByRole("button", { name: "Enter a token" }).click();
  await page.getByRole("dialog").getByRole("textbox").fill("open-sesame");
  await page.keyboard.press("Enter");
  await status(page.getByRole("article", { name: "knight" }), "Up");

  // From here on the server sees a token that it does not know, as it would after a change.
  let refused = 0;
  await page.route("**/GetStatus", (route) => {
    refused++;
    return route.continue({ headers: { ...route.request().headers(), authorization: "Bearer stale" } });
  });
  await page.getByRole("button", { name: "Not now" }).click();
  await page.getByRole("button", { name: "Enter a token" }).waitFor();
  await page.waitForTimeout(1500);
  expect(refused).toBe(1);
});

test("a call that has no worker yet says Waiting", async ({ open, onTestFinished }) => {
  const server = await serve(["--workers", "1"]);
  onTestFinished(() => server.stop("SIGKILL"));
  const page = await open("constraints", { server });
  await page.getByLabel("Time limit").fill("120");
  await page.getByLabel("Colouring").check();
  await page.getByLabel("Colours").fill("2");
  await page.getByRole("button", { name: "Solve" }).click();
  await eventually(async () =>
    (await page.getByRole("status").allInnerTexts()).map((text) => text.trim()).sort(),
  ).toEqual(["Searching", "Waiting"]);

  const hard = await open("jigsaw", { server });
  await hard.getByLabel("How often codes repeat").press("End");
  await eventually(() => shownCommands(hard)).toContain('"codes":475');
  await status(hard, "Solving");
  await page.getByRole("link", { name: "Jigsaw" }).click();
  await status(page, "Waiting");
  await hard.getByRole("button", { name: "Cancel" }).click();
  await status(page, "Complete");
});

test("a knight's long count says Waiting until a worker is free", async ({ open, onTestFinished }) => {
  const server = await serve(["--workers", "1", "--admin-port", "0", "--max-work", "1e15"]);
  onTestFinished(() => server.stop("SIGKILL"));
  const page = await open("knight", { server });
  await page.getByLabel("Width").fill("50");
  await page.getByLabel("Height").fill("50");
  const other = new AbortController();
  const body = JSON.stringify({ board: { width: 300, height: 300 }, source: "A1", target: "C5", length: 20_000 });
  const url = `${server.httpUrl}/puzzled.knight.v1.KnightService/CountWalks`;
  fetch(url, { method: "POST", body, signal: other.signal }).catch(() => {});
  await eventually(async () => (await fetch(`${server.adminUrl}/metrics`)).text()).toMatch(
    /busy_workers.*"long".* 1$/m,
  );
  await page.getByLabel("Moves in a walk").fill("1000");
  await status(page, "Waiting");
  other.abort();
  await status(page, "Path found");
});

test("a file that is dropped on a view that takes none does not leave the page", async ({ open }) => {
  const page = await open("services");
  await page.getByRole("heading", { name: "Services" }).waitFor();
  const isPrevented = await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["x"], "x.txt"));
    return !document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  expect(isPrevented).toBe(true);
});

test("every view fits a narrow screen", async ({ open }) => {
  const page = await open("jigsaw", { viewport: { width: 320, height: 640 } });
  for (const [view, ending] of Object.entries({
    Jigsaw: "Complete",
    Constraints: "Solved",
    Knight: "Path found",
    Services: "Up",
  })) {
    await page.getByRole("link", { name: view }).click();
    await page.getByRole("status").filter({ hasText: ending }).last().waitFor();
    expect(await page.evaluate("document.documentElement.scrollWidth"), view).toBe(320);
    const heights = await page
      .locator(":is(button, select, .checkbox, .choice > label):not(.chessboard *):visible")
      .evaluateAll((all) => all.map((each) => each.offsetHeight));
    expect(Math.min(...heights), view).toBeGreaterThanOrEqual(44);
  }
});

test("the theme follows the system, until it is switched", async ({ open }) => {
  const page = await open("services", { colorScheme: "dark" });
  const brightness = async () =>
    Number(/\d+/.exec(await page.evaluate("getComputedStyle(document.body).backgroundColor")));
  expect(await brightness()).toBeLessThan(50);
  await page.emulateMedia({ colorScheme: "light" });
  expect(await brightness()).toBeGreaterThan(200);
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  expect(await brightness()).toBeLessThan(50);
  await page.reload();
  await eventually(brightness).toBeLessThan(50);
});
