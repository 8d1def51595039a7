// The flags that say which graph a command is about.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { type GetDistanceRequestSchema, Labels } from "@puzzled/api/knight";
import { knightService } from "@puzzled/knight-graph/service";
import { InputError } from "@puzzled/runtime";
import { type Command, Option } from "commander";
import { type CommonOptions, limitsOf, readInput } from "../shared/index.js";
import { type BoardSize, boardSize, leaperLegs, moreCosts, moreSquares, separatorOf } from "./parsers.js";

export type GraphChoice = NonNullable<MessageInitShape<typeof GetDistanceRequestSchema>["graph"]>;

const LABELS = { none: Labels.NONE, rows: Labels.ROWS, columns: Labels.COLUMNS, both: Labels.BOTH };

export interface GraphOptions extends CommonOptions {
  board?: BoardSize;
  map?: string;
  leaper?: { a: number; b: number };
  blocked?: string[];
  cost?: Record<string, number>;
  matrix?: string;
  edges?: string;
  weighted?: boolean;
  directed?: boolean;
  labels?: keyof typeof LABELS;
  header?: boolean;
  rowNumbers?: boolean;
  separator?: string;
  decimalMark?: string;
}

export function addGraphOptions(command: Command): Command {
  const ofBoard = [
    new Option("--board <WxH|infinite>", "the board's size (default: 8x8)").argParser(boardSize),
    new Option("--map <file>", "the board as a map: . is free, # is blocked, a digit is a cost"),
    new Option("--leaper <A,B>", "the piece's jump (default: 1,2)").argParser(leaperLegs),
    new Option("--blocked <squares>", 'squares not to land on, such as "B3 C2"; may be repeated').argParser(
      moreSquares,
    ),
    new Option("--cost <square=n>", "the cost of landing on a square; may be repeated").argParser(moreCosts),
  ];
  const ofFile = [
    new Option("--matrix <file>", "an adjacency matrix as CSV, in place of a board").conflicts("edges"),
    new Option("--edges <file>", "a list of edges, in place of a board: two labels and an optional number a line"),
    new Option("--weighted", "read the numbers as costs"),
    new Option("--directed", "each listed edge leads one way"),
    new Option("--labels <where>", "where the matrix has labels (default: detected)").choices(Object.keys(LABELS)),
    new Option("--header", "the list's first line names its columns (default: detected)"),
    new Option("--no-header", "the list's first line is an edge"),
    new Option("--row-numbers", "the list's first column numbers its rows (default: detected)"),
    new Option("--no-row-numbers", "the list's first column holds vertices"),
    new Option("--separator <mark>", "comma, semicolon, tab or space (default: detected)").argParser(separatorOf),
    new Option("--decimal-mark <mark>", "a point or a comma (default: detected)").choices([".", ","]),
  ];
  for (const option of ofBoard) command.addOption(option.conflicts(["matrix", "edges"]).helpGroup("A board:"));
  for (const option of ofFile)
    command.addOption(option.helpGroup("Any other graph (a file may be - for standard input):"));
  return command;
}

function refuseUnless(isAllowed: boolean, given: unknown, flag: string, needs: string): void {
  if (given !== undefined && !isAllowed) throw new InputError("USAGE", `${flag} applies only to ${needs}`);
}

/** Reads any file that the flags name, so call it once. */
export function graphOf(options: GraphOptions): GraphChoice {
  const { matrix, edges, weighted, separator, decimalMark, directed, header, labels, rowNumbers, encoding } = options;
  refuseUnless(matrix !== undefined, labels, "--labels", "--matrix; knight matrix writes labels with --with-labels");
  refuseUnless(edges !== undefined, header, "--header", "--edges; a matrix takes --labels");
  refuseUnless(edges !== undefined, rowNumbers, "--row-numbers", "--edges; a matrix takes --labels");
  const path = matrix ?? edges;
  refuseUnless(path !== undefined, directed, "--directed", "--edges");
  const { maxFileBytes } = limitsOf(knightService.limits, options);
  if (path === undefined) {
    const layout =
      options.map === undefined
        ? undefined
        : ({ case: "mapFile", value: readInput(options.map, maxFileBytes) } as const);
    return {
      case: "board",
      value: {
        ...options.board,
        leaper: options.leaper,
        blocked: options.blocked,
        costs: options.cost,
        layout,
        encoding,
      },
    };
  }
  const table = {
    content: { case: "file", value: readInput(path, maxFileBytes) } as const,
    weighted,
    separator,
    decimalMark,
    encoding,
  };
  return matrix === undefined
    ? { case: "edgeList", value: { ...table, directed, header, rowNumbers } }
    : { case: "matrix", value: { ...table, labels: labels && LABELS[labels] } };
}

export function isInfinite({ board }: GraphOptions): boolean {
  return board !== undefined && "infinite" in board;
}
