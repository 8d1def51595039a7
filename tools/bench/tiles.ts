import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ColourPicture, encodeImage, readTilePlacements, scoreTiles, shuffleTiles } from "@puzzled/jigsaw";
import sharp from "sharp";
import { type BenchOptions, findPython, measure, medianOf, printTable, puzzledCommand } from "./harness.js";
import { printAccuracy } from "./tiles/accuracy.js";

const PEER = join(import.meta.dirname, "peers", "tiles", "greedy.py");
/** From Debian's mate-backgrounds. */
const WALLPAPERS = "/usr/share/backgrounds/mate";
const LARGE_PICTURE = join(WALLPAPERS, "abstract", "Elephants_5640x3172.jpg");
const TILE = 28;

function filesIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /\.(png|jpe?g|webp)$/i.test(name))
    .map((name) => join(folder, name));
}

/** Scaled and cropped to this many tiles. */
async function load(file: string, columns = 27, rows = 20): Promise<ColourPicture> {
  const [width, height] = [TILE * columns, TILE * rows];
  return { width, height, samples: await sharp(file).resize(width, height).ensureAlpha().raw().toBuffer() };
}

interface Puzzle {
  /** The commands that rebuild it. */
  ours: string[];
  /** Like the peer, this one writes the placements and no picture. */
  oursBare: string[];
  numpy: string[] | undefined;
  /** The percentage of neighbours kept by the command that ran last. */
  kept(): number;
}

async function writePuzzle(picture: ColourPicture, turned: boolean, { scratch }: BenchOptions): Promise<Puzzle> {
  const [shuffled, placements, out] = ["shuffled.png", "placements.csv", "out.png"].map((name) => join(scratch, name));
  const { tiles, answer } = await shuffleTiles(picture, { tileSize: TILE, turned });
  writeFileSync(shuffled, await encodeImage(tiles.sheet, "png"));
  const python = findPython("numpy", "PIL");
  const flags = ["--tile", TILE, "--placements", placements, ...(turned ? ["--turned"] : [])];
  return {
    ours: puzzledCommand("jigsaw", "solve", shuffled, ...flags, "--out", out),
    oursBare: puzzledCommand("jigsaw", "solve", shuffled, ...flags),
    numpy: python ? [python, PEER, shuffled, String(TILE), placements] : undefined,
    kept: () => 100 * scoreTiles(answer, readTilePlacements(readFileSync(placements))).score,
  };
}

function timed(command: string[], puzzle: Puzzle, runs: number, options: BenchOptions): number[] {
  const { seconds, megabytes } = medianOf(options.runs ?? runs, () => measure(command, options));
  return [seconds, megabytes, puzzle.kept()];
}

const COLUMNS = ["Seconds", "Peak MB", "Neighbours kept, %"];

/** Whole processes, each photograph once. */
async function photographs(files: string[], options: BenchOptions): Promise<void> {
  const results: Record<string, number[][]> = { puzzled: [], NumPy: [] };
  for (const file of files) {
    const puzzle = await writePuzzle(await load(file), false, options);
    results.puzzled.push(timed(puzzle.ours, puzzle, 1, options));
    if (puzzle.numpy) results.NumPy.push(timed(puzzle.numpy, puzzle, 1, options));
  }
  const rows = Object.entries(results).map(([name, all]) => [
    name,
    ...COLUMNS.map((_, column) => all.reduce((sum, row) => sum + row[column], 0) / all.length),
    Math.max(...all.map(([seconds]) => seconds)),
  ]);
  printTable(`540 tiles: means over ${files.length} photographs`, ["Program", ...COLUMNS, "Slowest, s"], rows);
}

async function besideNumpy(options: BenchOptions): Promise<void> {
  const puzzle = await writePuzzle(await load(LARGE_PICTURE, 100, 50), false, options);
  const ours = timed(puzzle.oursBare, puzzle, 3, options);
  const theirs = puzzle.numpy && timed(puzzle.numpy, puzzle, 3, options);
  const peer = theirs ? ["NumPy", ...theirs, theirs[0] / ours[0]] : ["NumPy: skipped, since it or Pillow is missing"];
  printTable("5,000 tiles", ["Program", ...COLUMNS, "Time over puzzled's"], [["puzzled", ...ours, 1], peer]);
}

async function large(options: BenchOptions): Promise<void> {
  const picture = await load(LARGE_PICTURE, 200, 100);
  const rows = [];
  for (const turned of [false, true]) {
    const puzzle = await writePuzzle(picture, turned, options);
    rows.push([turned ? "turned" : "upright", ...timed(puzzle.ours, puzzle, 1, options)]);
  }
  printTable("20,000 tiles", ["Tiles", ...COLUMNS], rows);
}

export async function run(options: BenchOptions): Promise<void> {
  const photos = options.data === undefined ? [] : filesIn(join(options.data, "photos"));
  if (photos.length === 0)
    console.log("\nSkipped the cases accuracy and 540: give --data, with a folder photos/ in it.");
  else {
    if (options.wants("accuracy"))
      await printAccuracy("Photographs", await Promise.all(photos.map((file) => load(file))));
    if (options.wants("540")) await photographs(photos, options);
  }
  if (!existsSync(LARGE_PICTURE)) return console.log("\nSkipped the other cases: install Debian's mate-backgrounds.");
  if (options.wants("wallpapers")) {
    await printAccuracy("Wallpapers", await Promise.all(filesIn(join(WALLPAPERS, "nature")).map((file) => load(file))));
  }
  if (options.wants("5000")) await besideNumpy(options);
  if (options.wants("20000")) await large(options);
}
