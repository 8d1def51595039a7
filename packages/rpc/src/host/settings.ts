import type { LimitTable } from "@puzzled/runtime";
import { type Command, InvalidArgumentError, type Option } from "commander";
import { byteCount, hostName, limitOptions, matching, setting, wholeNumber } from "./flags.js";

/** Flags by their heading in `--help`. */
export type FlagGroups = Record<string, Option[]>;

/** The flags of every server, apart from most of the limits. */
export interface HostOptions {
  host: string;
  port: number;
  adminPort?: number;
  adminHost?: string;
  token?: string;
  tokenFile?: string;
  tlsCert?: string;
  tlsKey?: string;
  tlsClientCa?: string;
  workers?: number;
  maxMemoryBytes?: number;
  maxRequestBytes?: number;
  maxStallSeconds?: number;
  drainSeconds: number;
  graceSeconds: number;
  logLevel: string;
  otlpEndpoint?: string;
}

export const port = wholeNumber(0, 65535);

function delay(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError("Expected a number of seconds from 0 to 86400.");
}

/** A limit that several services have is one flag, whose help gives each one's default. */
function allLimitOptions(tables: Record<string, LimitTable>): Option[] {
  const all: LimitTable = Object.assign({}, ...Object.values(tables));
  return limitOptions(all).map((option) => {
    const holders = Object.entries(tables).filter(([, table]) => option.attributeName() in table);
    const limitOf = (table: LimitTable): LimitTable[string] => table[option.attributeName()];
    option.description = holders
      .map(([part, table]) => `${part}: ${limitOf(table).description} (default: ${limitOf(table).default})`)
      .join("; ");
    return option;
  });
}

/** Adds the flags of every server, those in `more`, and one for each limit. `tables` names each part's limits. */
export function addSettings(command: Command, tables: Record<string, LimitTable>, more: FlagGroups = {}): void {
  const groups: FlagGroups = {
    "Listening:": [
      setting("--host <address>", "the address to listen on").argParser(hostName).default("127.0.0.1"),
      setting("--port <n>", "the gRPC port; 0 takes a free one").argParser(port).default(50051),
      setting("--admin-port <n>", "a plain port for /healthz, /readyz and /metrics (default: off)").argParser(port),
      setting("--admin-host <address>", "the admin port's address (default: --host)").argParser(hostName),
    ],
    "Security:": [
      setting(
        "--token <tokens>",
        'bearer tokens that callers must show, with commas between; each is TOKEN or "NAME: TOKEN"',
      ),
      setting("--token-file <file>", "more tokens, one a line"),
      setting("--tls-cert <file>", "serve TLS with this certificate"),
      setting("--tls-key <file>", "its key"),
      setting("--tls-client-ca <file>", "require client certificates from this authority"),
    ],
    "Running:": [
      setting(
        "--workers <n>",
        "long calls that each service runs at once (default: the CPU quota, and at least 2)",
      ).argParser(wholeNumber(1, 1024)),
      setting(
        "--max-memory-bytes <bytes>",
        "memory that calls may reserve together (default: most of the container's limit)",
      ).argParser(byteCount),
      setting("--drain-seconds <seconds>", "after SIGTERM, how long to report not serving while still taking calls")
        .argParser(delay)
        .default(1),
      setting("--grace-seconds <seconds>", "then, how long running calls may go on").argParser(delay).default(30),
      setting("--log-level <level>", "the least level that is logged")
        .choices(["debug", "info", "warn", "error", "silent"])
        .default("info"),
      setting(
        "--otlp-endpoint <url>",
        "send traces to this OTLP collector (default: $OTEL_EXPORTER_OTLP_ENDPOINT, or none)",
      ).argParser(matching(/^https?:\/\/[^/\s]+(\/\S*)?$/, "a URL such as http://collector:4318")),
    ],
  };
  for (const [heading, options] of Object.entries(more)) groups[heading] = [...(groups[heading] ?? []), ...options];
  groups["Limits:"] = allLimitOptions(tables);
  for (const [heading, options] of Object.entries(groups))
    for (const option of options) command.addOption(option.helpGroup(heading));
}
