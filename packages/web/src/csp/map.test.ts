import { expect, test } from "vitest";
import { regionMap } from "./map.js";

function area(corners) {
  return corners.reduce((sum, [x, y], at) => sum + corners.at(at - 1)[0] * y - corners.at(at - 1)[1] * x, 0) / 2;
}

test.each([1, 2, 3, 10, 150, 400])("%i regions tile the square, and border where they share a side", (count) => {
  const { regions, borders } = regionMap(count);
  expect(Math.min(...regions.map(area))).toBeGreaterThan(0);
  expect(regions.map(area).reduce((a, b) => a + b)).toBeCloseTo(1, 9);

  const shared = (a, b) => a.filter(([x, y]) => b.some(([u, v]) => Math.abs(x - u) + Math.abs(y - v) < 1e-9)).length;
  const touching = regions.flatMap((a, i) =>
    regions.flatMap((b, j) => (i < j && shared(a, b) === 2 ? `${i},${j}` : [])),
  );
  expect(borders.map(({ regions }) => regions.join()).sort()).toEqual(touching.sort());
});
