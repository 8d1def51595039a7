import { admitSize, type DecodeOptions, type GreyPicture } from "../../engine/grey-picture.js";
import { type Bounds, limitsOf } from "../../engine/limits.js";
import { openImage } from "./colour.js";
import { toGreys } from "./greys.js";
import { decodePgm, isPgm } from "./pgm.js";
import { decodePng } from "./png.js";
import { formatOf, wrongFormat } from "./signature.js";

/** Reads a PNG or PGM file as greys. Anything wrong with it is the InputError BAD_IMAGE. */
export function decodePicture(bytes: Uint8Array, options: DecodeOptions = {}): GreyPicture {
  if (formatOf(bytes) === "PNG") return decodePng(bytes, options);
  if (isPgm(bytes)) return decodePgm(bytes, options);
  throw wrongFormat(bytes, "a PNG or a PGM");
}

/** Reads a PNG, JPEG, WebP or PGM file as greys. */
export async function readGreyPicture(bytes: Uint8Array, bounds: Bounds = {}): Promise<GreyPicture> {
  const options = { maxPieces: limitsOf(bounds).maxPieces, reserve: bounds.reserve };
  const format = formatOf(bytes);
  if (format === "PNG" || isPgm(bytes)) return decodePicture(bytes, options);
  if (format !== "JPEG" && format !== "WebP") throw wrongFormat(bytes, "a PNG, JPEG, WebP or PGM");
  const image = await openImage(bytes, bounds);
  admitSize(image.width, image.height, 1, options);
  return toGreys(await image.decode(bounds));
}
