/** Pictures of assignments. Whatever clashes is marked in red, so that a near miss shows where it fails. */
import { escapeXml } from "@puzzled/text";
import { entryName, sizeOf } from "../engine/model/names.js";
import type { GraphLayout, GridLayout, Layout, ModelLayout, QueensLayout } from "./layout.js";
import { widestNumber } from "./text.js";

const INK = "#1f2933";
const FOUND = "#1d5fbf";
const CLASH = "#d62828";
const CELL = 40;
const MARGIN = 12;
const MAX_PIXELS = 1600;
const MAX_CROWNED_QUEENS = 100;
/** A crown, in a cell of 40 by 40. */
const CROWN = "M9 32h22v-3h-22zM9 27l-3-16 8 8 6-12 6 12 8-8-3 16z";

interface Picture {
  readonly title: string;
  readonly width: number;
  readonly height: number;
  readonly elements: Iterable<string>;
}

/** An SVG document, in pieces. */
export function* drawSvg(layout: Layout, values: readonly number[]): Generator<string> {
  const { title, elements, ...size } = pictureOf(layout, values);
  const [width, height] = [size.width + 2 * MARGIN, size.height + 2 * MARGIN];
  const scale = Math.min(1, MAX_PIXELS / Math.max(width, height));
  yield `<svg xmlns="http://www.w3.org/2000/svg" width="${Math.ceil(width * scale)}" height="${Math.ceil(height * scale)}"`;
  yield ` viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}" role="img" font-family="sans-serif" text-anchor="middle">\n`;
  yield `<title>${title}</title>\n<rect x="${-MARGIN}" y="${-MARGIN}" width="${width}" height="${height}" fill="#fff"/>\n`;
  for (const element of elements) yield `${element}\n`;
  yield "</svg>\n";
}

/** How many things the picture of a board draws. */
export function markCount(layout: Layout, valueCount: number): number {
  return valueCount + (layout.kind === "graph" ? layout.graph.edges.length / 2 : 0);
}

function pictureOf(layout: Layout, values: readonly number[]): Picture {
  switch (layout.kind) {
    case "queens":
      return {
        title: `${layout.size} queens`,
        width: layout.size * CELL,
        height: layout.size * CELL,
        elements: queens(layout, values),
      };
    case "grid":
      return gridPicture(layout, values);
    case "graph":
      return graphPicture(layout, values);
    case "model":
      return modelPicture(layout, values);
  }
}

/** A test of whether a position has the same key as another, by any of the functions. */
function clashes(
  count: number,
  keys: readonly ((position: number) => number | string)[],
): (position: number) => boolean {
  const tallies = keys.map((keyOf) => {
    const tally = new Map<number | string, number>();
    for (let position = 0; position < count; position++)
      tally.set(keyOf(position), (tally.get(keyOf(position)) ?? 0) + 1);
    return tally;
  });
  return (position) => keys.some((keyOf, i) => tallies[i].get(keyOf(position)) !== 1);
}

function* queens({ size, given }: QueensLayout, values: readonly number[]): Generator<string> {
  const isAttacked = clashes(size, [(row) => values[row], (row) => values[row] + row, (row) => values[row] - row]);
  const side = size * CELL;
  yield `<rect width="${side}" height="${side}" fill="#f3ead7"/>`;
  if (size <= MAX_CROWNED_QUEENS) {
    // Stripes both ways, filled where an odd number overlap, make the dark squares.
    const stripes = Array.from({ length: size >> 1 }, (_, i) => (2 * i + 1) * CELL);
    const path = stripes.map((at) => `M${at} 0h${CELL}v${side}h${-CELL}zM0 ${at}v${CELL}h${side}v${-CELL}z`).join("");
    yield `<path d="${path}" fill="#cdb891" fill-rule="evenodd"/>`;
  }
  for (const [row, column] of values.entries()) {
    const fill = isAttacked(row) ? CLASH : given.has(row) ? FOUND : INK;
    yield size <= MAX_CROWNED_QUEENS
      ? `<path transform="translate(${column * CELL} ${row * CELL})" d="${CROWN}" fill="${fill}"/>`
      : `<circle cx="${(column + 0.5) * CELL}" cy="${(row + 0.5) * CELL}" r="${Math.max(CELL / 2, Math.round(side / 800))}" fill="${fill}"/>`;
  }
}

function cellSize(values: readonly number[]): number {
  return Math.max(CELL, 11 * widestNumber(values) + 10);
}

function label(x: number, y: number, text: string | number, attributes: string): string {
  return `<text x="${x}" y="${y}" dy=".35em" ${attributes}>${text}</text>`;
}

function gridPicture({ side, boxWidth, boxHeight, given }: GridLayout, values: readonly number[]): Picture {
  const cell = cellSize(values);
  const extent = side * cell;
  const [rowOf, columnOf] = [(i: number) => Math.floor(i / side), (i: number) => i % side];
  const boxOf = (i: number): string => `${Math.floor(rowOf(i) / boxHeight)} ${Math.floor(columnOf(i) / boxWidth)}`;
  const repeats = clashes(
    values.length,
    [rowOf, columnOf, boxOf].map((groupOf) => (i: number) => `${groupOf(i)} ${values[i]}`),
  );
  const rules = (across: number, down: number): string =>
    Array.from(
      { length: side + 1 },
      (_, i) =>
        (i % across === 0 ? `M${i * cell} 0v${extent}` : "") + (i % down === 0 ? `M0 ${i * cell}h${extent}` : ""),
    ).join("");
  function* elements(): Generator<string> {
    yield `<path d="${rules(1, 1)}" stroke="#b8c0c8"/>`;
    yield `<path d="${rules(boxWidth, boxHeight)}" stroke="${INK}" stroke-width="2.5" stroke-linecap="square"/>`;
    for (const [i, value] of values.entries()) {
      const style = `fill="${repeats(i) ? CLASH : given.has(i) ? INK : FOUND}"${given.has(i) ? ' font-weight="bold"' : ""}`;
      yield label((columnOf(i) + 0.5) * cell, (rowOf(i) + 0.5) * cell, value, `font-size="18" ${style}`);
    }
  }
  return { title: `A ${side} by ${side} grid`, width: extent, height: extent, elements: elements() };
}

/** A light colour for each integer. Steps of the golden ratio keep near ones far apart, and red is left for clashes. */
function tint(value: number): string {
  const index = Math.abs(value);
  return `hsl(${30 + Math.round(290 * ((0.62 + index * 0.618034) % 1))},70%,${[78, 66, 86][index % 3]}%)`;
}

/** The vertices stand in a ring, grouped by colour and numbered from 1, as in a DIMACS file. */
function graphPicture({ graph: { vertexCount, edges } }: GraphLayout, values: readonly number[]): Picture {
  const radius = Math.max(3 * CELL, Math.ceil((vertexCount * CELL) / (2 * Math.PI)));
  const centre = radius + CELL / 2;
  const places: [number, number][] = new Array(vertexCount);
  for (const [rank, vertex] of [...values.keys()].sort((a, b) => values[a] - values[b]).entries()) {
    const angle = (2 * Math.PI * rank) / vertexCount;
    places[vertex] = [Math.round(centre + radius * Math.sin(angle)), Math.round(centre - radius * Math.cos(angle))];
  }
  const thickness = Math.max(1, Math.round(centre / 500));
  const opacity = Math.min(0.6, Math.max(0.04, 8 / Math.sqrt(edges.length + 1))).toFixed(2);
  function* lines(clashing: boolean): Generator<string> {
    for (let i = 0; i < edges.length; i += 2) {
      if ((values[edges[i]] === values[edges[i + 1]]) === clashing)
        yield `<path d="M${places[edges[i]]}L${places[edges[i + 1]]}"/>`;
    }
  }
  function* elements(): Generator<string> {
    yield `<g fill="none" stroke="${INK}" stroke-opacity="${opacity}" stroke-width="${thickness}">`;
    yield* lines(false);
    yield `</g><g fill="none" stroke="${CLASH}" stroke-width="${4 * thickness}">`;
    yield* lines(true);
    yield "</g>";
    for (const [vertex, [x, y]] of places.entries()) {
      yield `<circle cx="${x}" cy="${y}" r="17" fill="${tint(values[vertex])}" stroke="${INK}"/>`;
      yield label(x, y, vertex + 1, `font-size="13" fill="${INK}"`);
    }
  }
  const title = `${vertexCount} vertices in ${new Set(values).size} colours`;
  return { title, width: 2 * centre, height: 2 * centre, elements: elements() };
}

/** A table with a row for each run along an array's last dimension. Equal values have the same colour. */
function modelPicture({ arrays }: ModelLayout, values: readonly number[]): Picture {
  const rows = arrays.flatMap(({ name, first, shape }) => {
    const [outer, length] = [shape.slice(0, -1), shape.at(-1) ?? 1];
    return Array.from({ length: sizeOf(outer) }, (_, row) => ({
      name: entryName(name, outer, row),
      cells: values.slice(first + row * length, first + (row + 1) * length),
    }));
  });
  const cell = cellSize(values);
  const left = 11 * rows.reduce((longest, { name }) => Math.max(longest, name.length), 0) + MARGIN;
  function* elements(): Generator<string> {
    for (const [row, { name, cells }] of rows.entries()) {
      const y = row * CELL;
      yield label(left - MARGIN, y + CELL / 2, escapeXml(name), `font-size="16" text-anchor="end" fill="${INK}"`);
      for (const [column, value] of cells.entries()) {
        const x = left + column * cell;
        yield `<rect x="${x}" y="${y}" width="${cell}" height="${CELL}" fill="${tint(value)}" stroke="#fff" stroke-width="2"/>`;
        yield label(x + cell / 2, y + CELL / 2, value, `font-size="16" fill="${INK}"`);
      }
    }
  }
  const width = left + cell * rows.reduce((longest, { cells }) => Math.max(longest, cells.length), 0);
  return { title: "An assignment", width, height: rows.length * CELL, elements: elements() };
}
