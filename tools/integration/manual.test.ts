import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { examplesOf, outputPattern } from "../docs/examples.js";
import { PAGES } from "../docs/pages.js";
import { PUZZLED, run, scratchFolder, serve } from "../e2e/support.js";
import { ROOT } from "../support/puzzled.js";
import { needs } from "./support.js";

const folder = scratchFolder();
const OTHER_PROGRAMS = /\b(curl|grpcurl|minizinc|protoc) /g;
let server = {};

beforeAll(async () => {
  server = await serve();
  const installed = join(folder, "node_modules/puzzled");
  mkdirSync(installed, { recursive: true });
  for (const name of ["package.json", "proto"]) symlinkSync(join(ROOT, name), join(installed, name));
  symlinkSync(dirname(PUZZLED), join(installed, "dist"));
  symlinkSync(join(ROOT, "node_modules/@bufbuild"), join(folder, "node_modules/@bufbuild"));
  symlinkSync(PUZZLED, join(folder, "puzzled"));
});
afterAll(() => server.stop("SIGINT"));

const pages = PAGES.map((page) => [page, examplesOf(readFileSync(join(ROOT, page), "utf8"))]).filter(
  ([, examples]) => examples.length > 0,
);

test.for(pages)("what %s shows is what happens", { timeout: 300_000 }, async ([page, examples], context) => {
  const options = { cwd: join(folder, page), env: { PATH: folder + delimiter + process.env.PATH } };
  mkdirSync(options.cwd, { recursive: true });
  for (const { kind, name, text, output } of examples) {
    const local = text
      .replaceAll("localhost:50051", server.address)
      .replaceAll("localhost:8080", new URL(server.httpUrl).host);
    if (kind === "file") {
      writeFileSync(join(options.cwd, name), text);
      continue;
    }
    if (kind === "command") for (const [, program] of text.matchAll(OTHER_PROGRAMS)) needs(context, program);
    const outcome = await (kind === "script"
      ? run(process.execPath, ["--input-type=module", "-e", local], options)
      : run("bash", ["-c", local], options));
    expect.soft(outcome.status, `${text}\n${outcome.stderr}`).toBe(0);
    if (output) expect.soft(outcome.stdout, text).toMatch(outputPattern(output));
  }
});
