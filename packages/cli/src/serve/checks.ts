// What the flags' own parsers cannot check: settings that go together, files, and secrets that must not be echoed.
import { accessSync, constants, statSync } from "node:fs";
import { ANONYMOUS, CALLER_NAME, type Token } from "@puzzled/rpc/server";
import { flagOf, InputError } from "@puzzled/runtime";
import { decodeText, textLines } from "@puzzled/text";
import { fileError, readInput } from "../shared/input.js";
import type { ServeOptions } from "./settings.js";

type Name = keyof ServeOptions;

const NEEDS: [Name, Name][] = [
  ["tlsCert", "tlsKey"],
  ["tlsKey", "tlsCert"],
  ["tlsClientCa", "tlsCert"],
  ["backendCert", "backendKey"],
  ["backendKey", "backendCert"],
  ["backendCert", "backendCa"],
  ["backendServerName", "backendCa"],
  ["adminHost", "adminPort"],
];

/** About the longest that a timer of Node's can run. */
const MAX_TIMER_SECONDS = 2_000_000;

function badSetting(message: string): InputError {
  return new InputError("BAD_SETTING", message);
}

function checkToken(token: string, source: string): string {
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

function readTokenFile(path: string): Token[] {
  const lines = [...textLines(decodeText(readInput(path), { maxBytes: 2 ** 20 }))];
  if (lines.length === 0) throw badSetting("--token-file holds no token");
  return lines.map(({ text, number }) => readToken(text, `line ${number} of --token-file`));
}

/** An empty setting is an error: a secret that failed to load must not leave the server open. */
export function readTokens({ token, tokenFile }: ServeOptions): Token[] {
  const given = token?.split(",").map((entry) => readToken(entry, "--token")) ?? [];
  const tokens = tokenFile === undefined ? given : [...given, ...readTokenFile(tokenFile)];
  const names = new Map<string, string>();
  for (const each of tokens) {
    const { name, secret } = typeof each === "string" ? { name: ANONYMOUS, secret: each } : each;
    if ((names.get(secret) ?? name) !== name) throw badSetting("one token is listed under two names");
    names.set(secret, name);
  }
  return tokens;
}

export function checkSettings(options: ServeOptions): void {
  for (const [name, value] of Object.entries(options)) if (value === "") throw badSetting(`${flagOf(name)} is empty`);
  for (const [given, needed] of NEEDS) {
    if (options[given] !== undefined && options[needed] === undefined)
      throw badSetting(`${flagOf(given)} needs ${flagOf(needed)}`);
  }
  if ((options.maxStallSeconds ?? 0) > MAX_TIMER_SECONDS)
    throw badSetting(`--max-stall-seconds must be at most ${MAX_TIMER_SECONDS}`);
  if ((options.maxRequestBytes ?? 0) >= 2 ** 31)
    throw badSetting("--max-request-bytes must be below 2GB, the most that protobuf allows");
  if (options.backendToken !== undefined) checkToken(options.backendToken, "--backend-token");
  if (options.spoolDir === undefined) return;
  try {
    if (!statSync(options.spoolDir).isDirectory()) throw new Error("--spool-dir must be a folder");
    accessSync(options.spoolDir, constants.W_OK);
  } catch (error) {
    throw fileError("write", options.spoolDir, error);
  }
}
