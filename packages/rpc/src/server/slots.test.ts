import { expect, test } from "vitest";
import { NO_WAIT_HEADER } from "./callers.js";
import { EXTRA_SLOTS, Slots } from "./slots.js";

/** Asks for slots by caller, and notes the order in which they are given. */
function queueOf(size, maxWaiting = 8) {
  const slots = new Slots({ size, maxWaiting, maxParked: 0 });
  const started = [];
  const waited = [];
  const held = new Map();
  function ask(name, more = {}) {
    const call = {
      caller: name[0],
      signal: new AbortController().signal,
      metadata: [],
      onWaiting: () => waited.push(name),
    };
    return slots.acquire({ ...call, ...more }).then((slot) => held.set(name, slot) && started.push(name));
  }
  const settled = () => new Promise(setImmediate).then(() => started.join(" "));
  const end = (name) =>
    settled()
      .then(() => held.get(name).release())
      .then(settled);
  return { slots, ask, end, settled, waited };
}

test("a caller's first call starts though another holds every slot, and then they share", async () => {
  const { ask, end, settled, waited } = queueOf(2);
  for (const name of ["a1", "a2", "a3", "a4", "b1", "b2", "b3"]) ask(name);
  expect(await settled()).toBe("a1 a2 b1");
  expect(waited).toEqual(["a3", "a4", "b2", "b3"]);
  expect(await end("a1")).toBe("a1 a2 b1");
  expect(await end("b1")).toBe("a1 a2 b1 b2");
  expect(await end("a2")).toBe("a1 a2 b1 b2 a3");
});

test("extra slots are bounded, and callers who are level take turns", async () => {
  const { slots, ask, end } = queueOf(1);
  for (const name of ["a1", "b1", "c1", "d1", "e1", "f1", "f2", "g1"]) ask(name);
  expect(slots.running).toBe(1 + EXTRA_SLOTS);
  await end("a1");
  await end("f1");
  expect(await end("b1")).toBe("a1 b1 c1 d1 e1 f1 g1 f2");
});

test("each caller has a quota of waiting calls, which a cancelled call gives back", async () => {
  const { slots, ask } = queueOf(1, 1);
  const controller = new AbortController();
  await Promise.all([ask("a1"), ask("b1")]);
  const cancelled = ask("a2", { signal: controller.signal });
  await expect(ask("a3")).rejects.toMatchObject({ reason: "BUSY" });
  await expect(ask("b2", { metadata: [[NO_WAIT_HEADER, "true"]] })).rejects.toMatchObject({ reason: "NO_FREE_WORKER" });
  ask("b3");
  expect(slots.queued).toBe(2);
  controller.abort();
  await expect(cancelled).rejects.toMatchObject({ code: "CANCELLED" });
  expect(slots.queued).toBe(1);
});
