import { Random } from "@puzzled/runtime";
import { type Bounds, limitsOf, type Size } from "../limits.js";
import type { TileColumns } from "./layout.js";
import { paintTiles } from "./paint.js";
import { type ColourPicture, checkColourPicture, gridOf, type TileSet } from "./tile-set.js";

export interface ShuffleOptions extends Bounds {
  /** The side of a tile, in pixels. */
  tileSize: number;
  /** Turns each tile at random. Default: false. */
  turned?: boolean;
  /** Drops the pixels at the right and the bottom that fill no whole tile. Default: they are an error. */
  crop?: boolean;
  /** Default: 0. */
  seed?: number;
}

export interface ShuffledTiles {
  /** Its sheet is the shuffled picture. */
  tiles: TileSet & { size: Size };
  /** The placements that undo the shuffle. */
  answer: TileColumns;
}

/** Cuts a picture into tiles and shuffles them. */
export async function shuffleTiles(picture: ColourPicture, options: ShuffleOptions): Promise<ShuffledTiles> {
  const { tileSize, turned, crop, seed = 0 } = options;
  checkColourPicture(picture);
  const size = gridOf(picture, tileSize, limitsOf(options), crop ? "crop" : "suggest-crop");
  const count = size.width * size.height;
  const random = new Random(seed);
  const piece = Array.from({ length: count }, (_, tile) => tile);
  const origins = random.shuffle([...piece]);
  const turns = piece.map(() => (turned ? random.below(4) : 0));
  const cells = (tiles: number[]): Pick<TileColumns, "x" | "y"> => ({
    x: tiles.map((tile) => tile % size.width),
    y: tiles.map((tile) => Math.floor(tile / size.width)),
  });
  const placements = { piece: origins, ...cells(piece), turns };
  const sheet = await paintTiles({ sheet: picture, tileSize, count }, { ...size, placements }, options);
  return {
    tiles: { sheet, tileSize, count, size },
    answer: { piece, ...cells(origins), turns: turns.map((given) => -given & 3) },
  };
}
