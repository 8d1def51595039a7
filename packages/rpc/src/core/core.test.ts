import { expect, test } from "vitest";
import { csvField, escapeXml, quote, Random, Stop } from "./index.js";

test("Random follows sfc32, worked out apart in BigInt", () => {
  const mask = 0xffffffffn;
  let [a, b, c, counter] = [0x9e3779b9n, 4_000_000_000n, 7n, 1n];
  const expected = Array.from({ length: 115 }, () => {
    const result = (a + b + counter++) & mask;
    [a, b, c] = [b ^ (b >> 9n), (c * 9n) & mask, (((c << 21n) | (c >> 11n)) + result) & mask];
    return Number(result);
  });
  const random = new Random(4_000_000_000, 7);
  expect(Array.from({ length: 100 }, () => random.uint32())).toEqual(expected.slice(15));
});

test("a shuffle gives every order about equally often", () => {
  const random = new Random(1);
  const counts = new Map();
  for (let round = 0; round < 6000; round++) {
    const order = random.shuffle([1, 2, 3]).join("");
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  expect(counts.size).toBe(6);
  expect(Math.min(...counts.values())).toBeGreaterThan(900);
});

test("a stop reaches those made from it and its shared copies, but not its parent", () => {
  const parent = new Stop();
  const [child, sibling] = [parent.within(1000), parent.within(1000)];
  const copy = new Stop(structuredClone(sibling.share()));
  child.request();
  expect([parent.requested, child.requested, copy.requested]).toEqual([false, true, false]);
  parent.request();
  expect(copy.cancelled).toBe(true);
  expect(new Stop().within(0).within(1000)).toMatchObject({ expired: true, cancelled: false });
  expect(Stop.on(AbortSignal.abort()).requested).toBe(true);
});

test("users' text stays text", () => {
  expect(quote("a\n\x1b[2J\x9b")).toBe(String.raw`"a\n\u001b[2J\u009b"`);
  expect(escapeXml(`<a b="c">&\0\ud800`)).toBe("&#60;a b=&#34;c&#34;&#62;&#38;\\u0000\ufffd");
  expect(["=1+1", 'a,"b"', "-3,4", "A1"].map(csvField)).toEqual(["'=1+1", '"a,""b"""', '"-3,4"', "A1"]);
});
