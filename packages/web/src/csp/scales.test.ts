import fc from "fast-check";
import { expect, test } from "vitest";
import { countScale, linearScale, timeScale } from "./scales.js";

function expectSound({ share, ticks }, ends) {
  expect(ticks.length).toBeLessThanOrEqual(7);
  expect(new Set(ticks).size).toBe(ticks.length);
  for (const value of [...ticks, ...ends]) expect(Math.abs(share(value) - 0.5)).toBeLessThanOrEqual(0.5 + 1e-9);
}

test("every axis holds its data and a few distinct ticks", () => {
  const property = fc.property(fc.nat(), fc.oneof(fc.nat(3), fc.nat()), (low, gap) => {
    const times = [(low + 1) / 1e6, (low + gap + 1) / 1e6];
    expectSound(timeScale(...times), times);
    expectSound(countScale(gap), [0, gap]);
    expectSound(linearScale(-low, gap - low), [-low, gap - low]);
  });
  fc.assert(property, { seed: 1 });
});
