import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { RebuildTilesUploadRequestSchema } from "@puzzled/api/jigsaw";
import { InputError, quote } from "@puzzled/runtime";
import { checkWritable, progress, streamInput } from "../../shared/index.js";
import { fileError } from "../../shared/input.js";
import type { PuzzleOptions } from "../puzzle-input.js";
import { isFolder } from "./detect.js";
import { checkDistinct, formatOfName, pictureNames } from "./files.js";

export interface TileOptions extends PuzzleOptions {
  tile?: number;
  turned?: boolean;
  out?: string;
  placements?: string;
}

type Request = MessageInitShape<typeof RebuildTilesUploadRequestSchema>;

const MESSAGE_BYTES = 2 ** 20;

/** Fails now, and not after the work, if the outputs could not be written. `path` is the puzzle's. */
export function checkTileOutputs({ out, placements, json }: TileOptions, path?: string): void {
  if (out !== undefined) formatOfName(out);
  checkDistinct(path, out, placements, json ? "-" : undefined);
  if (path !== undefined && out !== undefined && out !== "-" && dirname(resolve(out)) === resolve(path)) {
    throw new InputError("USAGE", `--out lies in ${quote(path, 200)}, where it would be taken for a tile`);
  }
  checkWritable(out);
  checkWritable(placements);
}

function readTile(path: string): Uint8Array {
  try {
    return readFileSync(path);
  } catch (error) {
    throw fileError("read", path, error);
  }
}

function* folderParts(folder: string, names: string[]): Generator<Request> {
  let tiles: { id: string; image: Uint8Array }[] = [];
  let bytes = 0;
  for (const [index, id] of names.entries()) {
    const image = readTile(join(folder, id));
    tiles.push({ id, image });
    bytes += image.length;
    if (bytes < MESSAGE_BYTES && index < names.length - 1) continue;
    yield { source: { content: { case: "tileList", value: { tiles } } } };
    progress(`${index + 1} of ${names.length} tiles read`);
    [tiles, bytes] = [[], 0];
  }
}

function* pictureParts(chunks: Iterable<Uint8Array>): Generator<Request> {
  // This one tells an empty file from none.
  yield { source: { content: { case: "picture", value: new Uint8Array(0) } } };
  for (const value of chunks) yield { source: { content: { case: "picture", value } } };
}

/** The messages that upload a shuffled picture or a folder of tiles. A bad path fails at once. */
export function tileUpload(path: string, options: TileOptions): Generator<Request> {
  const { tile: tileSize, turned, size, seed, threads, timeLimit: timeLimitSeconds, out } = options;
  const names = isFolder(path) ? pictureNames(path) : undefined;
  if (names?.length === 0) {
    throw new InputError("NO_TILES", `the folder ${quote(path, 200)} has no tiles; expected .png, .jpg or .webp files`);
  }
  const parts = names ? folderParts(path, names) : pictureParts(streamInput(path));
  const pictureFormat = out === undefined ? undefined : formatOfName(out);
  function* messages(): Generator<Request> {
    yield { options: { tileSize, turned, ...size, seed, threads, timeLimitSeconds, pictureFormat } };
    yield* parts;
    yield { last: true };
  }
  return messages();
}
