import { mkdirSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import type { TilePlacements } from "@puzzled/api/jigsaw";
import { jigsawService } from "@puzzled/jigsaw/service";
import { InputError, quote } from "@puzzled/runtime";
import { type CommonOptions, checkWritable, connect, progress, readInput, writeOutput } from "../../shared/index.js";
import { fileError } from "../../shared/input.js";
import { isFolder } from "./detect.js";
import { checkDistinct, formatOfName, pictureNames, placementsCsv } from "./files.js";

export interface GenerateTilesOptions extends CommonOptions {
  image?: string;
  tile?: number;
  turned?: boolean;
  crop?: boolean;
  answer?: string;
  out: string;
}

function writeFolder(folder: string, files: Map<string, Uint8Array[]>): void {
  const stranger = isFolder(folder) ? pictureNames(folder).find((name) => !files.has(name)) : undefined;
  if (stranger !== undefined) {
    const found = `the folder ${quote(folder, 200)} holds other pictures, such as ${quote(stranger)}`;
    throw new InputError("USAGE", `${found}, which would be taken for tiles; give an empty folder`);
  }
  try {
    mkdirSync(folder, { recursive: true });
    for (const [name, parts] of files) writeFileSync(join(folder, name), Buffer.concat(parts));
  } catch (error) {
    throw fileError("write", folder, error);
  }
}

export async function generateTiles(options: GenerateTilesOptions): Promise<void> {
  const { tile: tileSize, turned, crop, seed, out, answer } = options;
  if (options.image === undefined) throw new InputError("USAGE", "--tile needs --image FILE, the photograph to cut");
  const separateTiles = out !== "-" && (isFolder(out) || /[\\/]$/.test(out) || extname(out) === "");
  const format = separateTiles ? undefined : formatOfName(out);
  checkDistinct(options.image, out, answer);
  // With a folder, the answer may lie in it, and it may not exist yet.
  if (!separateTiles) for (const path of [out, answer]) checkWritable(path);
  const image = readInput(options.image);
  if (image.length === 0) {
    throw new InputError("BAD_IMAGE", `${quote(options.image, 200)} is empty; expected a PNG, JPEG or WebP file`);
  }

  const client = await connect(jigsawService, options);
  const picture: Uint8Array[] = [];
  const files = new Map<string, Uint8Array[]>();
  const batches: TilePlacements[] = [];
  for await (const { part } of client.generateTiles({ image, tileSize, turned, crop, seed, separateTiles, format })) {
    if (part.case === "picture") picture.push(part.value);
    else if (part.case === "answer") batches.push(part.value);
    else if (part.case === "tile") {
      const name = basename(part.value.id);
      files.set(name, [...(files.get(name) ?? []), part.value.image]);
      progress(`${files.size} tiles cut`);
    }
  }
  if (separateTiles) writeFolder(out, files);
  else writeOutput(out, Buffer.concat(picture));
  if (answer !== undefined) writeOutput(answer, placementsCsv(batches));
}
