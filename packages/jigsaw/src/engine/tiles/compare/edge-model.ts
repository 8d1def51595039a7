// How the pixels at a tile's edge are expected to continue, for clean tiles and for those that compression has marked.
// The numbers were fitted by coordinate search, for the share of sides whose best match is their true neighbour.
import { CHANNELS, scanOf, type TileSet } from "../tile-set.js";

interface Band {
  /** The share of the last gradient that is expected to continue. */
  momentum: number;
  /** The error expected even of a flat side, in levels out of 255. */
  noise: number;
  importance: number;
}

export interface ColourModel {
  /** Rows of pixels at the edge that are passed over. */
  inset: 0 | 1;
  /** The share of the previous sample that is subtracted to leave the detail. */
  correlation: number;
  detail: Band;
  stretch: Band;
}

export interface EdgeModel {
  luma: ColourModel;
  chroma: ColourModel;
}

const CLEAN: EdgeModel = {
  luma: {
    inset: 0,
    correlation: 0.85,
    detail: { momentum: 0.7, noise: 0.5, importance: 1 },
    stretch: { momentum: 0.55, noise: 0.14, importance: 2 },
  },
  chroma: {
    inset: 0,
    correlation: 0.68,
    detail: { momentum: 1.2, noise: 0.5, importance: 2 },
    stretch: { momentum: 1, noise: 0.2, importance: 0.9 },
  },
};

/** Lossy compression after the cut adds noise at the edges, and leaves little of the chromas' detail. */
const COMPRESSED: EdgeModel = {
  luma: {
    inset: 0,
    correlation: 0.35,
    detail: { momentum: 0.9, noise: 1.2, importance: 1 },
    stretch: { momentum: 0.55, noise: 0.6, importance: 2.5 },
  },
  chroma: {
    inset: 0,
    correlation: 0.35,
    detail: { momentum: 0.3, noise: 2.7, importance: 0.35 },
    stretch: { momentum: 0.3, noise: 0.6, importance: 0.45 },
  },
};

/**
 * JPEG and lossy WebP usually store the chromas at half size. In a shuffled picture, a tile's outermost pixels then have
 * a quarter of the colour of the stranger beside it, and would match that stranger best.
 */
const BLED: EdgeModel = { luma: COMPRESSED.luma, chroma: { ...COMPRESSED.chroma, inset: 1 } };

/** Clean pictures measure about 0.02, and those with halved chromas 0.25. */
const BLEED_THRESHOLD = 0.12;
const SAMPLED_SEAMS = 256;
/** A depth that bleeding does not reach. */
const INNER_DEPTH = 3;

/** The share of the step in chroma between tiles side by side on the sheet that shows within each one's last pixel. */
function measureBleed(tiles: TileSet): number {
  const { count, tileSize, sheet } = tiles;
  const { samples } = sheet;
  const columns = Math.floor(sheet.width / tileSize);
  if (tileSize <= 2 * INNER_DEPTH) return 0;
  let [product, square] = [0, 0];
  for (let tile = 1; tile < count; tile += Math.ceil(count / SAMPLED_SEAMS)) {
    if (tile % columns === 0) continue;
    const { start, down } = scanOf(tiles, tile, 0);
    for (let at = start; at < start + tileSize * down; at += 4 * down) {
      // Red and blue, less green, stand in for the chromas.
      const stepAt = (depth: number, channel: number): number => {
        const [left, right] = [at - CHANNELS * (depth + 1), at + CHANNELS * depth];
        return samples[right + channel] - samples[right + 1] - samples[left + channel] + samples[left + 1];
      };
      for (let channel = 0; channel <= 2; channel += 2) {
        const inner = stepAt(INNER_DEPTH, channel);
        product += (inner * (stepAt(1, channel) - stepAt(0, channel))) / 2;
        square += inner * inner;
      }
    }
  }
  return square === 0 ? 0 : product / square;
}

export function edgeModelFor(tiles: TileSet): EdgeModel {
  if (measureBleed(tiles) > BLEED_THRESHOLD) return BLED;
  return tiles.lossy ? COMPRESSED : CLEAN;
}
