import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ProblemSchema, SearchOptionsSchema } from "@puzzled/api/csp";
import { ALGORITHM_CODES, cspService } from "@puzzled/csp-core/service";
import { InputError, quote } from "@puzzled/runtime";
import { type Command, InvalidArgumentError, Option } from "commander";
import {
  addCommonOptions,
  addDetachOptions,
  type CommonOptions,
  checkWritable,
  type DetachOptions,
  wholeNumber,
} from "../shared/index.js";

export const MAX_UINT32 = 2 ** 32 - 1;

export type Problem = MessageInitShape<typeof ProblemSchema>;

/** The flags that every problem's command has. */
export interface CspOptions extends CommonOptions, DetachOptions {
  algorithm?: keyof typeof ALGORITHM_CODES;
  gap?: number;
  out?: string;
  count?: boolean;
  all?: boolean;
  maxSolutions?: number;
  explain?: boolean;
  check?: string;
  race?: true | number;
}

export function addCspOptions(command: Command): Command {
  const tasks = [
    new Option("--count", "print the number of solutions").conflicts(["all", "explain", "check", "out"]),
    new Option("--all", "print every solution, one on each line").conflicts(["explain", "check", "out"]),
    new Option("--max-solutions <n>", "with --count or --all, stop at this many").argParser(wholeNumber(1)),
    new Option("--explain", "if there is no solution, name a minimal set of constraints that conflict").conflicts([
      "check",
      "out",
    ]),
    new Option("--check <file>", "judge the values in this file: what --json printed, or just the numbers"),
  ];
  command
    .addOption(new Option("--algorithm <name>", "how to search (default: auto)").choices(Object.keys(ALGORITHM_CODES)))
    .addOption(gapOption().conflicts(["count", "all", "explain", "check"]))
    .option("--out <file.svg>", "draw the result in this file");
  const race = new Option("--race [entrants]", "have the gateway race several searches, and take the best")
    .argParser(wholeNumber(1, MAX_UINT32))
    .conflicts(["count", "all", "explain", "check"]);
  addCommonOptions(command, cspService.limits, "json", "seed", "threads", "steps", "timeLimit", "encoding");
  command.addOption(race.helpGroup("Calling a server:"));
  addDetachOptions(command);
  for (const task of tasks) command.addOption(task.helpGroup("Instead of finding one solution:"));
  return command;
}

/** Refuses an `--out` that cannot take the drawing, before any work is done. */
export function checkPicture(options: CspOptions): void {
  const { out } = options;
  if (out !== undefined && /\.(?!svg$)\w+$/i.test(out)) {
    throw new InputError(
      "BAD_OPTION",
      `--out is ${quote(out, 200)}; the picture is an SVG, so expected a name that ends in .svg`,
    );
  }
  if (out === "-" && options.json)
    throw new InputError("BAD_OPTION", "--out - and --json would both write to standard output");
  checkWritable(out);
}

export function gapOption(): Option {
  const description = "stop once the solution is proved to be this close to the optimum, such as 0.01 or 1%";
  return new Option("--gap <fraction>", description).argParser((text) => {
    const [, number, percent] = /^(\d*\.?\d+(?:e-?\d{1,2})?) ?(%?)$/i.exec(text) ?? [];
    if (number === undefined)
      throw new InvalidArgumentError("Expected a fraction such as 0.01, or a percentage such as 1%.");
    return Number(number) / (percent ? 100 : 1);
  });
}

export function searchOptions(options: CspOptions): MessageInitShape<typeof SearchOptionsSchema> {
  return {
    algorithm: options.algorithm && ALGORITHM_CODES[options.algorithm],
    seed: options.seed,
    threads: options.threads,
    steps: BigInt(options.steps ?? 0),
    timeLimitSeconds: options.timeLimit,
    gap: options.gap,
  };
}

export interface CellOption {
  row: number;
  column: number;
  value: number;
}

/** A parser for a repeatable option that takes cells, such as `0,3` or `0,3=12`, with spaces or semicolons between them. */
export function cells(form: "ROW,COLUMN" | "ROW,COLUMN=VALUE"): (text: string, earlier?: CellOption[]) => CellOption[] {
  const pattern = form === "ROW,COLUMN" ? /^(\d{1,9}),(\d{1,9})$/ : /^(\d{1,9}),(\d{1,9})=(\d{1,9})$/;
  const parse = (text: string): CellOption => {
    const [, row, column, value = 0] = pattern.exec(text) ?? [];
    if (row === undefined) throw new InvalidArgumentError(`Expected ${form}, with rows and columns counted from 0.`);
    return { row: Number(row), column: Number(column), value: Number(value) };
  };
  return (text, earlier = []) => [
    ...earlier,
    ...text
      .trim()
      .replace(/\s*([,=])\s*/g, "$1")
      .split(/[\s;]+/)
      .map(parse),
  ];
}
