// From the search's fragments to the layouts that callers see.
import type { Size } from "../limits.js";
import type { Fragments } from "./assemble/fragments.js";
import { fitsIn, type Picture } from "./assemble/frames.js";
import { Motion, moveRectangle, NONE, type Rectangle } from "./geometry.js";

/** Where one picture lies in a layout, in tiles. */
export interface TileFrame extends Rectangle {
  /** The number of its tiles. */
  tiles: number;
}

/** Columns of equal length. */
export interface TileColumns {
  piece: number[];
  x: number[];
  y: number[];
  /** Clockwise quarter turns to give each tile. */
  turns: number[];
}

/** The pictures side by side, largest first, with an empty column between them. */
export interface Arrangement extends Size {
  pictures: TileFrame[];
  /** In the order of the tiles. `picture` is an index into `pictures`. */
  placements: TileColumns & { picture: number[] };
}

export function arrange(
  fragments: Fragments | undefined,
  found: readonly Picture[],
  size: Size | undefined,
): Arrangement {
  const pictures: TileFrame[] = [];
  const placements: Arrangement["placements"] = { piece: [], x: [], y: [], turns: [], picture: [] };
  let [width, height] = [0, 0];
  if (!fragments) return { width, height, ...size, pictures, placements };

  const motions: Motion[] = [];
  const pictureOf = new Int32Array(fragments.of.length).fill(NONE);
  for (const { fragment, size: wanted } of found.toSorted((a, b) => b.fragment.size - a.fragment.size)) {
    const bounds = fragments.boundsOf(fragment.values());
    const turns = fitsIn(bounds, wanted, false) ? 0 : 1;
    const turned = moveRectangle(bounds, new Motion(turns, 0, 0, 0, 0));
    const x = width === 0 ? 0 : width + 1;
    for (const tile of fragment.values()) pictureOf[tile] = pictures.length;
    motions.push(new Motion(turns, 0, 0, x - turned.x, -turned.y));
    pictures.push({ ...turned, x, y: 0, ...size, tiles: fragment.size });
    [width, height] = [x + turned.width, Math.max(height, turned.height)];
  }
  pictureOf.forEach((picture, tile) => {
    if (picture === NONE) return;
    const motion = motions[picture];
    placements.piece.push(tile);
    placements.x.push(motion.x(fragments.x[tile], fragments.y[tile]));
    placements.y.push(motion.y(fragments.x[tile], fragments.y[tile]));
    placements.turns.push((fragments.turns[tile] + motion.turns) & 3);
    placements.picture.push(picture);
  });
  return { width, height, ...size, pictures, placements };
}

/** A part of a provisional layout, whose origin is arbitrary. */
export interface TileDraft {
  type: "draft";
  /** Drafts of one revision add up. A higher revision starts again from an empty board. */
  revision: number;
  placements: TileColumns;
}

/** Follows the largest fragment, and reports only what is new in it, unless a tile that was shown has moved. */
export class Drafter {
  private revision = 0;
  private shown = new Map<number, number>();

  next(fragments: Fragments): TileDraft | undefined {
    const fragment = fragments.largest();
    for (const [cell, pose] of this.shown) {
      if (fragment.get(cell) === pose >> 2 && fragments.poseOf(pose >> 2) === pose) continue;
      this.revision++;
      this.shown = new Map();
      break;
    }
    const placements: TileColumns = { piece: [], x: [], y: [], turns: [] };
    for (const [cell, tile] of fragment) {
      if (this.shown.has(cell)) continue;
      this.shown.set(cell, fragments.poseOf(tile));
      placements.piece.push(tile);
      placements.x.push(fragments.x[tile]);
      placements.y.push(fragments.y[tile]);
      placements.turns.push(fragments.turns[tile]);
    }
    return placements.piece.length > 0 ? { type: "draft", revision: this.revision, placements } : undefined;
  }
}
