// What the flags' own parsers cannot check: settings that go together, files, and secrets that must not be echoed.
import { accessSync, constants, statSync } from "node:fs";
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

/** An empty setting is an error: a secret that failed to load must not leave the server open. */
export function readTokens({ token, tokenFile }: ServeOptions): string[] {
  const given = token?.split(",").map((each) => checkToken(each.trim(), "--token")) ?? [];
  if (tokenFile === undefined) return given;
  const lines = [...textLines(decodeText(readInput(tokenFile), { maxBytes: 2 ** 20 }))];
  if (lines.length === 0) throw badSetting("--token-file holds no token");
  return [...given, ...lines.map(({ text, number }) => checkToken(text.trim(), `line ${number} of --token-file`))];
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
