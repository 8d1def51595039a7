import { expect } from "vitest";
import {
  busyWorkers,
  eventually,
  figure,
  HOSTILE,
  pageTests,
  runShown,
  shownCommands,
  status,
} from "./page-support.js";

const test = pageTests();

const lanesOf = (page) => ["Min-conflicts", "Annealing"].map((name) => page.getByRole("region", { name }));
const solve = (page) => page.getByRole("button", { name: "Solve" }).click();
const square = (page, name) => page.getByRole("button", { name: new RegExp(`^${name}(,|$)`) });

async function bothSolve(page, picture) {
  for (const lane of lanesOf(page)) {
    await lane.getByRole("img", { name: picture }).waitFor();
    await status(lane, "Solved");
    expect(await lane.locator("g.clash, rect.clash").count()).toBe(0);
  }
}

test("both searches solve each ready-made problem, and the plot rewinds them", async ({ open }) => {
  const page = await open("constraints");
  await bothSolve(page, "A square of 12 by 12");
  const annealing = lanesOf(page)[1];
  const cells = (await annealing.locator("text").allTextContents()).map(Number);
  expect(new Set(cells).size).toBe(144);
  expect(cells.slice(0, 12).reduce((sum, cell) => sum + cell)).toBe(870);
  const lines = await page
    .locator(".series polyline:last-child")
    .evaluateAll((all) => all.map((line) => [...line.points].map(({ y }) => y)));
  expect(lines.map((heights) => heights.at(-1))).toEqual([1, 1]);
  expect(Math.min(...lines[1])).toBeLessThan(1);

  await page.getByLabel("Moment shown").press("Home");
  await status(annealing, "Searching");
  await page.keyboard.press("End");
  await status(annealing, "Solved");

  await page.getByLabel("Sudoku", { exact: true }).check();
  await bothSolve(page, "A sudoku of 9 by 9");
  const givens = (await page.getByLabel("Grid").inputValue()).match(/\d/g);
  expect(await annealing.locator(".given").allTextContents()).toEqual(givens);

  await page.getByLabel("Colouring").check();
  await bothSolve(page, "A map of 400 regions");
  await page.getByLabel("DIMACS text").check();
  await bothSolve(page, "A graph of 8 vertices");

  await page.getByLabel("Queens", { exact: true }).check();
  await bothSolve(page, "24 queens");
  const results = (await runShown(page)).flatMap(({ result }) => result ?? []);
  for (const [at, lane] of lanesOf(page).entries()) {
    const places = await lane
      .locator(".queen")
      .evaluateAll((all) => all.map((queen) => queen.getAttribute("transform")));
    expect(places).toEqual(results[at].values.map((column, row) => `translate(${column} ${row})`));
  }
});

test("a pasted model's names stay text, and its faults are named by line", async ({ open }) => {
  const page = await open("constraints");
  await page.getByLabel("Your model").check();
  await lanesOf(page)[0].getByText("seat[4][6]").waitFor();

  const model = {
    variables: [{ name: "x", min: 1, max: 5 }],
    constraints: [{ name: HOSTILE, expression: "x > 9", weight: 2 }],
    maximize: "x",
  };
  await page.getByLabel("Model, in JSON").fill(JSON.stringify(model));
  await page.getByLabel("Second search").selectOption("Complete");
  const complete = page.getByRole("region", { name: "Complete" });
  await status(complete, "Proved optimal");
  expect(await figure(complete, "Objective")).toBe("5");
  await complete.getByText(`Breaks ${HOSTILE}.`).waitFor();
  await page.getByLabel("Cost", { exact: true }).check();
  await page.getByRole("img", { name: "The cost of both searches" }).waitFor();

  const broken = JSON.stringify({ ...model, maximize: "nobody" }, null, 1);
  await page.getByLabel("Model, in JSON").fill(broken);
  await solve(page);
  expect(await page.getByRole("alert").innerText()).toMatch(
    new RegExp(`^line ${broken.split("\n").length - 1}: .*nobody`),
  );
  expect(await page.getByLabel("Model, in JSON").inputValue()).toBe(broken);
  expect(await page.evaluate("window.hacked")).toBeUndefined();
});

test("Cancel frees both searches' workers, and leaves their clashes marked", async ({ open, server }) => {
  const page = await open("constraints");
  await page.getByLabel("Colouring").check();
  await page.getByLabel("DIMACS text").check();
  // A wheel with an odd rim needs four colours, which local search cannot prove.
  await page.getByLabel("Colours").fill("3");
  await page.getByLabel("Time limit").fill("120");
  await solve(page);
  for (const lane of lanesOf(page)) await lane.locator(".edges.clash[d^=M]").waitFor({ state: "attached" });
  await eventually(() => busyWorkers(server)).toBe(2);
  await page.getByRole("button", { name: "Cancel" }).click();
  for (const lane of lanesOf(page)) await status(lane, "Cancelled");
  await eventually(() => busyWorkers(server)).toBe(0);
  expect(await page.locator(".edges.clash[d^=M]").count()).toBe(2);
});

test("two clicks give a knight's path and its counts, and blocks change them", async ({ open }) => {
  const page = await open("knight");
  await eventually(() => figure(page, "Shortest paths")).toBe("108");
  await page.getByLabel("Moves in a walk").fill("4");
  await square(page, "A1").click();
  await square(page, "D4").click();
  await status(page, /A1 → (B3|C2) → D4/);
  expect(await runShown(page)).toMatchObject([
    { moves: "2" },
    { count: "2" },
    { count: await figure(page, "Walks of 4 moves") },
  ]);

  await page.getByLabel("Blocks it").check();
  await square(page, "B3").click();
  await eventually(() => figure(page, "Shortest paths")).toBe("1");
  await status(page, "A1 → C2 → D4");
  await square(page, "C2").click();
  await status(page, "Unreachable");
  await page.getByRole("button", { name: "Unblock all" }).click();
  await eventually(() => figure(page, "Shortest paths")).toBe("2");
});

test("the heat map and tours cover the board", async ({ open }) => {
  const page = await open("knight");
  await page.getByLabel("Heat map").check();
  await page.getByLabel("Height").fill("6");
  await eventually(() => figure(page, "Within reach")).toBe("48");
  expect(await Promise.all(["B3", "B2", "B1"].map((name) => square(page, name).innerText()))).toEqual(["1", "4", "3"]);

  await page.getByLabel("Tour", { exact: true }).check();
  await status(page, "Closed tour");
  expect(await page.locator(".move").count()).toBe(48);
  await page.getByLabel("Height").fill("4");
  await status(page, "No tour");
  const [{ explanation }] = await runShown(page);
  await status(page, explanation);
  await page.getByLabel("Return to the start").uncheck();
  await status(page, "Open tour");
  expect(await page.locator(".move").count()).toBe(31);
});

test("the keyboard alone reaches a view and plays on the board", async ({ open }) => {
  const page = await open("services");
  async function tabTo(locator) {
    for (let presses = 0; !(await locator.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(20);
      await page.keyboard.press("Tab");
    }
  }
  await tabTo(page.getByRole("link", { name: "Knight" }));
  await page.keyboard.press("Enter");
  await tabTo(square(page, "A1"));
  for (const key of ["ArrowRight", "Enter", "ArrowUp", "b", "PageUp", "End", "ArrowLeft", "Space"])
    await page.keyboard.press(key);
  await status(page, /B1 → .* → G8/);
  expect(await shownCommands(page)).toContain('"blocked":["B2"]');
  await page.keyboard.press("Tab");
  expect(await page.locator("fieldset:focus-within").count()).toBe(0);
});
