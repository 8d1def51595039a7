/** How a photograph becomes tiles. */
export interface TileSettings {
  /** Whether the photograph is a shuffled picture already, and so is sent as it is. */
  isShuffled: boolean;
  /** Tiles along the longer side of a photograph that is to be shuffled. */
  across: number;
  /** The side of a shuffled picture's tiles, in pixels. */
  tileSize: number;
  turned: boolean;
}

export const TILES_ACROSS = [12, 24, 40, 70];

export const FIRST_TILE_SETTINGS: TileSettings = { isShuffled: false, across: 24, tileSize: 28, turned: false };

/** A photograph is scaled down to this many pixels along its longer side. */
export const PHOTO_PIXELS = 1120;
/** A small photograph gets fewer tiles, since smaller ones than this tell too little. */
const MIN_TILE_PIXELS = 10;

export function tileSizeFor({ width, height }: { width: number; height: number }, across: number): number {
  const wanted = Math.max(MIN_TILE_PIXELS, Math.floor(Math.max(width, height) / across));
  return Math.max(2, Math.min(wanted, width, height));
}
