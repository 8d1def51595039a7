// Adds picture tiles to the commands solve, generate and check. Their code is loaded only when tiles are given.
import { InputError } from "@puzzled/runtime";
import { type Command, Option } from "commander";
import { wholeNumber } from "../../shared/index.js";
import { isTilePuzzle, tileAnswerOf } from "./detect.js";
import type { GenerateTilesOptions } from "./generate.js";
import type { TileOptions } from "./upload.js";

const GROUP = "Picture tiles:";
const CONTOUR_FLAGS = { anyFirstPiece: "--any-first-piece", damaged: "--damaged" };

function addOptions(command: Command, ...options: Option[]): Command {
  for (const option of options) command.addOption(option.helpGroup(GROUP));
  return command;
}

function tileOption(description: string): Option {
  return new Option("--tile <pixels>", description).argParser(wholeNumber(2, 2 ** 16));
}

export function addTileSolving<O extends TileOptions>(
  command: Command,
  solveContours: (path: string, options: O) => Promise<void>,
): Command {
  const tile = tileOption("the file is a shuffled picture, with square tiles of this size");
  const turned = new Option("--turned", "tiles may have been turned by quarter turns");
  return addOptions(command, tile, turned).action(async (path: string, options: O) => {
    if (!isTilePuzzle(path, options)) return solveContours(path, options);
    const flag = Object.entries(CONTOUR_FLAGS).find(([name]) => name in options)?.[1];
    if (flag) throw new InputError("USAGE", `${flag} is for contour puzzles; tiles may be missing without it`);
    return (await import("./solve.js")).solveTiles(path, options);
  });
}

export function addTileGenerating<O extends GenerateTilesOptions>(
  command: Command,
  generateContours: (options: O) => Promise<void>,
): Command {
  const tile = tileOption("cut the image into colour tiles of this size; --out is then a picture or a folder");
  return addOptions(
    command,
    tile.conflicts(["size", "wordLength", "codes"]),
    new Option("--turned", "turn each tile at random"),
    new Option("--crop", "drop the pixels that fill no whole tile"),
  ).action(async (options: O) => {
    if (options.tile !== undefined) return (await import("./generate.js")).generateTiles(options);
    const name = ["turned", "crop"].find((name) => name in options);
    if (name) throw new InputError("USAGE", `--${name} is for picture tiles; give --tile PIXELS too`);
    return generateContours(options);
  });
}

export function addTileChecking<O extends TileOptions & { answer?: string }>(
  command: Command,
  checkContours: (puzzle: string, placements: string, options: O) => Promise<void>,
): Command {
  // The flags that described the tiles to `solve` are taken, although the answer says all that a score needs.
  for (const option of [tileOption(""), new Option("--turned")]) command.addOption(option.hideHelp());
  return command.action(async (first: string, placements: string, options: O) => {
    const answer = tileAnswerOf(first, options.answer);
    if (answer === undefined) return checkContours(first, placements, options);
    return (await import("./check.js")).checkTiles(answer, placements, options);
  });
}
