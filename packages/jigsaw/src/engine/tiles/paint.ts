import { checkLimit, InputError, yieldToEventLoop } from "@puzzled/runtime";
import { type Bounds, limitsOf, type Size, throwIfStopped } from "../limits.js";
import { contains, type TileLayout } from "./geometry.js";
import { CHANNELS, type ColourPicture, newSamples, type Samples, scanOf, type TileSet } from "./tile-set.js";

const PIXELS_PER_SLICE = 2 ** 20;
/** Several pictures side by side leave gaps, so a result may be this many times the limit on pixels. */
const MAX_SPREAD = 2;

/** Refuses a board of this many tiles if it is too large to paint. */
export function checkPaintable({ width, height }: Size, tileSize: number, bounds: Bounds): void {
  const pixels = width * height * tileSize ** 2;
  if (pixels <= MAX_SPREAD * limitsOf(bounds).maxPixels) return;
  checkLimit(limitsOf(bounds), "maxPixels", pixels, `the number of pixels in a result of ${width}×${height} tiles`);
}

/** Paints the tiles where a layout puts them, on a board of `width` × `height` tiles. Empty cells are transparent. */
export async function paintTiles(
  tiles: TileSet,
  layout: Size & { placements: TileLayout },
  bounds: Bounds = {},
): Promise<ColourPicture> {
  const { tileSize, sheet } = tiles;
  const { piece, x, y, turns } = layout.placements;
  checkPaintable(layout, tileSize, bounds);
  const [width, height] = [layout.width * tileSize, layout.height * tileSize];
  const samples = newSamples(width * height, sheet.samples.BYTES_PER_ELEMENT, bounds);
  const board = { x: 0, y: 0, width: layout.width, height: layout.height };
  let painted = 0;
  for (let index = 0; index < piece.length; index++) {
    if (!(piece[index] >= 0 && piece[index] < tiles.count && contains(board, x[index], y[index]))) {
      const placement = `tile ${piece[index]} at ${x[index]},${y[index]}`;
      throw new InputError("BAD_PLACEMENT", `${placement} is not among the tiles, or not on the board`);
    }
    const { start, across, down } = scanOf(tiles, piece[index], turns[index]);
    for (let row = 0; row < tileSize; row++) {
      const first = CHANNELS * ((y[index] * tileSize + row) * width + x[index] * tileSize);
      copyRow(sheet.samples, start + row * down, across, samples, first, tileSize);
      painted += tileSize;
      if (painted % PIXELS_PER_SLICE >= tileSize) continue;
      await yieldToEventLoop();
      throwIfStopped(bounds);
    }
  }
  return { width, height, samples };
}

function copyRow(from: Samples, start: number, step: number, to: Samples, first: number, pixels: number): void {
  if (step === CHANNELS) {
    to.set(from.subarray(start, start + CHANNELS * pixels), first);
    return;
  }
  for (let at = start, out = first; out < first + CHANNELS * pixels; at += step, out += CHANNELS) {
    to[out] = from[at];
    to[out + 1] = from[at + 1];
    to[out + 2] = from[at + 2];
    to[out + 3] = from[at + 3];
  }
}
