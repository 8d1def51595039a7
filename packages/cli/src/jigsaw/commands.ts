import { jigsawService } from "@puzzled/jigsaw/service";
import { type Command, Option } from "commander";
import { addCommonOptions, addDetachOptions, addExamples, wholeNumber } from "../shared/index.js";
import { check } from "./check.js";
import { draw } from "./draw.js";
import { generate } from "./generate.js";
import { addPuzzleArgument, parseSize } from "./puzzle-input.js";
import { solve } from "./solve.js";
import { addTileChecking, addTileGenerating, addTileSolving } from "./tiles/commands.js";

const { limits } = jigsawService;
const count = wholeNumber(1, 2 ** 32 - 1);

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
  addCommonOptions(command, limits, "json", "seed", "threads", "timeLimit");
  addDetachOptions(command);
  addExamples(
    command,
    "puzzled jigsaw solve puzzle.txt --out picture.png",
    "puzzled jigsaw solve puzzle.txt.gz --placements - --server localhost:50051",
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
    .option("--word-length <n>", "characters in a side (default: 10, or as many as the codes need)", count)
    .option("--codes <n>", "draw the sides from this many codes (default: all distinct)", count)
    .requiredOption("-o, --out <file>", "write the puzzle here, gzipped if it ends in .gz; - for standard output");
  addTileGenerating(command, generate);
  addCommonOptions(command, limits, "seed");
  addExamples(
    command,
    "puzzled jigsaw generate --size 1024x1024 --word-length 20 --out puzzle.txt",
    "puzzled jigsaw generate --image photo.png --codes 5000 --seed 7 --out puzzle.txt",
    "puzzled jigsaw generate --image photo.jpg --tile 28 --out shuffled.png --answer answer.csv",
  );
}

function addCheck(group: Command): void {
  const command = addPuzzleArgument(
    group.command("check").description("verify placements, or score those of tiles against the answer"),
  ).argument("<placements>", "a CSV file with the columns piece,x,y,turns and, if wanted, grey; - for standard input");
  addTileChecking(command, check);
  addCommonOptions(command, limits, "json");
  addExamples(
    command,
    "puzzled jigsaw check puzzle.txt placements.csv",
    "puzzled jigsaw check answer.csv placements.csv",
  );
}

function addDraw(group: Command): void {
  const command = addPuzzleArgument(group.command("draw").description("draw a small puzzle's contours as SVG"))
    .option("--loose", "draw the pieces as given, instead of assembled")
    .option("-o, --out <file>", "write the drawing here; - for standard output", "-")
    .action(draw);
  addCommonOptions(command, limits);
  addExamples(command, "puzzled jigsaw draw puzzle.txt --loose --out pieces.svg");
}

export function addCommands(group: Command): void {
  for (const add of [addSolve, addGenerate, addCheck, addDraw]) add(group);
}
