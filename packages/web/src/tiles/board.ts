/** Where the tiles are on the screen, as they move from the shuffled picture to their places. */
import type { TilePlacements } from "@puzzled/api/jigsaw";

/** In slow motion, the time for which the shuffled picture is shown, and the least in which all tiles set off. */
const HOLD_SECONDS = 0.9;
const SLOW_MOTION_SECONDS = 3;
const FLIGHT_SECONDS = 0.5;

/** In cells and quarter turns. While a tile moves, they are fractions. */
export interface Place {
  x: number;
  y: number;
  turns: number;
}

export class TileBoard {
  /** The latest place of each tile that has one, in the order in which they first got one. */
  private readonly targets = new Map<number, Place>();
  /** How far each tile has moved, from 0 to 1. */
  private readonly flights: Float32Array;
  private released = 0;
  private age = 0;
  private revision = 0;
  private draft = new Map<number, Place>();
  settled = true;

  constructor(
    readonly columns: number,
    readonly rows: number,
  ) {
    this.flights = new Float32Array(columns * rows);
  }

  get placed(): number {
    return this.targets.size;
  }

  /** A draft's origin is arbitrary, so it is shown in the middle of the board. */
  takeDraft(revision: number, placements: TilePlacements): void {
    if (revision !== this.revision) this.draft = new Map();
    this.revision = revision;
    for (const [tile, place] of placesOf(placements)) this.draft.set(tile, place);
    const places = [...this.draft.values()];
    const shift = (axis: "x" | "y", cells: number): number => {
      const least = places.reduce((value, place) => Math.min(value, place[axis]), Number.POSITIVE_INFINITY);
      const most = places.reduce((value, place) => Math.max(value, place[axis]), least);
      return Math.floor((cells - 1 - least - most) / 2);
    };
    const [left, top] = [shift("x", this.columns), shift("y", this.rows)];
    for (const [tile, { x, y, turns }] of this.draft) this.targets.set(tile, { x: x + left, y: y + top, turns });
    this.settled = false;
  }

  takeFinal(placements: TilePlacements): void {
    for (const [tile, place] of placesOf(placements)) this.targets.set(tile, place);
    this.settled = false;
  }

  advance(seconds: number, slowMotion: boolean): void {
    const { flights, targets } = this;
    this.age += seconds;
    const allowed = this.age > HOLD_SECONDS ? (flights.length * seconds) / SLOW_MOTION_SECONDS : 0;
    this.released = slowMotion ? Math.min(targets.size, this.released + allowed) : targets.size;
    let rank = 0;
    this.settled = true;
    for (const tile of targets.keys()) {
      if (rank++ < this.released)
        flights[tile] = slowMotion ? Math.min(1, flights[tile] + seconds / FLIGHT_SECONDS) : 1;
      if (flights[tile] < 1) this.settled = false;
    }
  }

  homeOf(tile: number): Place {
    return { x: tile % this.columns, y: Math.floor(tile / this.columns), turns: 0 };
  }

  /** Every tile where it is now, from the back to the front: those that wait, those in place, those that move. */
  *shown(): Generator<{ tile: number; place: Place; isWaiting: boolean }> {
    const { flights } = this;
    for (let tile = 0; tile < flights.length; tile++) {
      if (flights[tile] === 0) yield { tile, place: this.homeOf(tile), isWaiting: this.released > 0 };
    }
    for (const [tile, place] of this.targets) if (flights[tile] === 1) yield { tile, place, isWaiting: false };
    for (const [tile, target] of this.targets) {
      if (flights[tile] === 0 || flights[tile] === 1) continue;
      const home = this.homeOf(tile);
      const left = (1 - flights[tile]) ** 3;
      const between = (axis: keyof Place): number => target[axis] + left * (home[axis] - target[axis]);
      yield { tile, place: { x: between("x"), y: between("y"), turns: between("turns") }, isWaiting: false };
    }
  }
}

function placesOf({ piece, x, y, turns }: TilePlacements): [number, Place][] {
  return piece.map((tile, row) => [tile, { x: x[row], y: y[row], turns: turns[row] }]);
}
