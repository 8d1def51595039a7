import { parseTargets, type ServiceName, type Target } from "@puzzled/gateway";
import { type LimitTable, messageOf } from "@puzzled/runtime";
import { type Command, InvalidArgumentError, type Option } from "commander";
import { byteCount, limitOptions, setting, wholeNumber } from "../shared/options.js";
import { LIMIT_TABLES, SERVICE_NAMES } from "./services.js";

export { LIMIT_TABLES };

/** The flags of `serve`, apart from most of the limits. */
export interface ServeOptions extends Partial<Record<ServiceName, Target[]>> {
  host: string;
  port: number;
  httpPort?: number | "off";
  adminPort?: number;
  adminHost?: string;
  allowedHosts?: string[];
  corsOrigins?: string[];
  token?: string;
  tokenFile?: string;
  tlsCert?: string;
  tlsKey?: string;
  tlsClientCa?: string;
  backendCa?: string;
  backendCert?: string;
  backendKey?: string;
  backendServerName?: string;
  backendToken?: string;
  spoolDir?: string;
  workers?: number;
  maxMemoryBytes?: number;
  maxRequestBytes?: number;
  maxStallSeconds?: number;
  drainSeconds: number;
  graceSeconds: number;
  logLevel: string;
  otlpEndpoint?: string;
}

const port = wholeNumber(0, 65535);

function delay(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError("Expected a number of seconds from 0 to 86400.");
}

function matching(pattern: RegExp, expected: string): (text: string) => string {
  return (text) => {
    if (pattern.test(text)) return text;
    throw new InvalidArgumentError(`Expected ${expected}.`);
  };
}

function listOf(parse: (text: string) => string): (text: string) => string[] {
  return (text) => text.split(",").map((entry) => parse(entry.trim()));
}

function targets(text: string): Target[] {
  try {
    return parseTargets(text);
  } catch (error) {
    throw new InvalidArgumentError(`It ${messageOf(error).replace("found", "has")}.`);
  }
}

const host = matching(/^[\w.:-]+$/, "a host name or an address");
const origin = matching(/^(\*|https?:\/\/[^/\s]+)$/, "origins such as https://app.example.com, with no path, or *");

/** A limit that several services have is one flag, whose help gives each one's default. */
function allLimitOptions(): Option[] {
  const all: LimitTable = Object.assign({}, ...Object.values(LIMIT_TABLES));
  return limitOptions(all).map((option) => {
    const holders = Object.entries(LIMIT_TABLES).filter(([, table]) => option.attributeName() in table);
    const limitOf = (table: LimitTable): LimitTable[string] => table[option.attributeName()];
    option.description = holders
      .map(([part, table]) => `${part}: ${limitOf(table).description} (default: ${limitOf(table).default})`)
      .join("; ");
    return option;
  });
}

export function addSettings(command: Command): void {
  const groups: Record<string, Option[]> = {
    "Listening:": [
      setting("--host <address>", "the address to listen on").argParser(host).default("127.0.0.1"),
      setting("--port <n>", "the gRPC port; 0 takes a free one").argParser(port).default(50051),
      setting(
        "--http-port <n|off>",
        "the port for JSON, Connect, gRPC-Web and the page (default: 8080, or off for one service)",
      ).argParser((text) => (text === "off" ? text : port(text))),
      setting("--admin-port <n>", "a plain port for /healthz, /readyz and /metrics (default: off)").argParser(port),
      setting("--admin-host <address>", "the admin port's address (default: --host)").argParser(host),
    ],
    "Replicas (gateway only):": [
      ...SERVICE_NAMES.map((name) =>
        setting(`--${name} <targets>`, "HOST:PORT[,HOST:PORT...] or dns:///NAME:PORT").argParser(targets),
      ),
      setting(
        "--spool-dir <folder>",
        "where uploads are kept to survive a lost replica (default: the temporary folder)",
      ),
      setting("--backend-ca <file>", "reach replicas over TLS, trusting this authority"),
      setting("--backend-cert <file>", "the certificate shown to replicas"),
      setting("--backend-key <file>", "its key"),
      setting("--backend-server-name <name>", "the name on replicas' certificates (default: the target's)").argParser(
        host,
      ),
      setting("--backend-token <token>", "the bearer token sent to replicas"),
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
      setting("--cors-origins <origins>", "other origins whose pages may call the HTTP port (default: none)").argParser(
        listOf(origin),
      ),
      setting("--allowed-hosts <names>", "other Host names that the HTTP port accepts on loopback").argParser(
        listOf(host),
      ),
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
    "Limits:": allLimitOptions(),
  };
  for (const [heading, options] of Object.entries(groups))
    for (const option of options) command.addOption(option.helpGroup(heading));
}
