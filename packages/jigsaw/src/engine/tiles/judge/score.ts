// Scores a layout against the answer. It shares nothing with the search but the geometry.
import { InputError, quote } from "@puzzled/runtime";
import { cellKey, Motion, NONE, STEP_X, STEP_Y, sideFacing, type TileLayout } from "../geometry.js";

/** The confidence above which a placement is counted as confident. */
const CONFIDENT = 0.99;
const MAX_COORDINATE = 2 ** 17 - 2;

export interface LayoutToScore extends TileLayout {
  readonly confidence?: ArrayLike<number>;
  /** Tiles are matched by id when both layouts have them, and else by number. */
  readonly id?: readonly string[];
  /** The line of each placement in its file, for errors. */
  readonly line?: readonly number[];
}

export interface TileScore {
  /** Tiles in the answer. */
  tiles: number;
  /** Tiles in the layout. */
  placed: number;
  /** Pairs of tiles that touch in the answer. */
  neighbours: number;
  /** Those of the pairs that touch on the same sides in the layout. */
  neighboursKept: number;
  /** The share of the pairs that are kept, from 0 to 1. */
  score: number;
  /** The same among the pairs of which both tiles are placed, for a puzzle with tiles missing. */
  scoreOfPlaced: number;
  /** Whether every tile is placed and every pair is kept. */
  perfect: boolean;
  /** Placements with a confidence above 0.99. */
  confident: number;
  /** Those of them that are in their true place and touch only their true neighbours. */
  confidentRight: number;
}

function badLayout(layout: LayoutToScore, field: string, index: number, problem: string): InputError {
  const line = layout.line?.[index];
  const where = line === undefined ? `in entry ${index} of the ${field}` : `in the ${field}`;
  return new InputError("BAD_PLACEMENT", `${where}, ${problem}`, { field, line });
}

/** The name of each placement's tile. */
function namesOf(layout: LayoutToScore, field: string, byId: boolean): string[] {
  const { piece, x, y, turns, confidence = [], id = [] } = layout;
  const lengths = [x.length, y.length, turns.length, confidence.length || piece.length, id.length || piece.length];
  if (lengths.some((length) => length !== piece.length)) {
    throw new InputError("BAD_PLACEMENT", `the columns of the ${field} differ in length`, { field });
  }
  return Array.from(piece, (number, index) => (byId && id[index] ? quote(id[index]) : String(number)));
}

/** For each side of each tile, the side that touches it, or NONE. `tiles` numbers the tile of each placement. */
function contactsOf(layout: LayoutToScore, field: string, tiles: number[], tileCount: number): Int32Array {
  const { x, y, turns } = layout;
  const poses = new Map<number, number>();
  tiles.forEach((tile, index) => {
    const refuse = (problem: string): InputError => badLayout(layout, field, index, problem);
    const cell = `the cell ${x[index]},${y[index]}`;
    if (![0, 1, 2, 3].includes(turns[index])) throw refuse(`the turns are ${turns[index]}; expected 0 to 3`);
    if (![x[index], y[index]].every((value) => Number.isInteger(value) && Math.abs(value) <= MAX_COORDINATE)) {
      throw refuse(`${cell} is out of range; expected whole numbers within ±${MAX_COORDINATE}`);
    }
    if (poses.has(cellKey(x[index], y[index]))) throw refuse(`${cell} is filled twice`);
    poses.set(cellKey(x[index], y[index]), 4 * tile + turns[index]);
  });
  const contacts = new Int32Array(4 * tileCount).fill(NONE);
  tiles.forEach((tile, index) => {
    for (let direction = 0; direction < 4; direction++) {
      const other = poses.get(cellKey(x[index] + STEP_X[direction], y[index] + STEP_Y[direction]));
      if (other !== undefined)
        contacts[sideFacing(4 * tile + turns[index], direction)] = sideFacing(other, direction + 2);
    }
  });
  return contacts;
}

/** For each tile, the first tile of the connected part of the answer that it lies in. */
function partsOf(truth: Int32Array): Int32Array {
  const parts = new Int32Array(truth.length / 4).fill(NONE);
  for (let first = 0; first < parts.length; first++) {
    for (const stack = [first]; stack.length > 0; ) {
      const tile = stack.pop() as number;
      if (tile === NONE || parts[tile] !== NONE) continue;
      parts[tile] = first;
      for (let side = 4 * tile; side < 4 * tile + 4; side++) stack.push(truth[side] >> 2);
    }
  }
  return parts;
}

/** A layout beside the answer. Tiles are numbered by their place in the answer. */
export class Comparison {
  readonly truth: Int32Array;
  readonly found: Int32Array;
  /** The tile of each of the layout's placements. */
  readonly tiles: number[];

  constructor(
    private readonly answer: LayoutToScore,
    private readonly layout: LayoutToScore,
  ) {
    const byId = Boolean(answer.id?.length && layout.id?.length);
    const numbers = new Map<string, number>();
    namesOf(answer, "answer", byId).forEach((name, index) => {
      if (numbers.has(name)) throw badLayout(answer, "answer", index, `the tile ${name} is placed twice`);
      numbers.set(name, index);
    });
    const placed = new Set<string>();
    this.tiles = namesOf(layout, "placements", byId).map((name, index) => {
      const tile = numbers.get(name);
      if (tile === undefined) throw badLayout(layout, "placements", index, `the tile ${name} is not in the answer`);
      if (placed.has(name)) throw badLayout(layout, "placements", index, `the tile ${name} is placed twice`);
      placed.add(name);
      return tile;
    });
    this.truth = contactsOf(answer, "answer", [...numbers.values()], numbers.size);
    this.found = contactsOf(layout, "placements", this.tiles, numbers.size);
  }

  /**
   * Whether each placement is right. It is in its true place if it is moved and turned as most of its picture is. A
   * stranger beside it counts only where the answer has a neighbour.
   */
  rightPlacements(): boolean[] {
    const { answer, layout, truth, found } = this;
    const parts = partsOf(truth);
    const votes = new Map<string, number>();
    const winners = new Map<number, string>();
    const motions = this.tiles.map((tile, index) => {
      const turns = (layout.turns[index] - answer.turns[tile]) & 3;
      const motion = new Motion(turns, answer.x[tile], answer.y[tile], layout.x[index], layout.y[index]);
      const key = `${parts[tile]} ${turns} ${motion.x(0, 0)} ${motion.y(0, 0)}`;
      const count = (votes.get(key) ?? 0) + 1;
      if (count > (votes.get(winners.get(parts[tile]) ?? "") ?? 0)) winners.set(parts[tile], key);
      votes.set(key, count);
      return key;
    });
    const isFalse = (side: number): boolean =>
      truth[side] !== NONE && found[side] !== NONE && found[side] !== truth[side];
    return this.tiles.map(
      (tile, index) =>
        motions[index] === winners.get(parts[tile]) && ![0, 1, 2, 3].some((rank) => isFalse(4 * tile + rank)),
    );
  }
}

/** The share of the answer's neighbours that a layout keeps. A layout that is moved or turned as a whole scores the same. */
export function scoreTiles(answer: LayoutToScore, layout: LayoutToScore): TileScore {
  const [tiles, placed] = [answer.piece.length, layout.piece.length];
  if (tiles === 0) throw new InputError("BAD_PLACEMENT", "the answer has no tiles", { field: "answer" });
  const comparison = new Comparison(answer, layout);
  const { truth, found } = comparison;
  const neighbours = truth.filter((other, side) => other > side).length;
  const neighboursKept = truth.filter((other, side) => other > side && found[side] === other).length;
  const present = new Set(comparison.tiles);
  const possible = truth.filter(
    (other, side) => other > side && present.has(side >> 2) && present.has(other >> 2),
  ).length;
  const confident = comparison.rightPlacements().filter((_, index) => (layout.confidence?.[index] ?? 0) > CONFIDENT);
  return {
    tiles,
    placed,
    neighbours,
    neighboursKept,
    score: neighbours === 0 ? placed / tiles : neighboursKept / neighbours,
    scoreOfPlaced: neighboursKept / Math.max(1, possible),
    perfect: placed === tiles && neighboursKept === neighbours,
    confident: confident.length,
    confidentRight: confident.filter(Boolean).length,
  };
}
