import { entryName, sizeOf } from "../engine/model/names.js";
import type { NamedArray } from "../engine/model/types.js";
import type { GridLayout, Layout } from "./layout.js";

/** A larger chessboard would not fit a terminal. */
const MAX_DRAWN_QUEENS = 40;
const NUMBERS_PER_PIECE = 20_000;
const COMMA = 0x2c;
const SPACE = 0x20;

/** An assignment as plain text, in pieces of bounded size. */
export function* drawText(layout: Layout, values: readonly number[]): Generator<string> {
  switch (layout.kind) {
    case "queens":
      if (layout.size > MAX_DRAWN_QUEENS) yield* numberLine(values);
      else yield* values.map((queen) => `${values.map((_, column) => (column === queen ? "Q" : ".")).join(" ")}\n`);
      break;
    case "grid":
      yield* gridLines(layout, values);
      break;
    case "graph":
      yield* numberLine(values);
      break;
    case "model":
      for (const array of layout.arrays)
        yield* arrayLines(array, values.slice(array.first, array.first + sizeOf(array.shape)));
      break;
  }
}

function* numberLine(values: readonly number[], width = 0): Generator<string> {
  for (let start = 0; start < values.length; start += NUMBERS_PER_PIECE) {
    const piece = values.slice(start, start + NUMBERS_PER_PIECE);
    const text = width > 0 ? padded(piece, width) : spaced(piece);
    yield `${start > 0 ? " " : ""}${text}`;
  }
  yield "\n";
}

/** The same as `values.join(" ")`, several times faster, since it makes no string for each number. */
function spaced(values: readonly number[]): string {
  const bytes = Buffer.from(JSON.stringify(values), "latin1");
  for (let i = 0; i < bytes.length; i++) if (bytes[i] === COMMA) bytes[i] = SPACE;
  return bytes.toString("latin1", 1, bytes.length - 1);
}

function padded(values: readonly number[], width: number): string {
  return values.map((value) => String(value).padStart(width)).join(" ");
}

export function widestNumber(values: readonly number[]): number {
  let least = 0;
  let most = 0;
  for (const value of values) {
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return Math.max(String(least).length, String(most).length);
}

function* gridLines({ side, boxWidth, boxHeight }: GridLayout, values: readonly number[]): Generator<string> {
  const width = widestNumber(values);
  const boxes = Array.from({ length: side / boxWidth }, (_, box) => box * boxWidth);
  for (let row = 0; row < side; row++) {
    const groups = boxes.map((column) =>
      padded(values.slice(row * side + column, row * side + column + boxWidth), width),
    );
    if (row > 0 && row % boxHeight === 0) yield `${groups.map((group) => "-".repeat(group.length)).join("-+-")}\n`;
    yield `${groups.join(" | ")}\n`;
  }
}

/** One line for each run along the last dimension, such as `shift[2] = 0 1 1`. */
function* arrayLines({ name, shape }: NamedArray, values: readonly number[]): Generator<string> {
  const outer = shape.slice(0, -1);
  const length = shape.at(-1) ?? 1;
  const labelOf = (row: number): string => entryName(name, outer, row);
  const labelWidth = labelOf(sizeOf(outer) - 1).length;
  const width = outer.length > 0 ? widestNumber(values) : 0;
  for (let row = 0; row < sizeOf(outer); row++) {
    yield `${labelOf(row).padEnd(labelWidth)} = `;
    yield* numberLine(values.slice(row * length, (row + 1) * length), width);
  }
}
