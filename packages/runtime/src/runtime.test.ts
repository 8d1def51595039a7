import { expect, test } from "vitest";
import {
  luby,
  option,
  quote,
  Random,
  Stop,
  stopOf,
  WeightedScheduler,
  WorkMeter,
  withFields,
  withFlags,
} from "./index.js";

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
});

test("users' text stays text", () => {
  expect(quote("a\n\x1b[2J\x9b")).toBe(String.raw`"a\n\u001b[2J\u009b"`);
});

test("a signal sets off the stops made from it, and one call's stop reaches no other", () => {
  const controller = new AbortController();
  const [first, second] = [stopOf(controller), stopOf({ signal: controller.signal, stop: new Stop() })];
  first.request();
  expect(second.requested).toBe(false);
  controller.abort();
  expect(second.cancelled).toBe(true);
  expect(stopOf({ signal: AbortSignal.abort() }).cancelled).toBe(true);
});

test("an option is spelt as a flag or a field, and users' text is left alone", () => {
  const message = `${quote("`odd`")} is unclear; give ${option("decimalMark", ",")} or ${option("weighted")}`;
  expect(withFields(message)).toBe('"`odd`" is unclear; give `decimal_mark=,` or `weighted`');
  for (const form of [message, withFields(message)]) {
    expect(withFlags(form)).toBe('"`odd`" is unclear; give --decimal-mark , or --weighted');
  }
});

test("the scheduler shares turns by weight, and a late member has no credit", () => {
  const scheduler = new WeightedScheduler();
  const weights = { a: 3, b: 1, c: 4 };
  const run = (turns) => {
    const counts = { a: 0, b: 0, c: 0 };
    for (let turn = 0; turn < turns; turn++) {
      const member = scheduler.next();
      counts[member]++;
      scheduler.charge(member, 12, weights[member]);
    }
    return counts;
  };
  scheduler.add("a");
  scheduler.add("b");
  expect(run(400)).toEqual({ a: 300, b: 100, c: 0 });
  scheduler.add("c");
  expect(run(80)).toEqual({ a: 30, b: 10, c: 40 });
  expect(scheduler.next((member) => member === "b")).toBe("b");
});

test("the meter visits every item once, and yields between slices", () => {
  const ranges = [];
  const slices = [...new WorkMeter(8).inRanges(10, (from, to) => ranges.push([from, to]))];
  expect(ranges.join(" ")).toBe("0,4 4,8 8,10");
  expect(slices.length).toBe(2);
});

test("Luby's sequence", () => {
  expect(Array.from({ length: 15 }, (_, index) => luby(index + 1)).join("")).toBe("112112411211248");
});
