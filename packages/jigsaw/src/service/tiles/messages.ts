import * as wire from "@puzzled/api/jigsaw";
import type { CallContext } from "@puzzled/rpc/service";
import { InputError } from "@puzzled/runtime";
import type { Bounds, JigsawLimits } from "../../engine/limits.js";
import type { ImageFormat } from "../../formats/picture/colour.js";

const PART_BYTES = 2 ** 20;
/** With ids of 256 bytes, this many placements take 2.3 MB. */
const PLACEMENTS_PER_MESSAGE = 2 ** 13;

export type Context = CallContext<JigsawLimits>;

export function boundsOf(context: Context): Bounds {
  return { limits: context.limits, stop: context.stop, reserve: (bytes) => context.reserve(bytes) };
}

export function missingField(field: string, expected: string): InputError {
  return new InputError("MISSING_FIELD", `${field} is not set; expected ${expected}`, { field, expected });
}

const FORMATS: Partial<Record<number, ImageFormat>> = {
  [wire.ImageFormat.PNG]: "png",
  [wire.ImageFormat.JPEG]: "jpeg",
  [wire.ImageFormat.WEBP]: "webp",
};

export function imageFormatOf(value: wire.ImageFormat, field: string): ImageFormat | undefined {
  if (value in wire.ImageFormat) return FORMATS[value];
  const expected = "IMAGE_FORMAT_PNG, IMAGE_FORMAT_JPEG or IMAGE_FORMAT_WEBP";
  throw new InputError("UNKNOWN_VALUE", `${field} is ${value}; expected ${expected}`, { field, value, expected });
}

export function* inParts(file: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < file.length; start += PART_BYTES) yield file.subarray(start, start + PART_BYTES);
}

export function* inBatches<C extends { piece: number[] }>(columns: C): Generator<C> {
  for (let start = 0; start < columns.piece.length; start += PLACEMENTS_PER_MESSAGE) {
    const entries = Object.entries(columns).map(([name, column]) => [
      name,
      column.slice(start, start + PLACEMENTS_PER_MESSAGE),
    ]);
    yield Object.fromEntries(entries);
  }
}
