// What the flags' own parsers cannot check: settings that go together, files, and secrets that must not be echoed.
import { readFileSync } from "node:fs";
import { fileError, flagOf, InputError } from "@puzzled/runtime";
import { ANONYMOUS, CALLER_NAME } from "../server/callers.js";
import type { Token } from "../server/tokens.js";
import type { HostOptions } from "./settings.js";

/** Turns a file's bytes into its numbered lines, without the blank ones. */
export type LineReader = (file: Uint8Array) => Iterable<{ number: number; text: string }>;

/** About the longest that a timer of Node's can run. */
const MAX_TIMER_SECONDS = 2_000_000;

export function badSetting(message: string): InputError {
  return new InputError("BAD_SETTING", message);
}

export function checkToken(token: string, source: string): string {
  if (/^[!-~]+$/.test(token)) return token;
  throw badSetting(`${source} has a token that is empty, or is not printable ASCII with no spaces`);
}

/** Reads `TOKEN` or `NAME: TOKEN`. The space tells them apart, since a token may hold any other mark. */
function readToken(entry: string, source: string): Token {
  const [, name, secret] = /^(\S+):[ \t]+(.*)$/.exec(entry.trim()) ?? [];
  if (name === undefined) return checkToken(entry.trim(), source);
  if (CALLER_NAME.test(name)) return { name, secret: checkToken(secret, source) };
  throw badSetting(`${source} has a caller's name that is not up to 63 letters, digits and the marks _ . @ -`);
}

function readTokenFile(path: string, readLines: LineReader): Token[] {
  let file: Uint8Array;
  try {
    file = readFileSync(path === "-" ? 0 : path);
  } catch (error) {
    throw fileError("read", path, error);
  }
  const lines = [...readLines(file)];
  if (lines.length === 0) throw badSetting("--token-file holds no token");
  return lines.map(({ text, number }) => readToken(text, `line ${number} of --token-file`));
}

/** An empty setting is an error: a secret that failed to load must not leave the server open. */
export function readTokens({ token, tokenFile }: HostOptions, readLines: LineReader): Token[] {
  const given = token?.split(",").map((entry) => readToken(entry, "--token")) ?? [];
  const tokens = tokenFile === undefined ? given : [...given, ...readTokenFile(tokenFile, readLines)];
  const names = new Map<string, string>();
  for (const each of tokens) {
    const { name, secret } = typeof each === "string" ? { name: ANONYMOUS, secret: each } : each;
    if ((names.get(secret) ?? name) !== name) throw badSetting("one token is listed under two names");
    names.set(secret, name);
  }
  return tokens;
}

/** In each pair, the first setting is refused without the second. */
export function checkNeeds<T>(options: T, pairs: [keyof T & string, keyof T & string][]): void {
  for (const [given, needed] of pairs) {
    if (options[given] !== undefined && options[needed] === undefined)
      throw badSetting(`${flagOf(given)} needs ${flagOf(needed)}`);
  }
}

export function checkSettings(options: HostOptions): void {
  for (const [name, value] of Object.entries(options)) if (value === "") throw badSetting(`${flagOf(name)} is empty`);
  checkNeeds(options, [
    ["tlsCert", "tlsKey"],
    ["tlsKey", "tlsCert"],
    ["tlsClientCa", "tlsCert"],
    ["adminHost", "adminPort"],
  ]);
  if ((options.maxStallSeconds ?? 0) > MAX_TIMER_SECONDS)
    throw badSetting(`--max-stall-seconds must be at most ${MAX_TIMER_SECONDS}`);
  if ((options.maxRequestBytes ?? 0) >= 2 ** 31)
    throw badSetting("--max-request-bytes must be below 2GB, the most that protobuf allows");
}
