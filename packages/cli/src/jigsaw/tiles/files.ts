// The files that the commands for tiles read and write.
import { readdirSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { ImageFormat, type TilePlacements } from "@puzzled/api/jigsaw";
import { InputError, quote } from "@puzzled/runtime";
import { csvField } from "@puzzled/text";
import { fileError } from "../../shared/input.js";
import { isFolder, isPictureFile } from "./detect.js";

const FORMATS: Partial<Record<string, ImageFormat>> = {
  ".png": ImageFormat.PNG,
  ".jpg": ImageFormat.JPEG,
  ".jpeg": ImageFormat.JPEG,
  ".webp": ImageFormat.WEBP,
};
/** Pictures of other formats are taken too, so that they are refused by name and not passed over. */
const PICTURE_NAME = /\.(png|jpe?g|jfif|webp|gif|bmp|tiff?|heic|avif|p[bgp]m)$/i;

/** The format that `--out` asks for. Standard output gets PNG. */
export function formatOfName(path: string): ImageFormat {
  const format = path === "-" ? ImageFormat.PNG : FORMATS[extname(path).toLowerCase()];
  if (format) return format;
  throw new InputError("USAGE", `--out is ${quote(path, 200)}; expected a name that ends in .png, .jpg or .webp`);
}

/** The names of a folder's pictures, in order, with runs of digits taken as numbers: 2.png comes before 10.png. */
export function pictureNames(folder: string): string[] {
  let names: string[];
  try {
    names = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => !entry.name.startsWith(".") && (entry.isFile() || !isFolder(join(folder, entry.name))))
      .map(({ name }) => name)
      .filter((name) => PICTURE_NAME.test(name) || isPictureFile(join(folder, name)));
  } catch (error) {
    throw fileError("read", folder, error);
  }
  const keyed = names.map((name) => ({ name, key: `${name.replace(/\d+/g, (run) => run.padStart(24, "0"))}/${name}` }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ name }) => name);
}

/** Refuses paths of which one would overwrite another, or mix with it on standard output. */
export function checkDistinct(input: string | undefined, ...outputs: (string | undefined)[]): void {
  const paths = [input === "-" ? undefined : input, ...outputs].flatMap((path) =>
    path === undefined ? [] : [path === "-" ? path : resolve(path)],
  );
  const twice = paths.find((path, index) => paths.indexOf(path) < index);
  if (twice === "-") throw new InputError("USAGE", "two outputs would share standard output; give one of them a file");
  if (twice)
    throw new InputError("USAGE", `${quote(twice, 200)} is named twice, so one file would overwrite the other`);
}

/** Placements as CSV. Those of an answer, which have only a place, are certain and in one picture. */
export function placementsCsv(batches: readonly TilePlacements[]): string {
  const hasIds = batches.some(({ id }) => id.length > 0);
  const rows = batches.flatMap(({ piece, x, y, turns, confidence, picture, group, id }) =>
    piece.map((tile, row) => {
      // Rounded down, so that 1 means certain.
      const chance = Math.floor(1e4 * (confidence[row] ?? 1)) / 1e4;
      const cells = [tile, x[row], y[row], turns[row], chance, picture[row] ?? 0, group[row] ?? 0];
      return `${cells.join(",")}${hasIds ? `,${csvField(id[row])}` : ""}\n`;
    }),
  );
  return `piece,x,y,turns,confidence,picture,group${hasIds ? ",id" : ""}\n${rows.join("")}`;
}
