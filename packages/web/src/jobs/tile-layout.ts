import type { RebuildTilesResponse, TilePlacements } from "@puzzled/api/jigsaw";

/** In slow motion, the least time in which all the tiles appear. */
const SLOW_MOTION_SECONDS = 3;

/** In cells and clockwise quarter turns. */
export interface Place {
  x: number;
  y: number;
  turns: number;
}

/** Where a tile job's events have put its tiles so far. */
export class TileLayout {
  /** 0 until the header has come. */
  tiles = 0;
  tileSize = 0;
  /** In the order in which the tiles were placed. */
  private places = new Map<number, Place>();
  private revision = 0;
  /** How many of the places are shown. It trails them in slow motion. */
  private released = 0;

  get isSettled(): boolean {
    return this.released >= this.places.size;
  }

  take({ event }: RebuildTilesResponse): void {
    if (event.case === "header") {
      ({ tiles: this.tiles, tileSize: this.tileSize } = event.value);
      [this.places, this.revision, this.released] = [new Map(), 0, 0];
    } else if (event.case === "draft" && event.value.placements) {
      if (event.value.revision !== this.revision) this.places = new Map();
      this.revision = event.value.revision;
      this.place(event.value.placements);
    } else if (event.case === "placements") {
      this.place(event.value);
    }
  }

  advance(seconds: number, slowMotion: boolean): void {
    const allowed = slowMotion ? this.released + (this.tiles * seconds) / SLOW_MOTION_SECONDS : Infinity;
    this.released = Math.min(this.places.size, allowed);
  }

  /** The tiles to draw, and the cells that hold all that are placed. A draft's origin is arbitrary. */
  shown(): { places: [tile: number, Place][]; left: number; top: number; columns: number; rows: number } {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const { x, y } of this.places.values())
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    const places = [...this.places].slice(0, this.released);
    return { places, left, top, columns: Math.max(1, right - left + 1), rows: Math.max(1, bottom - top + 1) };
  }

  private place({ piece, x, y, turns }: TilePlacements): void {
    for (const [row, tile] of piece.entries()) this.places.set(tile, { x: x[row], y: y[row], turns: turns[row] });
  }
}
