// `npm run docs`: brings the generated parts of the manual up to date.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/puzzled.js";
import { GENERATED, refreshed } from "./reference.js";

for (const page of Object.keys(GENERATED)) writeFileSync(join(ROOT, page), refreshed(page));
