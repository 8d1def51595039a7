import { WorkMeter } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { photograph } from "../../../test-support/photograph.js";
import { shuffleTiles } from "../shuffle.js";
import { compareSides } from "./compare.js";
import { ERROR_UNIT, SideDescriber } from "./features.js";
import { CANDIDATES } from "./seams.js";

function compare(tiles, options) {
  const work = compareSides(tiles, { turned: true, threads: 1, ...options }, new WorkMeter());
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}

/** The kernel's mismatch, one feature at a time. */
function plainMismatch(tiles) {
  const describer = new SideDescriber(tiles);
  const { features, recordLength } = describer;
  const records = new Int16Array(4 * tiles.count * recordLength);
  const scales = new Float32Array(records.buffer);
  for (let side = 0; side < 4 * tiles.count; side++) describer.describe(side, records, scales);
  function factor(side, other) {
    let error = 0;
    for (let feature = 0; feature < features; feature++) {
      const at = 24 * Math.floor(feature / 8) + (feature % 8);
      const [own, theirs] = [side * recordLength + at, other * recordLength + at];
      error += records[own + 8] * Math.abs(records[own] - records[theirs + 16]);
    }
    return (1 + ERROR_UNIT * error) * scales[(side * recordLength + 3 * features) / 2];
  }
  return (a, b) => factor(a, b) * factor(b, a);
}

test.each([
  [2, false],
  [9, true],
  [28, false],
  [53, true],
])("the candidates for tiles of %i pixels, turned: %s, are the best by a plain loop", async (tileSize, turned) => {
  const { tiles } = await shuffleTiles(photograph(7 * tileSize, 5 * tileSize, tileSize), { tileSize, turned });
  const seams = compare(tiles, { turned });
  const mismatch = plainMismatch(tiles);
  const sides = Array.from({ length: 4 * tiles.count }, (_, side) => side);
  for (const side of sides) {
    const possible = sides.filter((other) => other >> 2 !== side >> 2 && (turned || (other & 3) === ((side & 3) ^ 2)));
    const listed = [...seams.candidates.subarray(side * CANDIDATES, (side + 1) * CANDIDATES)];
    const rest = possible.filter((other) => !listed.includes(other));
    expect(rest.length).toBe(possible.length - CANDIDATES);
    const mismatches = (others) => others.map((other) => mismatch(side, other));
    expect(Math.max(...mismatches(listed))).toBeLessThan(1.001 * Math.min(...mismatches(rest)));
    expect(seams.kernel.mismatch(side, rest[0]) / mismatch(side, rest[0])).toBeCloseTo(1, 4);
    expect(seams.candidateScores[side * CANDIDATES]).toBeCloseTo(seams.score(side, listed[0]), 1);
  }
});

test("the sums do not overflow between a blank tile and a chequered one", () => {
  const samples = Uint8Array.from({ length: 4 * 96 * 48 }, (_, at) => {
    const [x, y, channel] = [(at >> 2) % 96, Math.floor(at / 384), at & 3];
    return x < 48 || channel === 3 || (x + y + (channel >> 1)) % 2 ? 255 : 0;
  });
  const tiles = { sheet: { width: 96, height: 48, samples }, tileSize: 48, count: 2 };
  expect(compare(tiles).kernel.mismatch(1, 7) / plainMismatch(tiles)(1, 7)).toBeCloseTo(1, 4);
});

test("threads find the same candidates, among blank tiles too", async () => {
  const { tiles } = await shuffleTiles(photograph(400, 320, 1, 80), { tileSize: 8 });
  const alone = compare(tiles);
  const shared = compare(tiles, { threads: 3 });
  expect(Buffer.from(shared.candidates.buffer).equals(Buffer.from(alone.candidates.buffer))).toBe(true);
});
