import { knightService } from "@puzzled/knight-graph/service";
import { type Command, Option } from "commander";
import { addCommonOptions, addExamples, wholeNumber } from "../shared/index.js";
import { MAX_UINT64, matrix, walks } from "./counts.js";
import { distance } from "./distance.js";
import { diameter, distances } from "./distances.js";
import { addGraphOptions } from "./graph-options.js";
import { bigNumber } from "./parsers.js";
import { path } from "./path.js";
import { addPictureOptions } from "./pictures.js";
import { tour } from "./tour.js";

type CommonFlag = Parameters<typeof addCommonOptions>[2];

const FROM = "a square such as G3 or 6,2 (from zero), or a vertex's label or number";
const TO = "the square or vertex to reach";

function finish(command: Command, flags: CommonFlag[], ...examples: string[]): void {
  addCommonOptions(addGraphOptions(command), knightService.limits, ...flags, "encoding");
  addExamples(command, ...examples.map((example) => `puzzled knight ${command.name()} ${example}`));
}

function addModulus(command: Command): Command {
  return command
    .option("--modulus <n>", "count modulo this number (also --mod)", bigNumber(1n))
    .addOption(new Option("--mod <n>").argParser(bigNumber(1n)).conflicts("modulus").hideHelp());
}

function addDistance(group: Command): void {
  const command = group
    .command("distance")
    .description("the fewest moves between two squares, or the least cost")
    .argument("[from]", FROM)
    .argument("[to]", TO)
    .option("--pairs <file>", "answer for each pair in this file, one a line; - for standard input")
    .action(distance);
  finish(
    command,
    ["json"],
    "A1 H8",
    "0,0 -3,4 --board infinite --leaper 2,3",
    "Paris Rome --matrix roads.csv --weighted",
  );
}

function addPath(group: Command): void {
  const command = group
    .command("path")
    .description("a shortest path, their number, or all of them")
    .argument("<from>", FROM)
    .argument("<to>", TO)
    .option("--count", "print how many shortest paths there are")
    .addOption(new Option("--all", "print every shortest path, one a line").conflicts(["count", "show"]))
    .addOption(
      new Option("--max-paths <n>", "print only the first so many of them")
        .argParser(wholeNumber(1))
        .implies({ all: true })
        .conflicts(["count", "show"]),
    )
    .action(path);
  finish(
    addPictureOptions(command, "the path"),
    ["json"],
    "A1 H8 --show",
    "A1 H8 --count",
    "A1 T20 --map maze.txt --svg path.svg",
  );
}

function addWalks(group: Command): void {
  const command = group
    .command("walks")
    .description("the exact number of walks of a given length")
    .argument("<from>", FROM)
    .argument("<to>", TO)
    .requiredOption("--length <n>", "the number of moves in each walk", bigNumber(0n))
    .action(walks);
  finish(addModulus(command), ["json"], "A1 H8 --length 28", "A1 H8 --length 1e18 --modulus 1000000007");
}

function addDistances(group: Command): void {
  const command = group
    .command("distances")
    .description("the distances from one square to all, as CSV or a heat map")
    .argument("<from>", FROM)
    .action(distances);
  finish(
    addPictureOptions(command, "the distances"),
    ["json"],
    "A1 --show",
    "0,0 --board infinite --window -20,-20,41x41 --svg heat.svg",
  );
}

function addDiameter(group: Command): void {
  const command = group
    .command("diameter")
    .description("the greatest distance between two squares")
    .option("--reachable-only", "pass over pairs that no path joins")
    .action(diameter);
  finish(command, ["json", "timeLimit"], "--board 1000x1000", "--map maze.txt --reachable-only --json");
}

function addTour(group: Command): void {
  const command = group
    .command("tour")
    .description("a route that visits every square once")
    .option("--closed", "end one move from the start")
    .option("--from <square>", "start here (also --start)")
    .addOption(new Option("--start <square>").conflicts("from").hideHelp())
    .action(tour);
  finish(
    addPictureOptions(command, "the tour"),
    ["json", "seed", "timeLimit"],
    "--closed --show",
    "--board 5x5 --from C3",
    "--board 30x20 --closed --svg tour.svg",
  );
}

function addMatrix(group: Command): void {
  const command = group
    .command("matrix")
    .description("the adjacency matrix or a power of it, as CSV with squares in the order A1, B1, ...")
    .option("--power <n>", "raise the matrix to this power (default: 1)", bigNumber(0n, MAX_UINT64))
    .option("--with-labels", "name the squares in a first row and column")
    .option("-o, --out <file>", "write the matrix here; - for standard output", "-")
    .action(matrix);
  finish(
    addModulus(command),
    [],
    "--board 4x4 --with-labels",
    "--board 5x5 --power 6 --separator semicolon --out walks.csv",
  );
}

export function addCommands(group: Command): void {
  for (const add of [addDistance, addPath, addWalks, addDistances, addDiameter, addTour, addMatrix]) add(group);
}
