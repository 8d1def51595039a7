import { checkLimit, InputError, option } from "@puzzled/runtime";
import { type Bounds, type JigsawLimits, limitsOf, type Size } from "../limits.js";

export const CHANNELS = 4;

/** Red, green, blue and alpha for each pixel, row by row from the top left, in 8 or 16 bits each. */
export interface ColourPicture {
  /** In pixels. */
  readonly width: number;
  readonly height: number;
  readonly samples: Samples;
}

export type Samples = Uint8Array | Uint16Array;

export function newSamples(pixels: number, bytesPerSample: number, { reserve }: Bounds): Samples {
  reserve?.(CHANNELS * pixels * bytesPerSample);
  return bytesPerSample === 2 ? new Uint16Array(CHANNELS * pixels) : new Uint8Array(CHANNELS * pixels);
}

/** Equal square tiles, which lie row by row on one sheet. */
export interface TileSet {
  readonly sheet: ColourPicture;
  /** The side of a tile, in pixels. */
  readonly tileSize: number;
  readonly count: number;
  /** The caller's name for each tile. */
  readonly ids?: readonly string[];
  /** Whether the tiles were stored with loss after they were cut, as in a JPEG file. */
  readonly lossy?: boolean;
  /** The size of the result in tiles, where the source says it. */
  readonly size?: Size;
}

export function checkTileSize(tileSize: number): void {
  if (Number.isInteger(tileSize) && tileSize >= 2) return;
  const expected = "a whole number of at least 2 pixels";
  const facts = { field: "tile_size", value: tileSize, expected };
  throw new InputError("BAD_TILE_SIZE", `the tile size is ${tileSize}; expected ${expected}`, facts);
}

function commonDivisors({ width, height }: Size): number[] {
  const sizes = Array.from({ length: Math.max(0, Math.min(width, height, 1024) - 1) }, (_, index) => index + 2);
  return sizes.filter((size) => width % size === 0 && height % size === 0);
}

/** Whether to refuse pixels that fill no whole tile, to refuse them and name the option that drops them, or to drop them. */
export type Remainder = "refuse" | "suggest-crop" | "crop";

/** The size in tiles of a picture of this many pixels. It needs only a file's header. */
export function gridOf(pixels: Size, tileSize: number, limits: JigsawLimits, remainder: Remainder = "refuse"): Size {
  checkTileSize(tileSize);
  const [width, height] = [Math.floor(pixels.width / tileSize), Math.floor(pixels.height / tileSize)];
  const isExact = width * tileSize === pixels.width && height * tileSize === pixels.height;
  if (width * height === 0 || !(isExact || remainder === "crop")) {
    const sizes = commonDivisors(pixels).slice(-12);
    const expected = sizes.length > 0 ? `a size such as ${sizes.join(", ")}` : "a size that divides both";
    const hint = remainder === "suggest-crop" ? `, or ${option("crop")} to drop the spare pixels` : "";
    const found = `a tile size of ${tileSize} does not divide the picture of ${pixels.width}×${pixels.height} pixels`;
    const facts = { field: "tile_size", value: tileSize, expected };
    throw new InputError("BAD_TILE_SIZE", `${found}; expected ${expected}${hint}`, facts);
  }
  checkLimit(limits, "maxTiles", width * height, `the number of tiles in ${width}×${height}`);
  return { width, height };
}

export function checkColourPicture({ width, height, samples }: ColourPicture): void {
  if (Number.isInteger(width) && Number.isInteger(height) && samples.length === CHANNELS * width * height) return;
  const needs = `needs ${CHANNELS * width * height} samples (red, green, blue and alpha)`;
  throw new InputError("BAD_IMAGE", `a picture of ${width}×${height} pixels ${needs}, and has ${samples.length}`);
}

/** The tiles of a shuffled picture, numbered row by row. The result will have the same size. */
export function cutTiles(sheet: ColourPicture, tileSize: number, bounds: Bounds = {}): TileSet {
  checkColourPicture(sheet);
  const size = gridOf(sheet, tileSize, limitsOf(bounds));
  return { sheet, tileSize, count: size.width * size.height, size };
}

/** The index of the first sample of a tile's top left pixel. */
function originOf({ sheet, tileSize }: TileSet, tile: number): number {
  const columns = Math.floor(sheet.width / tileSize);
  return CHANNELS * tileSize * (Math.floor(tile / columns) * sheet.width + (tile % columns));
}

/** How to read a tile's samples row by row, as they lie once it is turned clockwise. */
export interface Scan {
  start: number;
  /** From one pixel of a row to the next. */
  across: number;
  /** From one row to the next. */
  down: number;
}

export function scanOf(tiles: TileSet, tile: number, turns: number): Scan {
  const origin = originOf(tiles, tile);
  const row = CHANNELS * tiles.sheet.width;
  const last = tiles.tileSize - 1;
  switch (turns & 3) {
    case 0:
      return { start: origin, across: CHANNELS, down: row };
    case 1:
      return { start: origin + last * row, across: -row, down: CHANNELS };
    case 2:
      return { start: origin + last * (row + CHANNELS), across: -CHANNELS, down: -row };
    default:
      return { start: origin + last * CHANNELS, across: row, down: -CHANNELS };
  }
}
