import { create } from "@bufbuild/protobuf";
import { ReconstructResponseSchema } from "@puzzled/api/jigsaw";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Assembly } from "./assembly.js";
import { Painter } from "./painter.js";

function assemblyOf(width, height, cells) {
  const assembly = new Assembly();
  const take = (event) => assembly.take(create(ReconstructResponseSchema, { event }));
  take({ case: "header", value: { width, height } });
  const [x, y, grey] = [(cell) => cell % width, (cell) => Math.floor(cell / width), (cell) => cell % 256].map((f) =>
    cells.map(f),
  );
  take({ case: "batch", value: { count: cells.length, piece: cells, x, y, grey } });
  return assembly;
}

test("however the frames fall, no glow is left and each piece has its grey", () => {
  const cells = Array.from({ length: 300 }, (_, cell) => cell);
  const property = fc.property(fc.shuffledSubarray(cells), fc.array(fc.nat(300)), (placed, frames) => {
    const painter = new Painter(assemblyOf(20, 15, placed));
    for (const shown of frames.sort((a, b) => a - b)) painter.paint(Math.min(shown, placed.length), true);
    painter.paint(placed.length, false);
    const expected = cells.flatMap((cell) =>
      placed.includes(cell) ? [cell % 256, cell % 256, cell % 256, 255] : [0, 0, 0, 0],
    );
    expect([...painter.pixels]).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a strip longer than any canvas still fills one", () => {
  const painter = new Painter(assemblyOf(70_000, 1, [...Array(70_000).keys()]));
  painter.paint(70_000, false);
  expect([painter.width, painter.height]).toEqual([2048, 1]);
  expect(painter.pixels.every((value, at) => at % 4 < 3 || value === 255)).toBe(true);
});

test("a partial assembly says which pixels it has, and lists only its own placements", () => {
  const assembly = assemblyOf(2, 2, [3, 0]);
  expect(assembly.picture()).toMatchObject({ greys: Uint8Array.of(0, 0, 0, 3), present: Uint8Array.of(1, 0, 0, 1) });
  expect([...assembly.csv()].join("")).toBe("piece,x,y,turns,grey\n3,1,1,0,3\n0,0,0,0,0\n");
});
