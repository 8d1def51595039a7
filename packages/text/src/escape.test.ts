import { expect, test } from "vitest";
import { csvField, escapeXml } from "./escape.js";

test("users' text stays text", () => {
  expect(escapeXml(`<a b="c">&\0\ud800`)).toBe("&#60;a b=&#34;c&#34;&#62;&#38;\\u0000\ufffd");
  expect(["=1+1", 'a,"b"', "-3,4", "A1"].map(csvField)).toEqual(["'=1+1", '"a,""b"""', '"-3,4"', "A1"]);
});
