import { readFileSync } from "node:fs";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { afterAll, test as base, expect, type TestAPI, type TestContext } from "vitest";
import { type Outcome, type RunningServer, run, serve } from "../e2e/support.js";
import { needs } from "./support.js";

const FLAGS = [
  "--disable-background-networking",
  "--disable-quic",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  // Without a graphics card, the emulated one costs more than drawing directly.
  "--disable-gpu",
];
const PATIENCE_MS = 60_000;

/** Markup that would set `window.hacked` if it were ever taken for markup, and a command if for a shell's. */
export const HOSTILE = `<img src=x onerror="hacked=1">'$(touch hacked)`;

export type Open = (view: string, options?: BrowserContextOptions & { server?: RunningServer }) => Promise<Page>;

interface Fixtures {
  server: RunningServer;
  open: Open;
}

/**
 * A `test` whose `open` shows a view in a fresh tab of Chromium, and whose `server` is shared by the file.
 * Every test also fails on a script error, a breach of the content policy or a request to another origin.
 */
export function pageTests(): TestAPI<Fixtures> {
  let browser: Promise<Browser> | undefined;
  let shared: Promise<RunningServer> | undefined;
  afterAll(async () => {
    await (await browser)?.close();
    await (await shared)?.stop();
  });
  return base.extend<Fixtures>({
    server: async ({ skip }, use) => {
      browser ??= chromium.launch({ executablePath: needs({ skip } as TestContext, "chromium"), args: FLAGS });
      shared ??= serve(["--admin-port", "0"]);
      await use(await shared);
    },
    open: async ({ server: usual }, use) => {
      const pages: Page[] = [];
      const faults: string[] = [];
      await use(async (view, { server = usual, ...options } = {}) => {
        const page = await ((await browser) as Browser).newPage({ reducedMotion: "reduce", ...options });
        pages.push(page);
        page.setDefaultTimeout(PATIENCE_MS);
        page.on("pageerror", (error) => faults.push(error.message));
        page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
        page.on(
          "request",
          (request) => new URL(request.url()).origin !== new URL(server.httpUrl).origin && faults.push(request.url()),
        );
        await page.goto(`${server.httpUrl}/#${view}`);
        return page;
      });
      await Promise.all(pages.map((page) => page.context().close()));
      expect(faults).toEqual([]);
    },
  });
}

export function eventually<T>(read: () => Promise<T>): ReturnType<typeof expect.poll<T>> {
  return expect.poll(read, { timeout: PATIENCE_MS });
}

/** Waits for a status line that holds `text`. */
export function status(within: Page | Locator, text: string | RegExp): Promise<void> {
  return within.getByRole("status").filter({ hasText: text }).waitFor();
}

export function figure(within: Page | Locator, name: string): Promise<string> {
  return within.locator(`dt:text-is("${name}") + dd:visible`).innerText();
}

export async function busyWorkers({ adminUrl }: RunningServer): Promise<number> {
  const gauges = [...(await (await fetch(`${adminUrl}/metrics`)).text()).matchAll(/^puzzled_busy_workers\S* (\d+)$/gm)];
  expect(gauges).not.toEqual([]);
  return gauges.reduce((sum, [, count]) => sum + Number(count), 0);
}

export async function downloaded(page: Page, button: string): Promise<Buffer> {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).click(),
  ]);
  return readFileSync(await download.path());
}

export function shownCommands(page: Page): Promise<string> {
  return page.getByRole("region", { name: "Command" }).locator("pre").innerText();
}

/** Runs the commands that the page shows in a shell, and parses each line that they print. */
export async function runShown(page: Page, cwd?: string, env?: NodeJS.ProcessEnv): Promise<unknown[]> {
  const outcome: Outcome = await run("sh", ["-ec", await shownCommands(page)], {
    cwd,
    env: { ...env, NO_PROXY: "*", no_proxy: "*" },
  });
  expect(outcome.status, outcome.stderr).toBe(0);
  return outcome.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
