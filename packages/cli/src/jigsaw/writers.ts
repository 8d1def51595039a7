// The files that `solve` writes from a reconstruction's batches.

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Batch, Header, JigsawService, PictureFormat, PuzzleSchema } from "@puzzled/api/jigsaw";
import { jigsawService } from "@puzzled/jigsaw/service";
import type { Client } from "@puzzled/rpc/service";
import { checkLimit } from "@puzzled/runtime";
import { csvField } from "@puzzled/text";
import { connect, limitsOf, type Output } from "../shared/index.js";
import type { PuzzleOptions } from "./puzzle-input.js";

export type Puzzle = MessageInitShape<typeof PuzzleSchema>;

export interface Writer {
  add(batch: Batch): void;
  /** Writes whatever had to wait for the last batch. */
  end(): Promise<void>;
}

const COMMA = 0x2c;
const LINE_FEED = 0x0a;
const ZERO = 0x30;
/** Five numbers of at most ten digits, each with a character after it. */
const MAX_ROW_BYTES = 55;

/** Returns where the field ends. */
function writeField(bytes: Uint8Array, start: number, value: number, after: number): number {
  let end = start + 1;
  for (let bound = 10; bound <= value; bound *= 10) end++;
  for (let at = end - 1, rest = value; at >= start; at--) {
    const tens = (rest / 10) >>> 0;
    bytes[at] = ZERO + rest - 10 * tens;
    rest = tens;
  }
  bytes[end] = after;
  return end + 1;
}

export function csvWriter(output: Output): Writer {
  /** Waits for the first batch, which shows whether the pieces have ids. A job's may, though a file's never do. */
  let heading = "piece,x,y,turns,grey";
  let bytes = new Uint8Array(0);
  return {
    add({ count, piece, x, y, turns, grey, id }) {
      if (heading) output.write(`${heading}${id.length > 0 ? ",id" : ""}\n`);
      heading = "";
      if (id.length > 0) {
        const rows = id.map((name, row) => `${[piece[row], x[row], y[row], turns[row], grey[row], csvField(name)]}\n`);
        return output.write(rows.join(""));
      }
      if (bytes.length < count * MAX_ROW_BYTES) bytes = new Uint8Array(count * MAX_ROW_BYTES);
      let at = 0;
      for (let row = 0; row < count; row++) {
        at = writeField(bytes, at, piece[row], COMMA);
        at = writeField(bytes, at, x[row], COMMA);
        at = writeField(bytes, at, y[row], COMMA);
        at = writeField(bytes, at, turns[row], COMMA);
        at = writeField(bytes, at, grey[row], LINE_FEED);
      }
      output.write(bytes.subarray(0, at));
    },
    async end() {
      if (heading) output.write(`${heading}\n`);
    },
  };
}

/** Pictures are encoded here even with `--server`, which saves sending the result back to it. */
function connectHere(options: PuzzleOptions): Promise<Client<typeof JigsawService>> {
  return connect(jigsawService, { ...options, server: undefined });
}

function paint({ count, x, y, grey }: Batch, width: number, greys: Uint8Array, present: Uint8Array): void {
  for (let row = 0; row < count; row++) {
    const pixel = y[row] * width + x[row];
    greys[pixel] = grey[row];
    present[pixel] = 1;
  }
}

export function pixelWriter(
  output: Output,
  { width, height }: Header,
  format: PictureFormat,
  options: PuzzleOptions,
): Writer {
  const greys = new Uint8Array(width * height);
  const present = new Uint8Array(width * height);
  let placed = 0;
  return {
    add(batch) {
      paint(batch, width, greys, present);
      placed += batch.count;
    },
    async end() {
      const request = { width, height, greys, present: placed < greys.length ? present : undefined, format };
      // The solver has taken this size, whatever the limit is on this side.
      const client = await connectHere(Object.assign({}, options, { maxPieces: greys.length }));
      for await (const { data } of client.render(request)) output.write(data);
    },
  };
}

export function svgWriter(output: Output, { width, height }: Header, puzzle: Puzzle, options: PuzzleOptions): Writer {
  const limits = limitsOf(jigsawService.limits, options);
  checkLimit(limits, "maxDrawnPieces", width * height, "the number of pieces to draw as SVG (.png takes more)");
  const placements: Record<"piece" | "x" | "y" | "turns", number[]> = { piece: [], x: [], y: [], turns: [] };
  return {
    add(batch) {
      for (const column of ["piece", "x", "y", "turns"] as const)
        for (const value of batch[column]) placements[column].push(value);
    },
    async end() {
      for await (const { svg } of (await connectHere(options)).draw({ puzzle, placements })) output.write(svg);
    },
  };
}
