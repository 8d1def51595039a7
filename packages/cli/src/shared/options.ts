import { flagOf, type LimitTable } from "@puzzled/runtime";
import { type Command, InvalidArgumentError, Option } from "commander";

/** A parser for an option that takes a whole number. */
export function wholeNumber(min = 0, max: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\s*[+-]?\d[\d_]*(e\d+)?\s*$/i.test(text) ? Number(text.replaceAll("_", "")) : Number.NaN;
    if (value >= min && value <= max) return value;
    const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Expected a whole number ${range}.`);
  };
}

/** A parser for an option that takes a time. */
export function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError("Expected a number of seconds above zero.");
}

/** A parser for an amount of memory or disk. */
export function byteCount(text: string): number {
  const [, amount, prefix = ""] = /^\s*(\d+(?:\.\d+)?)\s*(?:([KMGT])i?)?B?\s*$/i.exec(text) ?? [];
  const value = Math.floor(Number(amount) * 1024 ** (prefix ? "KMGT".indexOf(prefix.toUpperCase()) + 1 : 0));
  if (value > 0) return value;
  throw new InvalidArgumentError("Expected a size above zero, such as 65536, 512MB or 2GB.");
}

/** An option that can also be set in the environment: `--max-pieces` as `PUZZLED_MAX_PIECES`. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`PUZZLED_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

/** One option for each limit. They have no default, so that each service can keep its own. */
export function limitOptions(table: LimitTable): Option[] {
  return Object.entries(table).map(([name, limit]) => {
    const parser = { bytes: byteCount, seconds }[limit.unit] ?? wholeNumber();
    const placeholder = limit.unit === "bytes" || limit.unit === "seconds" ? limit.unit : "n";
    return setting(`${flagOf(name)} <${placeholder}>`, `${limit.description} (default: ${limit.default})`).argParser(
      parser,
    );
  });
}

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
