import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/puzzled.js";

/** Every page of the manual, from the repository's root. */
export const PAGES: string[] = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
