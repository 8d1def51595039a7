import { execFileSync } from "node:child_process";
import { KnightService } from "@puzzled/api/knight";
import fc from "fast-check";
import { expect, test } from "vitest";
import { curlCall, shellWord } from "./curl.js";

const endpoint = { baseUrl: "http://[::1]:8080", needsToken: false };

function argumentsOf(command) {
  return execFileSync("sh", ["-c", `curl() { printf '%s\\0' "$@"; }; ${command}`], { encoding: "utf8" })
    .split("\0")
    .slice(0, -1);
}

test("a shell reads any text back as one word", () => {
  const unit = fc.constantFrom(..."ab '\"\\$`!*?~#&|;<>(){}[]\n\t=-é");
  const words = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 500 });
  expect(argumentsOf(`curl ${words.map(shellWord).join(" ")}`)).toEqual(words);
});

test("a request is written out, or attached when it is long", async () => {
  const { getPath } = KnightService.method;
  const url = "http://[::1]:8080/puzzled.knight.v1.KnightService/GetPath";
  expect(argumentsOf(curlCall(endpoint, getPath, { source: "it's" }).text)).toEqual([url, "-d", `{"source":"it's"}`]);

  const long = { source: "x".repeat(5000) };
  const { text, attachment } = curlCall(endpoint, getPath, long);
  expect(argumentsOf(text)).toEqual([url, "-d", `@${attachment.name}`]);
  expect(JSON.parse(await attachment.text())).toEqual(long);
});
