// Parsers of flags, for servers and commands alike. It loads neither protobuf nor gRPC.
import { flagOf, type LimitTable, type LimitValues, resolveLimits } from "@puzzled/runtime";
import { InvalidArgumentError, Option } from "commander";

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

export function matching(pattern: RegExp, expected: string): (text: string) => string {
  return (text) => {
    if (pattern.test(text)) return text;
    throw new InvalidArgumentError(`Expected ${expected}.`);
  };
}

export function listOf(parse: (text: string) => string): (text: string) => string[] {
  return (text) => text.split(",").map((entry) => parse(entry.trim()));
}

export const hostName = matching(/^[\w.:-]+$/, "a host name or an address");

/** The limits among a command's options, for `resolveLimits`. */
export function chosenLimits(options: object): Partial<Record<string, number>> {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => typeof value === "number"));
}

/** The limits of a table, as a command's options set them. */
export function limitsOf<T extends LimitTable>(table: T, options: object): LimitValues<T> {
  return resolveLimits(table, chosenLimits(options));
}
