import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { scoreTiles } from "../../engine/tiles/judge/score.js";
import { solveTiles } from "../../engine/tiles/rebuild.js";
import { shuffleTiles } from "../../engine/tiles/shuffle.js";
import { photograph } from "../../test-support/photograph.js";
import { decodeImage, encodeImage } from "./colour.js";
import { readGreyPicture } from "./decode.js";
import { readShuffledPicture, readTileFiles } from "./tile-files.js";
import { readTilePlacements } from "./tile-placements.js";

const failing = (reason, message) => expect.objectContaining({ reason, message: expect.stringMatching(message) });
const bytesOf = ({ samples }) => Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength).toString("base64");
const deepened = (picture) => ({
  ...picture,
  samples: Uint16Array.from(picture.samples, (sample, at) => (at % 4 === 3 ? 0xffff : 256 * sample + (at % 251))),
});
const png = (side, height = side) => encodeImage(photograph(side, height), "png");

// Small PNGs and large ones go through different libraries.
describe.each([8, 80])("a picture of %i pixels a side", (side) => {
  const picture = photograph(side, side);
  const translucent = { ...picture, samples: picture.samples.map((sample, at) => (at % 8 === 3 ? 77 : sample)) };
  test.each([
    ["PNG", picture, "png"],
    ["PNG with alpha", translucent, "png"],
    ["16-bit PNG", deepened(picture), "png"],
    ["WebP", translucent, "webp"],
  ])("loses nothing as %s", async (_, given, format) =>
    expect(bytesOf(await decodeImage(await encodeImage(given, format)))).toBe(bytesOf(given)),
  );

  test.each(["b-w", "grey16"])("in %s becomes colour", async (space) => {
    const create = { width: side, height: side, channels: 3, background: "white" };
    const { samples } = await decodeImage(await sharp({ create }).toColourspace(space).png().toBuffer());
    expect(samples.length).toBe(4 * side * side);
    expect(Math.min(...samples)).toBeGreaterThanOrEqual(space === "b-w" ? 255 : 0xff00);
  });

  test.each(["png", "jpeg", "webp"])("that is cut short is refused as %s", async (format) => {
    const file = await encodeImage(picture, format);
    await expect(decodeImage(file.subarray(0, file.length - 30))).rejects.toThrow(failing("BAD_IMAGE", /cut short/));
  });
});

test("a JPEG is turned as its Exif data says, and gives greys for a contour puzzle", async () => {
  const file = await sharp(await png(32, 16))
    .withMetadata({ orientation: 6 })
    .jpeg()
    .toBuffer();
  expect(await decodeImage(file)).toMatchObject({ width: 16, height: 32 });
  expect((await readGreyPicture(file)).greys.length).toBe(512);
  await expect(readGreyPicture(file, { limits: { maxPieces: 511 } })).rejects.toThrow(/--max-pieces/);
});

test("a shuffled picture is rebuilt although JPEG has bled its tiles into each other", async () => {
  const { tiles, answer } = await shuffleTiles(photograph(280, 196), { tileSize: 28 });
  const file = await sharp(await encodeImage(tiles.sheet, "png"))
    .jpeg({ quality: 95 })
    .toBuffer();
  expect(scoreTiles(answer, (await solveTiles(await readShuffledPicture(file, 28))).placements).perfect).toBe(true);
});

test("tiles of several formats and depths make one set", async () => {
  const picture = photograph(8, 8);
  const tiles = await readTileFiles([
    { id: "a", image: await encodeImage(picture, "webp") },
    { image: await encodeImage(deepened(picture), "png") },
  ]);
  expect(tiles).toMatchObject({ tileSize: 8, count: 2, ids: ["a", ""], lossy: false });
  expect([...tiles.sheet.samples]).toEqual([
    ...Array.from(picture.samples, (s) => 257 * s),
    ...deepened(picture).samples,
  ]);
});

describe("before memory is taken, it refuses", async () => {
  const [small, wide, large] = [await png(8), await png(9, 8), await png(100)];
  const files = (...images) => images.map((image, index) => ({ id: `t${index}`, image }));
  const reserve = () => expect.unreachable();
  const limited = (limits) => ({ limits, reserve });
  test.each([
    [
      "a size that does not divide",
      () => readShuffledPicture(large, 30, { reserve }),
      "BAD_TILE_SIZE",
      /100×100.*25, 50/,
    ],
    ["too many pixels", () => readShuffledPicture(large, 10, limited({ maxPixels: 9999 })), "LIMIT_EXCEEDED", /pixels/],
    [
      "too many tiles",
      () => readShuffledPicture(large, 10, limited({ maxTiles: 99 })),
      "LIMIT_EXCEEDED",
      /--max-tiles/,
    ],
    ["unequal tiles", () => readTileFiles(files(large, small, small), { reserve }), "UNEQUAL_TILES", /"t0" is 100×100/],
    ["an oblong tile", () => readTileFiles(files(wide), { reserve }), "UNEQUAL_TILES", /9×8/],
    [
      "too many pixels in all",
      () => readTileFiles(files(small, small), limited({ maxPixels: 99 })),
      "LIMIT_EXCEEDED",
      /128/,
    ],
    ["a GIF", () => readTileFiles(files(small, Buffer.from("GIF89a")), { reserve }), "BAD_IMAGE", /"t1".* a GIF/],
    ["an id twice", () => readTileFiles([...files(small), ...files(small)], { reserve }), "BAD_ID", /"t0"/],
  ])("%s", (_, read, reason, message) => expect(read()).rejects.toThrow(failing(reason, message)));
});

test("placements are read as a spreadsheet saves them", () => {
  const file = 'My tiles\r\nID;X;Y;Turns;Piece;Confidence\r\n"a;b";1;-2;3;0;0,995\r\n\'=c;4;5;0;1;\r\n;;;;;\r\n';
  const expected = { piece: [0, 1], x: [1, 4], y: [-2, 5], turns: [3, 0], confidence: [0.995, 0], id: ["a;b", "=c"] };
  expect(readTilePlacements(Buffer.from(`\ufeff${file}`, "utf16le"))).toMatchObject(expected);
  expect(() => readTilePlacements("piece,x,y,turns\n0,1,,0")).toThrow(failing("BAD_PLACEMENT", /line 2: y is ""/));
  expect(() => readTilePlacements("0,1,2,0")).toThrow(failing("BAD_HEADER", /piece,x,y,turns/));
});
