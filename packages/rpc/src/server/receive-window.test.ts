import fc from "fast-check";
import { expect, test } from "vitest";
import { MemoryBudget } from "../service/memory.js";
import { ReceiveWindow, WindowBudget } from "./receive-window.js";

const MB = 2 ** 20;

function open(budget, roundTripMs) {
  const session = {
    window: 2 ** 16 - 1,
    setLocalWindowSize() {},
    settings({ initialWindowSize }, acknowledge) {
      session.window = initialWindowSize;
      acknowledge();
    },
  };
  const window = new ReceiveWindow(session, budget);
  window.noteRoundTrip(roundTripMs);
  return { session, window };
}

test.each([
  [0.1, 1],
  [2, 2],
  [20, 16],
  [300, 16],
])("a round trip of %s ms gets a window of %s MB", (roundTripMs, megabytes) => {
  expect(open(new WindowBudget(new MemoryBudget(2 ** 32)), roundTripMs).session.window).toBe(megabytes * MB);
});

test("many uploads on a connection share its window, which widens again when they end", () => {
  const { session, window } = open(new WindowBudget(new MemoryBudget(2 ** 34)), 20);
  const releases = Array.from({ length: 32 }, () => window.hold().release);
  expect(session.window).toBe(MB);
  for (const release of releases.slice(1)) release();
  expect(session.window).toBe(16 * MB);
});

test("among many connections, only an upload that is being read gets a wide window", () => {
  const budget = new WindowBudget(new MemoryBudget(2 ** 34));
  const connections = Array.from({ length: 40 }, () => open(budget, 80));
  const [upload] = connections.map(({ window }) => window.hold());
  for (let megabytes = 1; megabytes <= 70; megabytes++) upload.noteRead(megabytes * MB);
  expect(connections.map(({ session }) => session.window / MB)).toEqual([16, ...Array(39).fill(1)]);
});

test("waiting uploads are counted in full, and together take at most an eighth of the budget", () => {
  const steps = fc.array(fc.tuple(fc.nat(3), fc.integer({ min: 0, max: 3 })), { maxLength: 200, size: "max" });
  const property = fc.property(fc.integer({ min: 1, max: 2000 }), steps, (megabytes, plan) => {
    const memory = new MemoryBudget(megabytes * MB);
    const budget = new WindowBudget(memory);
    const connections = [0.1, 2, 20, 80].map((roundTripMs) => ({ ...open(budget, roundTripMs), releases: [] }));
    for (const [index, action] of plan) {
      const { window, releases } = connections[index];
      if (action > 0) releases.push(window.hold().release);
      else releases.shift()?.();
      const wide = connections.filter(({ session }) => session.window > 2 ** 16);
      const granted = wide.reduce((sum, each) => sum + each.session.window * each.releases.length, 0);
      expect(memory.reservedBytes).toBeGreaterThanOrEqual(granted);
      expect(memory.reservedBytes).toBeLessThanOrEqual(memory.capacity / 8);
    }
    for (const release of connections.flatMap(({ releases }) => releases)) release();
    expect(memory.reservedBytes).toBe(0);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
