import { jigsawService } from "@puzzled/jigsaw/service";
import { type Command, InvalidArgumentError, Option } from "commander";
import { addCommonOptions, addDetachOptions, addExamples, wholeNumber } from "../shared/index.js";
import { check } from "./check.js";
import { draw } from "./draw.js";
import { generate } from "./generate.js";
import { addPuzzleArgument, parseSize } from "./puzzle-input.js";
import { solve } from "./solve.js";
import { addTileChecking, addTileGenerating, addTileSolving } from "./tiles/commands.js";

const { limits } = jigsawService;
const count = wholeNumber(1, 2 ** 32 - 1);

/** A parser for a share, such as 0.1 or 10%. */
function share(text: string): number {
  const [, amount, percent] = /^\s*(\d*\.?\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const value = Number(amount) / (percent ? 100 : 1);
  if (value <= 1) return value;
  throw new InvalidArgumentError("Expected a share from 0 to 1, such as 0.1 or 10%.");
}

function damageOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser(share).conflicts("tile").helpGroup("Damage:");
}

function addSolve(group: Command): void {
  const command = addPuzzleArgument(
    group.command("solve").description("rebuild a puzzle, a shuffled picture or a folder of tiles"),
  )
    .option(
      "-o, --out <picture>",
      "write the picture: .png or .pgm with one pixel a piece, or .svg with the contours; for tiles .png, .jpg or .webp",
    )
    .option("--placements <file>", "write where each piece goes, as CSV; - for standard output");
  addTileSolving(command, solve);
  addCommonOptions(command, limits, "json", "seed", "threads", "timeLimit", "encoding");
  addDetachOptions(command);
  addExamples(
    command,
    "puzzled jigsaw solve puzzle.txt --out picture.png",
    "puzzled jigsaw solve puzzle.txt.gz --placements - --server localhost:50051",
    "puzzled jigsaw solve measured.txt --damaged --out picture.png --json",
    "puzzled jigsaw solve edges.txt --size 12x6 --out board.svg",
    "puzzled jigsaw solve shuffled.png --tile 28 --turned --out photo.png --placements placements.csv",
    "puzzled jigsaw solve tiles/ --out photo.png",
  );
}

function addGenerate(group: Command): void {
  const command = group
    .command("generate")
    .description("cut a picture into a shuffled puzzle")
    .addOption(
      new Option("--size <WxH>", "cut a built-in picture into this many pieces")
        .argParser(parseSize)
        .conflicts("image"),
    )
    .option("--image <file>", "cut this PNG, JPEG, WebP or PGM file, one piece a pixel")
    .option(
      "--word-length <n>",
      "characters in a side (default: 10, or as many as the codes need; 24 with damage)",
      count,
    )
    .option("--codes <n>", "draw the sides from this many codes (default: all distinct)", count)
    .addOption(damageOption("--lost <share>", "leave out this share of the pieces, such as 10%"))
    .addOption(damageOption("--strays <share>", "add this share of another puzzle's pieces"))
    .addOption(damageOption("--misread <share>", "put one wrong character in this share of the sides"))
    .option("--answer <file>", "write where each piece or tile belongs, as CSV; - for standard output")
    .requiredOption("-o, --out <file>", "write the puzzle here, gzipped if it ends in .gz; - for standard output");
  addTileGenerating(command, generate);
  addCommonOptions(command, limits, "seed");
  addExamples(
    command,
    "puzzled jigsaw generate --size 1024x1024 --word-length 20 --out puzzle.txt",
    "puzzled jigsaw generate --image photo.png --codes 5000 --seed 7 --out puzzle.txt",
    "puzzled jigsaw generate --size 64x64 --lost 10% --misread 50% --out damaged.txt --answer answer.csv",
    "puzzled jigsaw generate --image photo.jpg --tile 28 --out shuffled.png --answer answer.csv",
  );
}

function addCheck(group: Command): void {
  const command = addPuzzleArgument(
    group.command("check").description("verify placements, or score those of tiles against the answer"),
  )
    .argument("<placements>", "a CSV file with the columns piece,x,y,turns and, if wanted, grey; - for standard input")
    .option("--answer <file>", "also score them against these true placements, which generate writes");
  addTileChecking(command, check);
  addCommonOptions(command, limits, "json", "encoding");
  addExamples(
    command,
    "puzzled jigsaw check puzzle.txt placements.csv",
    "puzzled jigsaw check damaged.txt placements.csv --damaged --answer answer.csv",
    "puzzled jigsaw check answer.csv placements.csv",
  );
}

function addDraw(group: Command): void {
  const command = addPuzzleArgument(group.command("draw").description("draw a small puzzle's contours as SVG"))
    .option("--loose", "draw the pieces as given, instead of assembled")
    .option("-o, --out <file>", "write the drawing here; - for standard output", "-")
    .action(draw);
  addCommonOptions(command, limits, "encoding");
  addExamples(command, "puzzled jigsaw draw puzzle.txt --loose --out pieces.svg");
}

export function addCommands(group: Command): void {
  for (const add of [addSolve, addGenerate, addCheck, addDraw]) add(group);
}
