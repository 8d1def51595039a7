import { expect } from "vitest";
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
    .locator(".series polyline:not(.ahead, .bound)")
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
  await complete.getByText(`The constraint “${HOSTILE}” (soft, with a penalty of 2) is not met.`).waitFor();
  expect(await figure(complete, "Penalty")).toBe("2");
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

test("a model takes its data from a second editor, and the plot shows its cost and bound", async ({ open }) => {
  const page = await open("constraints");
  await page.getByLabel("Your model").check();
  const variables = [{ name: "x", shape: ["n"], min: 0, max: 9 }];
  const model = { variables, constraints: [{ allDifferent: { variables: "x" } }], minimize: "sum(x)" };
  await page.getByLabel("Model, in JSON").fill(JSON.stringify(model));
  await page.getByLabel("Its data").fill('{"n": 4}');
  await page.getByLabel("Second search").selectOption("Complete");
  const complete = page.getByRole("region", { name: "Complete" });
  await status(complete, "Proved optimal");
  expect([await figure(complete, "Bound"), await figure(complete, "Gap")]).toEqual(["6", "0%"]);
  await page.getByRole("img", { name: "The cost of both searches" }).waitFor();
  const ends = await page
    .locator(".series.lane-1 polyline")
    .evaluateAll((lines) => lines.map((line) => [...line.points].at(-1)?.y));
  expect(ends).toEqual([ends[0], ends[0], ends[0]]);

  await page.getByLabel("Its data").fill('{\n"n": oops}');
  await solve(page);
  await page.getByRole("alert").getByText("in the data, line 2").waitFor();
});

test("a sudoku is drawn as the server reads it, and a clash shows with no search", async ({ open }) => {
  const page = await open("constraints");
  await page.getByLabel("Sudoku", { exact: true }).check();
  await page.getByLabel("Grid").fill(["12│..│..", ...Array(5).fill("..│..│..")].join("\n"));
  await solve(page);
  await bothSolve(page, "A sudoku of 6 by 6");
  expect((await lanesOf(page)[0].locator(".boxes").getAttribute("d")).match(/v/g)).toHaveLength(4);
  expect(await page.locator(".editor pre").innerText()).toBe("1\n2\n3\n4\n5\n6");

  await page.getByLabel("Grid").fill(`${".".repeat(9)}5...5${".".repeat(67)}`);
  await solve(page);
  await status(page, "The number 5 is given twice in row 2.");
  expect(await page.locator(".cell.clash").allTextContents()).toEqual(["5", "5"]);
  expect((await runShown(page)).at(-1).result.status).toBe("STATUS_IMPOSSIBLE");

  await page.getByLabel("Grid").fill("1......\n".repeat(7));
  await solve(page);
  await page.getByRole("alert").getByText("give “Box width” as 7").waitFor();
});

test("a large graph says what its picture leaves out, and its colours can be downloaded", async ({ open }) => {
  const edges = Array.from({ length: 3600 }, (_, at) => [at % 60, 60 + Math.floor(at / 60)]);
  const page = await open("constraints");
  await page.getByLabel("Colouring").check();
  await page.getByLabel("DIMACS text").check();
  await page.getByLabel("Edges").evaluate(
    (editor, text) => {
      editor.value = text;
      editor.dispatchEvent(new Event("input"));
    },
    `p edge 120 3600\n${edges.map(([a, b]) => `E ${a + 1} ${b + 1}\n`).join("")}`,
  );
  await solve(page);
  await bothSolve(page, "A graph of 120 vertices");
  await lanesOf(page)[0].getByText("The picture shows 3,000 of the 3,600 edges.").waitFor();
  const { values } = JSON.parse(await downloaded(page, "Download the values from Annealing"));
  expect([values.length, edges.filter(([a, b]) => values[a] === values[b])]).toEqual([120, []]);
});

test("on a phone, the boards lie one above the other, and a table is whole or says that it scrolls", async ({
  open,
}) => {
  const page = await open("constraints", { viewport: { width: 390, height: 800 } });
  await page.getByLabel("Your model").check();
  const [first, second] = lanesOf(page);
  for (const [days, isCut] of [
    [7, false],
    [40, true],
  ]) {
    await page
      .getByLabel("Model, in JSON")
      .fill(JSON.stringify({ variables: [{ name: "shift", shape: [9, days], min: 0, max: 3 }] }));
    await solve(page);
    await first.getByText(`shift[9][${days}]`).waitFor();
    await eventually(() => first.getByText("Scroll to see the rest").count()).toBe(Number(isCut));
    const overflow = await first
      .locator(".scroller > div")
      .evaluate((frame) => [frame.scrollWidth > frame.clientWidth, frame.scrollHeight > frame.clientHeight]);
    expect(overflow).toEqual([isCut, false]);
  }
  const [above, below] = [await first.boundingBox(), await second.boundingBox()];
  expect(below.y).toBeGreaterThanOrEqual(above.y + above.height);
});

test("the Solve bar never hides the focused control", async ({ open }) => {
  const page = await open("constraints", { viewport: { width: 1280, height: 800 } });
  await page.getByLabel("Your model").check();
  const bar = page.locator(".actions");
  while ((await bar.locator(":focus").count()) === 0) {
    const [focused, buttons] = [await page.locator(":focus").boundingBox(), await bar.boundingBox()];
    expect(focused.y + focused.height).toBeLessThanOrEqual(buttons.y);
    await page.keyboard.press("Tab");
  }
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
  await status(page, "Where to?");
  expect(await shownCommands(page)).toBe("");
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
