// Directions count clockwise from 0, which is up. A *side* is numbered 4 × tile + rank, where the rank is the direction
// that it faces before the tile is turned. A *pose* is numbered 4 × tile + the clockwise quarter turns given to the tile.

export const STEP_X: readonly number[] = [0, 1, 0, -1];
export const STEP_Y: readonly number[] = [-1, 0, 1, 0];
/** No tile, side, pose or cell. */
export const NONE = -1;

export function sideFacing(pose: number, direction: number): number {
  return (pose & ~3) | ((direction - pose) & 3);
}

/** The pose in which `side` faces `direction`. */
export function poseWith(side: number, direction: number): number {
  return (side & ~3) | ((direction - side) & 3);
}

/** Clockwise quarter turns about the origin, and then a shift. */
export class Motion {
  private readonly cos: number;
  private readonly sin: number;
  private readonly shiftX: number;
  private readonly shiftY: number;

  /** The motion with these turns that takes one given cell to the other. */
  constructor(
    readonly turns: number,
    fromX: number,
    fromY: number,
    toX: number,
    toY: number,
  ) {
    this.cos = STEP_X[(turns + 1) & 3];
    this.sin = STEP_X[turns & 3];
    this.shiftX = (toX - (this.cos * fromX - this.sin * fromY)) | 0;
    this.shiftY = (toY - (this.sin * fromX + this.cos * fromY)) | 0;
  }

  x(x: number, y: number): number {
    return (Math.imul(this.cos, x) - Math.imul(this.sin, y) + this.shiftX) | 0;
  }

  y(x: number, y: number): number {
    return (Math.imul(this.sin, x) + Math.imul(this.cos, y) + this.shiftY) | 0;
  }
}

/** One number for a cell of an unbounded grid, for coordinates within ±2¹⁷. */
export function cellKey(x: number, y: number): number {
  return y * 2 ** 18 + x;
}

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Where tiles lie, as columns of equal length. */
export interface TileLayout {
  readonly piece: ArrayLike<number>;
  readonly x: ArrayLike<number>;
  readonly y: ArrayLike<number>;
  /** Clockwise quarter turns to give each tile. */
  readonly turns: ArrayLike<number>;
}

export function contains({ x: left, y: top, width, height }: Rectangle, x: number, y: number): boolean {
  return x >= left && x < left + width && y >= top && y < top + height;
}

/** The smallest rectangle that holds both. */
export function union(a: Rectangle, b: Rectangle): Rectangle {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const [right, bottom] = [Math.max(a.x + a.width, b.x + b.width), Math.max(a.y + a.height, b.y + b.height)];
  return { x, y, width: right - x, height: bottom - y };
}

export function moveRectangle({ x, y, width, height }: Rectangle, motion: Motion): Rectangle {
  const cell = (x: number, y: number): Rectangle => ({ x: motion.x(x, y), y: motion.y(x, y), width: 1, height: 1 });
  return union(cell(x, y), cell(x + width - 1, y + height - 1));
}

/** The row or column just outside a rectangle. */
export function lineBeyond({ x, y, width, height }: Rectangle, direction: number): Rectangle {
  return direction % 2 === 0
    ? { x, y: direction === 0 ? y - 1 : y + height, width, height: 1 }
    : { x: direction === 3 ? x - 1 : x + width, y, width: 1, height };
}

export function* cellsOf({ x: left, y: top, width, height }: Rectangle): Generator<[x: number, y: number]> {
  for (let y = top; y < top + height; y++) for (let x = left; x < left + width; x++) yield [x, y];
}
