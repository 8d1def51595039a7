import { byteCount, limitOptions, seconds, setting, wholeNumber } from "@puzzled/rpc/flags";
import type { LimitTable } from "@puzzled/runtime";
import { type Command, Option } from "commander";

export { byteCount, limitOptions, seconds, setting, wholeNumber };

/** The flags that choose a server, and say how to reach it. */
export interface ServerOptions {
  server?: string;
  token?: string;
  tls?: boolean;
  tlsCa?: string;
  tlsCert?: string;
  tlsKey?: string;
  compress?: boolean;
}

export interface CommonOptions extends ServerOptions {
  encoding?: string;
  json?: boolean;
  seed?: number;
  threads?: number;
  steps?: number;
  timeLimit?: number;
}

const COMMON = {
  encoding: () =>
    new Option(
      "--encoding <name>",
      "the text files' encoding, such as windows-1250 (default: UTF-8, UTF-16 or Windows-1252)",
    ),
  json: () => new Option("--json", "print the answer as JSON"),
  seed: () => new Option("--seed <n>", "the random seed").argParser(wholeNumber(0, 2 ** 32 - 1)),
  threads: () =>
    new Option("--threads <n>", "the most threads to use (default: all cores)").argParser(wholeNumber(1, 1024)),
  steps: () => new Option("--steps <n>", "stop after this many search steps").argParser(wholeNumber(1)),
  timeLimit: () =>
    new Option("--time-limit <seconds>", "stop after this long, with the best result so far").argParser(seconds),
};

export function addSearchOptions(command: Command, ...names: (keyof typeof COMMON)[]): Command {
  for (const name of names) command.addOption(COMMON[name]());
  return command;
}

export function addServerOptions(
  command: Command,
  description = "call this gateway or service, instead of solving here",
): Command {
  const options = [
    new Option("--server <host:port>", description),
    setting("--token <token>", "the bearer token"),
    new Option("--tls", "use TLS, trusting the system's authorities"),
    new Option("--tls-ca <file>", "use TLS, trusting this authority"),
    new Option("--tls-cert <file>", "use TLS, showing this client certificate"),
    new Option("--tls-key <file>", "the client certificate's key"),
    new Option("--compress", "gzip what is sent, for a distant server"),
  ];
  for (const option of options) command.addOption(option.helpGroup("Calling a server:"));
  return command;
}

/**
 * Adds the named common flags, `--server` and its kin, and a flag for each of the service's limits.
 * The limits are left out of `--help`: an error names the one that was passed.
 */
export function addCommonOptions(command: Command, limits: LimitTable, ...names: (keyof typeof COMMON)[]): Command {
  addSearchOptions(command, ...names);
  const memory = setting("--max-memory-bytes <bytes>", "the memory that the work may use").argParser(byteCount);
  for (const option of [...limitOptions(limits), memory]) command.addOption(option.hideHelp());
  return addServerOptions(command);
}

const withExamples = new WeakSet<Command>();

export function hasExamples(command: Command): boolean {
  return withExamples.has(command);
}

/** Ends `--help` with these command lines. */
export function addExamples(command: Command, ...examples: string[]): Command {
  withExamples.add(command);
  const heading = examples.length > 1 ? "Examples" : "Example";
  return command.addHelpText("after", `\n${heading}:\n${examples.map((line) => `  ${line}`).join("\n")}`);
}
