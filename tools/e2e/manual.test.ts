import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PAGES } from "../docs/pages.js";
import { GENERATED, refreshed } from "../docs/reference.js";
import { ROOT } from "../support/puzzled.js";

const read = (page) => readFileSync(join(ROOT, page), "utf8");

test.each(Object.keys(GENERATED))("%s is in step with the code (npm run docs)", (page) => {
  expect(read(page)).toBe(refreshed(page));
});

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = [
    ...read(page)
      .replace(/^```.*?^```$|`[^`\n]*`/gms, "")
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
  ];
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the README lists every page", () => {
  expect(PAGES.filter((page) => page !== "README.md" && !read("README.md").includes(`](${page})`))).toEqual([]);
});
