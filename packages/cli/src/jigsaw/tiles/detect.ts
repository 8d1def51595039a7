// Tells picture tiles from contour puzzles, which share the commands. It loads nothing that contours do not need.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { InputError, quote } from "@puzzled/runtime";

const PEEKED_BYTES = 4096;
const PICTURE_SIGNATURE = /^(\x89PNG|\xff\xd8\xff|RIFF....WEBP)/s;

export function isFolder(path: string): boolean {
  try {
    return path !== "-" && statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The start of a regular file. A pipe can be read only once, and a bad path is for its reader to report. */
function peek(path: string): Buffer {
  const start = Buffer.alloc(PEEKED_BYTES);
  try {
    if (path === "-" || !statSync(path).isFile()) return Buffer.alloc(0);
    const descriptor = openSync(path, "r");
    const length = readSync(descriptor, start);
    closeSync(descriptor);
    return start.subarray(0, length);
  } catch {
    return Buffer.alloc(0);
  }
}

export function isPictureFile(path: string): boolean {
  return PICTURE_SIGNATURE.test(peek(path).toString("latin1", 0, 12));
}

/** Whether `solve` was given tiles. */
export function isTilePuzzle(path: string, { tile, turned }: { tile?: number; turned?: boolean }): boolean {
  if (tile !== undefined || isFolder(path)) return true;
  if (isPictureFile(path)) {
    throw new InputError("USAGE", `${quote(path, 200)} is a picture; give --tile PIXELS, the side of its tiles`);
  }
  if (turned) throw new InputError("USAGE", "--turned is for picture tiles; give --tile PIXELS or a folder");
  return false;
}

/** The file that `check` scores tiles against: its first, or `--answer` if the first holds the tiles. None for contours. */
export function tileAnswerOf(first: string, answer: string | undefined): string | undefined {
  if (!isFolder(first) && !isPictureFile(first)) return isTileAnswer(first) ? first : undefined;
  if (answer !== undefined) return answer;
  const advice = "give --answer with the file that `generate --answer` wrote";
  throw new InputError("USAGE", `tiles are scored against their answer, not against ${quote(first, 200)}; ${advice}`);
}

/** Whether a file is the answer to a puzzle of tiles, which has a header of placements. */
function isTileAnswer(path: string): boolean {
  let start = peek(path);
  if (start[0] === 0x1f && /\.csv\.gz$/i.test(path)) {
    const { gunzipSync, constants } = process.getBuiltinModule("node:zlib");
    try {
      start = gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }).subarray(0, PEEKED_BYTES);
    } catch {
      return false;
    }
  }
  // Without its zero bytes, a header in UTF-16 is ASCII too.
  const lines = start
    .toString("latin1")
    .replaceAll("\0", "")
    .toLowerCase()
    .split(/[\r\n]/);
  return lines.some((line) => {
    const words = line.split(/\W+/);
    const isContours = /^\s*(#|%|\/\/)/.test(line) || words.includes("grey");
    return !isContours && ["piece", "x", "y", "turns"].every((name) => words.includes(name));
  });
}
