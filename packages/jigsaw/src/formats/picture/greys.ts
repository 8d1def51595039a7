import type { GreyPicture } from "../../engine/grey-picture.js";
import type { ColourPicture } from "../../engine/tiles/tile-set.js";

/** Colours of 8 bits become their BT.601 luma, and what is transparent is laid over white. */
export function toGreys({ width, height, samples }: ColourPicture): GreyPicture {
  const greys = new Uint8Array(width * height);
  for (let pixel = 0, at = 0; pixel < greys.length; pixel++, at += 4) {
    const luma = (299 * samples[at] + 587 * samples[at + 1] + 114 * samples[at + 2]) / 1000;
    greys[pixel] = Math.round(255 - ((255 - luma) * samples[at + 3]) / 255);
  }
  return { width, height, greys };
}
