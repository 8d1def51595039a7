import { type LimitTable, toPuzzledError, withFlags } from "@puzzled/runtime";
import { Command, CommanderError } from "commander";
import { SERVER_LIMITS } from "../server/settings.js";
import type { AnyService } from "../service/definition.js";
import type { LineReader } from "./checks.js";
import { serve } from "./host.js";
import { addSettings, type FlagGroups, type HostOptions } from "./settings.js";

const EXIT_BAD_USAGE = 2;
const EXIT_FAILED = 3;

/** A program that serves one part of the product. */
export interface PartProgram<Options> {
  part: string;
  limits: LimitTable;
  flags?: FlagGroups;
  serve(options: Options): Promise<void>;
}

/** Runs the program and ends the process. It takes `serve PART` before its flags, as the whole command does, or nothing. */
export async function runPart<Options>({ part, limits, flags, serve }: PartProgram<Options>): Promise<void> {
  const command = new Command(`puzzled serve ${part}`).exitOverride().action((options: Options) => serve(options));
  addSettings(command, { server: SERVER_LIMITS, [part]: limits }, flags);
  const args = process.argv.slice(2);
  for (const word of ["serve", part]) if (args[0] === word) args.shift();
  try {
    await command.parseAsync(args, { from: "user" });
  } catch (failure) {
    if (failure instanceof CommanderError) process.exit(failure.exitCode === 0 ? 0 : EXIT_BAD_USAGE);
    const error = toPuzzledError(failure);
    console.error(`error: ${withFlags(error.message)}`);
    process.exit(error.code === "INVALID_ARGUMENT" ? EXIT_BAD_USAGE : EXIT_FAILED);
  }
  process.exit();
}

/** The program of a service that ships alone. */
export function runService(service: AnyService, readLines: LineReader): Promise<void> {
  const plan = { name: `puzzled-${service.name}`, services: [service], readLines };
  return runPart({ part: service.name, limits: service.limits, serve: (options: HostOptions) => serve(plan, options) });
}
