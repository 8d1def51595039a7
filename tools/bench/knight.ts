import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "@puzzled/runtime";
import {
  type BenchOptions,
  findPython,
  type Measurement,
  measure,
  medianOf,
  printTable,
  puzzledCommand,
} from "./harness.js";

const PEERS = join(import.meta.dirname, "peers", "knight");
const MAP_SIDE = 3000;
const WALL_SPACING = 300;
const WALL_GAP = 20;
const WALK_LENGTH = 1_000_000;
const TOUR_SIDE = 1000;
const BILLION = "1000000000x1000000000";

function time(command: string[], options: BenchOptions): Measurement {
  return medianOf(options.runs ?? 3, () => measure(command, options));
}

function knight(options: BenchOptions, ...args: (string | number)[]): Measurement {
  return time(puzzledCommand("knight", ...args), options);
}

/** Prints our time beside a Python peer's, whose answer must be the same. */
function compare(
  title: string,
  ours: Measurement,
  peer: { name: string; module: string; args: string[] },
  options: BenchOptions,
): void {
  const python = findPython(peer.module);
  const rows: (string | number)[][] = [["puzzled", ours.seconds, ours.megabytes, 1]];
  if (python) {
    const theirs = time([python, join(PEERS, peer.args[0]), ...peer.args.slice(1)], options);
    if (theirs.stdout !== ours.stdout) throw new Error(`${peer.name} gives another answer for: ${title}`);
    rows.push([peer.name, theirs.seconds, theirs.megabytes, theirs.seconds / ours.seconds]);
  } else {
    rows.push([`${peer.name}: skipped, since no python3 on PATH has ${peer.module}`, "", "", ""]);
  }
  printTable(title, ["Program", "Seconds", "Peak MB", "Time over puzzled's"], rows);
}

/** A fifth of the squares blocked at random, and walls too thick to jump, with gaps at the top and bottom in turn. */
function walledMap(): string {
  const random = new Random(1);
  const isBlocked = (x: number, y: number): boolean => {
    if (Math.max(x, y) < 3 || Math.min(x, y) >= MAP_SIDE - 3) return false;
    if (x < WALL_SPACING || x % WALL_SPACING >= 2) return random.fraction() < 0.2;
    return Math.floor(x / WALL_SPACING) % 2 === 0 ? y >= WALL_GAP : y < MAP_SIDE - WALL_GAP;
  };
  const row = (y: number): string => Array.from({ length: MAP_SIDE }, (_, x) => (isBlocked(x, y) ? "#" : ".")).join("");
  return Array.from({ length: MAP_SIDE }, (_, line) => `${row(MAP_SIDE - 1 - line)}\n`).join("");
}

function benchMap(options: BenchOptions): void {
  const path = join(options.scratch, "map.txt");
  writeFileSync(path, walledMap());
  const ends = ["0,0", `${MAP_SIDE - 1},${MAP_SIDE - 1}`];
  const ours = knight(options, "distance", ...ends, "--map", path);
  const title = `Knight: corner to corner of a ${MAP_SIDE}×${MAP_SIDE} map (${ours.stdout.trim()} moves)`;
  compare(title, ours, { name: "SciPy", module: "scipy", args: ["map-distance.py", path, ...ends] }, options);
}

function benchWalks(options: BenchOptions): void {
  const ours = knight(options, "walks", "A1", "H8", "--length", WALK_LENGTH);
  const title = `Knight: walks of ${WALK_LENGTH} moves from A1 to H8 (${ours.stdout.trim().length} digits)`;
  compare(title, ours, { name: "FLINT", module: "flint", args: ["long-walks.py", String(WALK_LENGTH)] }, options);
}

function benchTours(options: BenchOptions): void {
  const rows = (options.full ? [TOUR_SIDE, 2 * TOUR_SIDE, 5 * TOUR_SIDE] : [TOUR_SIDE, 2 * TOUR_SIDE]).map((side) => {
    const { seconds, megabytes, stdout } = knight(options, "tour", "--closed", "--board", `${side}x${side}`);
    let squares = 1;
    for (let at = stdout.indexOf(" "); at >= 0; at = stdout.indexOf(" ", at + 1)) squares++;
    if (squares !== side * side) throw new Error(`the tour of ${side}x${side} has ${squares} squares`);
    return [`${side}×${side}`, seconds, megabytes];
  });
  printTable("Knight: a closed tour, made, checked and printed", ["Board", "Seconds", "Peak MB"], rows);
}

function benchHuge(options: BenchOptions): void {
  const questions = [
    `distance A1 999999999,999999998 --board ${BILLION} --leaper 2,3`,
    `distance A1 800000000,400000000 --board ${BILLION} --blocked 400000000,200000000`,
    `diameter --board ${BILLION}`,
    "path A1 99999,99999 --count --board 100000x100000",
    "walks 0,0 0,0 --length 10000 --board infinite",
    "walks A1 H8 --length 1e18 --modulus 1000000007 --board 50x50",
    "tour --closed --board 500x500 --leaper 2,3",
  ];
  const rows = questions.map((question) => {
    const { seconds, megabytes } = knight(options, ...question.split(" "));
    return [`\`${question}\``, seconds, megabytes];
  });
  printTable("Knight: other large questions", ["`puzzled knight ...`", "Seconds", "Peak MB"], rows);
}

export function run(options: BenchOptions): void {
  if (options.wants("map")) benchMap(options);
  if (options.wants("walks")) benchWalks(options);
  if (options.wants("tour")) benchTours(options);
  if (options.wants("huge")) benchHuge(options);
}
