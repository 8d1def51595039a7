// Reads tiles from files. Sizes and limits are checked from the headers, before any pixels are decoded.
import { checkLimit, InputError, quote, yieldToEventLoop } from "@puzzled/runtime";
import { type Bounds, limitsOf, throwIfStopped } from "../../engine/limits.js";
import { CHANNELS, checkTileSize, cutTiles, gridOf, newSamples, type TileSet } from "../../engine/tiles/tile-set.js";
import { type OpenImage, openImage } from "./colour.js";
import { isLossy } from "./signature.js";

const MAX_ID_BYTES = 256;
/** Files that are in hand at once, so that sharp's threads have work, unless that is more than `PIXELS_AT_ONCE`. */
const FILES_AT_ONCE = 32;
const PIXELS_AT_ONCE = 2 ** 22;

export interface TileFile {
  /** The caller's name for the tile, which comes back with its placement. */
  id?: string;
  /** A PNG, JPEG or WebP file. */
  image: Uint8Array;
}

/** The tiles of a shuffled picture's file, numbered row by row. */
export async function readShuffledPicture(file: Uint8Array, tileSize: number, bounds: Bounds = {}): Promise<TileSet> {
  const image = await openImage(file, bounds);
  gridOf(image, tileSize, limitsOf(bounds));
  return { ...cutTiles(await image.decode(bounds), tileSize, bounds), lossy: isLossy(file) };
}

function nameOf(files: readonly TileFile[], index: number): string {
  const { id } = files[index];
  return id ? `tile ${quote(id, MAX_ID_BYTES)}` : `tile ${index}`;
}

function checkIds(files: readonly TileFile[]): void {
  const seen = new Set<string>();
  files.forEach(({ id }, index) => {
    if (!id) return;
    const field = `tiles[${index}].id`;
    if (Buffer.byteLength(id) > MAX_ID_BYTES) {
      const expected = `at most ${MAX_ID_BYTES} bytes`;
      throw new InputError("BAD_ID", `the id of tile ${index} is too long; expected ${expected}`, { field, expected });
    }
    if (seen.has(id)) throw new InputError("BAD_ID", `two tiles have the id ${quote(id)}`, { field, value: id });
    seen.add(id);
  });
}

/** Visits the files a few at a time, and names the tile in an error. The earliest file's error is the one thrown. */
async function visitFiles(
  files: readonly TileFile[],
  atOnce: number,
  bounds: Bounds,
  visit: (index: number) => Promise<void>,
): Promise<void> {
  for (let first = 0; first < files.length; first += atOnce) {
    const outcomes = await Promise.allSettled(
      files.slice(first, first + atOnce).map((_, index) => visit(first + index)),
    );
    outcomes.forEach((outcome, offset) => {
      if (outcome.status === "fulfilled") return;
      const error: unknown = outcome.reason;
      if (!(error instanceof InputError)) throw error;
      const facts = { ...error.facts, field: `tiles[${first + offset}].image` };
      throw new InputError(error.reason, `${nameOf(files, first + offset)}: ${error.message}`, facts);
    });
    await yieldToEventLoop();
    throwIfStopped(bounds);
  }
}

/** The size that most tiles have, so that an error names the odd one. */
function commonestWidth(images: readonly OpenImage[]): number {
  const counts = new Map<number, number>();
  for (const { width } of images) counts.set(width, (counts.get(width) ?? 0) + 1);
  return [...counts].reduce((most, entry) => (entry[1] > most[1] ? entry : most))[0];
}

/** Tiles that are files of their own, numbered in this order. By default `tileSize` is taken from the files. */
export async function readTileFiles(
  files: readonly TileFile[],
  options: Bounds & { tileSize?: number } = {},
): Promise<TileSet> {
  const limits = limitsOf(options);
  const count = files.length;
  if (count === 0) throw new InputError("NO_TILES", "there are no tiles", { field: "tiles", expected: "at least one" });
  checkLimit(limits, "maxTiles", count, "the number of tiles");
  checkIds(files);
  const images = new Array<OpenImage>(count);
  await visitFiles(files, FILES_AT_ONCE, options, async (index) => {
    images[index] = await openImage(files[index].image, options);
  });

  const { tileSize = commonestWidth(images) } = options;
  checkTileSize(tileSize);
  const odd = images.findIndex(({ width, height }) => width !== tileSize || height !== tileSize);
  if (odd >= 0) {
    const [value, expected] = [`${images[odd].width}×${images[odd].height}`, `${tileSize}×${tileSize}`];
    const message = `${nameOf(files, odd)} is ${value} pixels; expected ${expected}, since tiles are squares of one size`;
    throw new InputError("UNEQUAL_TILES", message, { field: `tiles[${odd}].image`, value, expected });
  }
  const pixels = tileSize ** 2;
  checkLimit(limits, "maxPixels", count * pixels, `the number of pixels in ${count} tiles of ${tileSize}×${tileSize}`);

  const bytesPerSample = images.some((image) => image.bytesPerSample === 2) ? 2 : 1;
  const samples = newSamples(count * pixels, bytesPerSample, options);
  const atOnce = Math.min(FILES_AT_ONCE, Math.ceil(PIXELS_AT_ONCE / pixels));
  options.reserve?.(2 * Math.min(atOnce, count) * pixels * CHANNELS * bytesPerSample);
  await visitFiles(files, atOnce, options, async (index) => {
    const tile = (await images[index].decode({ ...options, reserve: undefined })).samples;
    const isShallower = tile.BYTES_PER_ELEMENT < bytesPerSample;
    samples.set(isShallower ? Uint16Array.from(tile, (sample) => 257 * sample) : tile, CHANNELS * pixels * index);
  });
  const ids = files.some(({ id }) => id) ? files.map(({ id = "" }) => id) : undefined;
  const lossy = 2 * files.filter(({ image }) => isLossy(image)).length > count;
  return { sheet: { width: tileSize, height: count * tileSize, samples }, tileSize, count, ids, lossy };
}
