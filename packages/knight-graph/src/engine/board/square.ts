/** Coordinates from zero: `0,0` is A1, at the bottom left. */
export interface Square {
  x: number;
  y: number;
}

/** A name such as "G3", "-3,4" or a label; or a square's coordinates. */
export type Vertex = string | Square;

export function isSameSquare(one: Square, other: Square): boolean {
  return one.x === other.x && one.y === other.y;
}

/** A rectangle of squares, by its bottom left one and its size. */
export interface Window extends Square {
  width: number;
  height: number;
}

const ALGEBRAIC = /^([a-z]{1,11})(\d{1,16})$/i;
const COORDINATES = /^([+-]?\d{1,30})\s*,\s*([+-]?\d{1,30})$/;
const LETTER_A = 65;

/** Reads "G3", "aa10", "-3,4" or "(-3, 4)". */
export function parseSquare(name: string): Square | undefined {
  const text = name.trim();
  const algebraic = ALGEBRAIC.exec(text);
  if (algebraic) {
    let column = 0;
    for (const letter of algebraic[1].toUpperCase()) column = column * 26 + letter.charCodeAt(0) - LETTER_A + 1;
    return { x: column - 1, y: Number(algebraic[2]) - 1 };
  }
  const coordinates = COORDINATES.exec(text.replace(/^\((.*)\)$/, "$1").replaceAll("\u2212", "-"));
  // Adding 0 turns -0 into 0.
  return coordinates ? { x: Number(coordinates[1]) + 0, y: Number(coordinates[2]) + 0 } : undefined;
}

/** Column 0 is "A", and column 26 is "AA". */
export function columnName(x: number): string {
  let name = "";
  for (let rest = x; rest >= 0; rest = Math.floor(rest / 26) - 1)
    name = String.fromCharCode(LETTER_A + (rest % 26)) + name;
  return name;
}

/** "G3", for a square whose coordinates are not negative. */
export function squareName(x: number, y: number): string {
  return `${columnName(x)}${y + 1}`;
}

export function inWindow(window: Window, x: number, y: number): boolean {
  return x >= window.x && y >= window.y && x < window.x + window.width && y < window.y + window.height;
}

/** Values by square, for any coordinates. */
export class SquareMap<T> {
  private readonly columns = new Map<number, Map<number, T>>();

  get(x: number, y: number): T | undefined {
    return this.columns.get(x)?.get(y);
  }

  set(x: number, y: number, value: T): void {
    const column = this.columns.get(x);
    if (column) column.set(y, value);
    else this.columns.set(x, new Map([[y, value]]));
  }

  *values(): Generator<T> {
    for (const column of this.columns.values()) yield* column.values();
  }
}

/** Gives squares consecutive ids as they are met. */
export class SquareIds {
  readonly x: number[] = [];
  readonly y: number[] = [];
  private readonly ids = new SquareMap<number>();

  get size(): number {
    return this.x.length;
  }

  find(x: number, y: number): number | undefined {
    return this.ids.get(x, y);
  }

  /** For a square that has no id yet. */
  add(x: number, y: number): number {
    this.ids.set(x, y, this.x.length);
    this.y.push(y);
    return this.x.push(x) - 1;
  }
}
