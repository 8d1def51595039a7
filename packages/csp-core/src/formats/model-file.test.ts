import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readModel } from "../library.js";
import { KNAPSACK } from "../test-support/examples.js";
import { refusal } from "../test-support/refusal.js";

const JSON_TEXT = JSON.stringify(KNAPSACK, undefined, 1);

test.each<[string, string | Uint8Array]>([
  ["plain", JSON_TEXT],
  ["with comments and a trailing comma", `// a {knapsack}\n${JSON_TEXT.replace(/\n}$/, ", /* done */\n}")}`],
  ["under a title", `# My model\nWeek 12\n\n${JSON_TEXT}`],
  ["in UTF-16 with CRLF", Buffer.from(`\ufeff${JSON_TEXT.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["in a Markdown fence", `\`\`\`json\n${JSON_TEXT}\n\`\`\`\n`],
  ["gzipped", gzipSync(JSON_TEXT)],
])("reads a model %s", (_, file) => {
  expect(readModel(file)).toEqual(KNAPSACK);
});

const X = '"variables": [{"name": "x", "min": 0, "max": 1}]';

test.each([
  [" \n", "EMPTY_FILE", undefined],
  [`{\n${X}\n"minimize": "x"}`, "BAD_JSON", 3],
  [`{\n${X}`, "BAD_JSON", 2],
  [`{\n${X},\n${X}}`, "BAD_JSON", 3],
  ["{\n“variables”: []}", "BAD_JSON", 2],
  [`{${X}}\n{${X}}`, "BAD_JSON", 2],
  ["[".repeat(100_000), "LIMIT_EXCEEDED", 1],
  [`{${X},\n"__proto__": {}}`, "UNKNOWN_FIELD", 2],
  [`Title\n{${X},\n"constraints": [\n{"expression": "x"},\n{"expression": "y"}]}`, "UNKNOWN_NAME", 5],
  ['{"variables": [\n\n{"name": "x", "min": 0}]}', "MISSING_FIELD", 3],
])("refuses case %# with its line", (text, reason, line) => {
  const error = refusal(() => readModel(text));
  expect([error.reason, error.facts.line]).toEqual([reason, line]);
});
