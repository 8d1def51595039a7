import { InputError, option, quote } from "@puzzled/runtime";
import type { Batch } from "../route.js";
import { Leaper } from "./leaper.js";
import { parseSquare, type Square, SquareMap, squareName, type Vertex, type Window } from "./square.js";

/** A board's squares one by one, as `readMap` gives them. */
export interface BoardMap {
  width: number;
  height: number;
  /** Row by row from the bottom left: 0 where blocked, and otherwise one more than the cost of landing. */
  cells: Uint8Array;
}

export interface BoardOptions {
  /** At most a billion a side. Default: the map's size, or 8 by 8. */
  width?: number;
  height?: number;
  /** A board without edges. It takes no size and no map. */
  infinite?: boolean;
  /** Default: the knight, `[1, 2]`. */
  leaper?: readonly [number, number];
  blocked?: Iterable<Vertex>;
  /** The cost of landing on a square, from 1 to 250. Any other square costs 1, or what the map says. */
  costs?: Iterable<readonly [Vertex, number]>;
  map?: BoardMap;
}

/** A square that is blocked, and so has an infinite cost, or that costs more than 1. */
export interface Obstacle extends Square {
  cost: number;
}

const MAX_SIDE = 1_000_000_000;
/** Small enough that a sum or difference of coordinates is exact. */
const MAX_COORDINATE = 10 ** 15;
const MAX_COST = 250;

/** A leaper on a board. Without a map it takes no memory for its empty squares, however many they are. */
export class Board {
  /** Both are `Infinity` on the infinite board. */
  readonly width: number;
  readonly height: number;
  readonly infinite: boolean;
  /** @internal */
  readonly leaper: Leaper;
  /** @internal The map's cells, with any listed squares written into them. */
  readonly cells: Uint8Array | undefined;
  /** @internal The listed squares of a board without a map. */
  readonly obstacles: readonly Obstacle[];
  private readonly listed = new SquareMap<Obstacle>();

  constructor(options: BoardOptions = {}) {
    [this.width, this.height] = sizeOf(options);
    this.infinite = options.infinite ?? false;
    this.leaper = new Leaper(...(options.leaper ?? [1, 2]));
    for (const [vertex, cost] of options.costs ?? []) this.list(vertex, checkedCost(cost), "board.costs");
    for (const vertex of options.blocked ?? []) this.list(vertex, Infinity, "board.blocked");
    const listed = [...this.listed.values()];
    this.obstacles = options.map ? [] : listed.filter(({ cost }) => cost !== 1);
    this.cells = options.map && overlay(options.map, listed);
  }

  /** @internal */
  get area(): number {
    return this.width * this.height;
  }

  /** @internal Whether every square is free and costs 1. */
  get isEmpty(): boolean {
    return this.cells === undefined && this.obstacles.length === 0;
  }

  /** @internal The number of squares that are not blocked. */
  countFree(): number {
    const { cells, obstacles } = this;
    if (!cells) return this.area - obstacles.filter(({ cost }) => cost === Infinity).length;
    let count = 0;
    for (let place = 0; place < cells.length; place++) if (cells[place] !== 0) count++;
    return count;
  }

  contains(x: number, y: number): boolean {
    return this.infinite || (x >= 0 && y >= 0 && x < this.width && y < this.height);
  }

  /** The cost of landing on a square: `Infinity` when it is blocked or off the board. */
  costAt(x: number, y: number): number {
    if (!this.contains(x, y)) return Infinity;
    if (this.cells) return (this.cells[y * this.width + x] || Infinity) - 1;
    return this.obstacles.length === 0 ? 1 : (this.listed.get(x, y)?.cost ?? 1);
  }

  /** "G3", or "-3,4" on the infinite board. */
  nameOf(x: number, y: number): string {
    return this.infinite ? `${x},${y}` : squareName(x, y);
  }

  /** The free square that `vertex` names. An error about it names `field`. */
  locate(vertex: Vertex, field = "square"): Square {
    const square = this.parse(vertex, field);
    if (this.costAt(square.x, square.y) !== Infinity) return square;
    const name = this.nameOf(square.x, square.y);
    throw new InputError("SQUARE_BLOCKED", `the square ${name} is blocked; expected a free square`, {
      field,
      value: name,
      expected: "a free square",
    });
  }

  /** @internal */
  batchAt(x: number[], y: number[]): Batch {
    return { x, y, names: () => x.map((column, index) => this.nameOf(column, y[index])) };
  }

  /** @internal The window, or without one the whole board; refused unless it lies on the board. */
  checkWindow(window: Window | undefined): Window {
    const field = "window";
    if (!window) {
      if (!this.infinite) return { x: 0, y: 0, width: this.width, height: this.height };
      throw new InputError("BAD_WINDOW", `the infinite board needs a ${option("window")}, to say which squares`, {
        field,
      });
    }
    const { x, y, width, height } = window;
    const isRectangle = [x, y, width, height].every(Number.isSafeInteger) && width > 0 && height > 0;
    if (isRectangle && this.contains(x, y) && this.contains(x + width - 1, y + height - 1))
      return { x, y, width, height };
    const value = `${width}x${height} at ${x},${y}`;
    const expected = `at least one square, all on ${this}`;
    throw new InputError("BAD_WINDOW", `the window is ${value}; expected ${expected}`, { field, value, expected });
  }

  toString(): string {
    return this.infinite ? "the infinite board" : `the ${this.width}x${this.height} board`;
  }

  private list(vertex: Vertex, cost: number, field: string): void {
    const { x, y } = this.parse(vertex, field);
    this.listed.set(x, y, { x, y, cost });
  }

  private parse(vertex: Vertex, field: string): Square {
    const square = typeof vertex === "string" ? parseSquare(vertex) : vertex;
    if (!square || !Number.isInteger(square.x) || !Number.isInteger(square.y)) {
      const value = textOf(vertex);
      const expected = 'a square such as "G3", or "6,2" counting from zero';
      const found = value === "" ? `the ${field} is missing` : `${quote(value)} is not a square`;
      throw new InputError("BAD_SQUARE", `${found}; expected ${expected}`, { field, value, expected });
    }
    const { x, y } = square;
    if (this.contains(x, y) && Math.max(Math.abs(x), Math.abs(y)) <= MAX_COORDINATE) return square;
    const value = textOf(vertex);
    const expected = this.infinite
      ? "coordinates from -10^15 to 10^15"
      : `A1 to ${squareName(this.width - 1, this.height - 1)}, or 0,0 to ${this.width - 1},${this.height - 1}`;
    const fault = this.infinite ? "too far out" : `off ${this}`;
    throw new InputError("SQUARE_OFF_BOARD", `the square ${quote(value)} is ${fault}; expected ${expected}`, {
      field,
      value,
      expected,
    });
  }
}

function textOf(vertex: Vertex): string {
  return typeof vertex === "string" ? vertex : `${vertex.x},${vertex.y}`;
}

function sizeOf({ width, height, infinite, map }: BoardOptions): [width: number, height: number] {
  const refuse = (message: string): never => {
    throw new InputError("BAD_BOARD", message, { field: "board" });
  };
  const isSized = width !== undefined || height !== undefined;
  if (infinite) return isSized || map ? refuse("the infinite board takes no size and no map") : [Infinity, Infinity];
  if (map) {
    if (map.cells.length !== map.width * map.height) refuse("the map's cells do not fill its width and height");
    if ((width ?? map.width) === map.width && (height ?? map.height) === map.height) return [map.width, map.height];
    refuse(`the board is ${width ?? map.width}x${height ?? map.height}, but its map is ${map.width}x${map.height}`);
  }
  if (!isSized) return [8, 8];
  if (width === undefined || height === undefined) return refuse("a board needs both its width and its height");
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE)) {
    refuse(`the board is ${width}x${height}; expected whole sides from 1 to ${MAX_SIDE}`);
  }
  return [width, height];
}

function checkedCost(cost: number): number {
  if (Number.isInteger(cost) && cost >= 1 && cost <= MAX_COST) return cost;
  const expected = `a whole number from 1 to ${MAX_COST}`;
  throw new InputError("BAD_COST", `a square's cost is ${cost}; expected ${expected}`, {
    field: "board.costs",
    value: cost,
    expected,
  });
}

/** A cost as a map's cell. */
export function cellOf(cost: number): number {
  return cost === Infinity ? 0 : cost + 1;
}

function overlay(map: BoardMap, listed: Obstacle[]): Uint8Array {
  const cells = listed.length === 0 ? map.cells : map.cells.slice();
  for (const { x, y, cost } of listed) cells[y * map.width + x] = cellOf(cost);
  return cells;
}
