import { type FlatZincOptions, type FlatZincSummary, solveFlatZinc } from "../run.js";

export interface Printed {
  output: string;
  warnings: string[];
  logs: string[];
  summary?: FlatZincSummary;
}

/** Runs a program on one thread, and gathers all that it yields. */
export async function printed(file: string | Uint8Array, options: FlatZincOptions = {}): Promise<Printed> {
  const all: Printed = { output: "", warnings: [], logs: [] };
  for await (const event of solveFlatZinc(file, { threads: 1, ...options })) {
    if (event.type === "result") all.summary = event.result;
    else if (event.type === "output") all.output += event.text;
    else all[event.type === "warning" ? "warnings" : "logs"].push(event.text);
  }
  return all;
}

/** The scalars of each solution in an output, with false and true as 0 and 1. */
export function solutionsIn(output: string): number[][] {
  const numberOf = (text: string): number => (text === "true" ? 1 : text === "false" ? 0 : Number(text));
  const blocks = output.split("----------\n").slice(0, -1);
  return blocks.map((block) => Array.from(block.matchAll(/= (\S+);/g), ([, text]) => numberOf(text)));
}
